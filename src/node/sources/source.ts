import type { SkippedFile } from '../../engine/model/report';
import type { SkipRules } from '../../engine/model/skipRules';
import type { Counter } from '../../engine/model/tokenizer';
import type { Origin } from '../../engine/selection/origin';
import type { Selection } from '../../engine/selection/selection';
import type { Item } from '../../engine/text/item';
import { DocumentStore } from '../documents/documentStore';
import type { FileChange, FileSystem } from '../platform/fileSystem';
import type { Limits } from '../platform/limits';
import type { RunOptions } from '../platform/yieldToEventLoop';

/** One kind of pick that is no file or folder, such as a diff. `registry.ts` lists them all. */
export interface Source {
  /** As in the pick's origin, where it is stored. */
  readonly kind: Origin['kind'];
  /** For a pick that stands for other picks: the selection with those added. Runs before any loader. */
  expand?(input: Input, services: SourceServices): Promise<Selection>;
  createLoader?(services: SourceServices): Loader;
}

/** Turns the picks of one kind into documents. It may remember them from one request to the next. */
export interface Loader {
  /** `earlier` has the items of the loaders before this one, the files first. Throws `Refusal`. */
  load(request: LoadRequest, earlier: readonly Item[]): Promise<Loaded>;
  notify(changes: readonly FileChange[]): void;
}

export interface SourceServices {
  readonly store: DocumentStore;
  readonly fileSystem: FileSystem;
  readonly limits: Limits;
  /** The bundle of the second counting thread. Without it, one thread counts. */
  readonly countingThread?: string;
}

export interface LoadRequest extends Input, RunOptions {
  readonly counter: Counter;
  /** Check every folder and file, even if no change to it is known. */
  readonly fresh: boolean;
  /** The editor reports every change to this selection, so the store may take its files on trust. */
  readonly isLive?: boolean;
}

/** Every file that the picks stand for is in exactly one of these. */
export interface Loaded {
  readonly items: readonly Item[];
  readonly skipped: readonly SkippedFile[];
  readonly unticked: readonly UntickedFile[];
}

export interface Root {
  readonly uri: string;
  readonly name: string;
}

export interface Workspace {
  /** Paths in the pack are relative to these; with several, they start with the root's name. */
  readonly roots: readonly Root[];
  /** No process is started for an untrusted workspace. */
  readonly trusted: boolean;
  /** Text by URI that stands in for what is stored: unsaved and untitled documents, standard input. */
  readonly unsaved: Readonly<Record<string, string>>;
  /** By file or folder, the nearest winning: an encoding, by VS Code's name for it, that overrules our guess. */
  readonly encodings?: Readonly<Record<string, string>>;
}

export interface Input {
  readonly selection: Selection;
  readonly workspace: Workspace;
  /** The defaults when absent. */
  readonly skipRules?: SkipRules;
}

export interface UntickedFile {
  readonly uri: string;
  readonly path: string;
  /** As in `FileReport`. */
  readonly sets?: readonly string[];
}
