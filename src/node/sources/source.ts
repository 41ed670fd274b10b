import * as z from 'zod/mini';
import type { SkippedFile } from '../../engine/model/report';
import type { SkipRules } from '../../engine/model/skipRules';
import type { Counter } from '../../engine/model/tokenizer';
import type { LabelledOrigin, Origin } from '../../engine/selection/origin';
import type { Selection } from '../../engine/selection/selection';
import type { Document, DocumentKind } from '../../engine/text/document';
import type { Item } from '../../engine/text/item';
import type { DocumentStore } from '../documents/documentStore';
import type { Extractor } from '../documents/extract/extractor';
import type { FileContent } from '../documents/fileContent';
import type { FileChange, FileSystem, Skip } from '../platform/fileSystem';
import type { Limits } from '../platform/limits';
import type { RunOptions } from '../platform/yieldToEventLoop';

/**
 * One kind of pick that is no file or folder, such as a diff. `registry.ts` lists them all. `O` is what a selection
 * stores about such a pick, and `Entry` what a saved set does.
 */
export interface Source<O extends Origin = Origin, Entry = Record<string, unknown>> {
  /** Stored with each pick, so it never changes. */
  readonly kind: O['kind'];
  /** Lazy, as every schema of a source is, so that start-up does not pay for building it. */
  readonly originSchema: z.ZodMiniLazy<z.ZodMiniType<O>>;
  readonly row: SourceRow;
  /** The text comes from git, so a change to a file that git ignores cannot alter it. */
  readonly usesGit?: boolean;
  /** How a saved set holds such a pick, or what Save Selection as Set calls it when it cannot. */
  readonly inSets: SetFormat<O, Entry> | { readonly notSavedAs: string };
  /** Its flag of `context-fit pack`. */
  readonly flag?: {
    /** Such as `--diff`, `--commits <number>` or, for a flag that may be repeated, `--log <file>...`. */
    readonly usage: string;
    readonly help: string;
    /** Called once for each value. */
    add(selection: Selection, value: string, context: FlagContext): Selection | Promise<Selection>;
  };
  /** Absent for a saved set, which has no text of its own. */
  readonly createReader?: (pick: string, services: SourceServices) => PickReader<O>;
}

/** How a pick looks in the tree. */
export interface SourceRow {
  /** A codicon's name. */
  readonly icon: string;
  readonly tooltip: string;
  /** Shown beside the label while the pick has no text. */
  readonly whenEmpty: string;
  /** It holds several texts, so the row itself opens none. */
  readonly isGroup?: boolean;
}

export interface SetFormat<O extends Origin = Origin, Entry = Record<string, unknown>> {
  /** The key that marks an entry as this source's. */
  readonly key: string;
  /** The entry's own keys, with their descriptions for the editor. sets/schema.ts says how to word messages. */
  readonly entrySchema: z.ZodMiniLazy<z.ZodMiniObject & z.ZodMiniType<Entry>>;
  /** Only Load Set brings it. Add Set leaves it out. */
  readonly onlyWhenLoaded?: boolean;
  toEntry(origin: O): Entry;
  /** When a set is saved again, an entry that gives the same label as before is updated in place. */
  fromEntry(entry: Entry, context: SetContext): LabelledOrigin<O>;
}

interface SetContext {
  /** The URI of the workspace folder that the set belongs to. */
  readonly folder: string;
  /** For labels, when the workspace has several folders. */
  readonly folderName?: string;
  /** The set's picks before this one, without its files and folders. */
  readonly earlier: Selection;
}

export interface FlagContext {
  /** The URI of the working folder. */
  readonly folder: string;
  /** `--staged` and `--since`, which several sources share. */
  readonly staged?: boolean;
  readonly since?: string;
  /** Reads the file that a flag names, or standard input for "-". */
  readonly readText: (path: string) => Promise<{ readonly name: string; readonly text: string }>;
  /** Makes the error that ends the run with the exit code for wrong usage. */
  readonly usageError: (message: string) => Error;
}

/** How a source reads one pick. One reader serves a pick for as long as that is selected. */
export interface PickReader<O extends Origin = Origin> {
  /** `earlier` has the items of the files, and of the sources before this one. Throws `PackError`. */
  read(origin: O, request: LoadRequest, earlier: readonly Item[]): Promise<PickTexts>;
  /** The texts at URIs that `read` now leaves out or skips. An earlier pack may have hidden their secrets. */
  readOthers?(origin: O, request: LoadRequest, uris: ReadonlySet<string>): Promise<PickTexts>;
  /** For a read that is slow: when its result may be used again. Without this, every request reads anew. */
  readonly reuse?: {
    /** All of the request that the result depends on, as JSON data. */
    dependsOn(origin: O, input: Input): unknown;
    isOutdatedBy(origin: O, change: FileChange): boolean;
  };
}

/** A pick's texts by URI: one at the pick's own, or several below it. */
export type PickTexts = readonly (readonly [uri: string, text: PickText])[];

/** A text that is still to be redacted, a finished document, or why there is neither. A file has no `kind`. */
type PickText = { readonly content: FileContent; readonly kind?: DocumentKind } | Document | Skip;

export interface SourceServices {
  readonly store: DocumentStore;
  readonly fileSystem: FileSystem;
  readonly limits: Limits;
  /** The bundle of the second counting thread. Without it, one thread counts. */
  readonly countingThread?: string;
  /** The same for the thread that takes the sizes and times of files. */
  readonly statThread?: string;
  /** Without it, PDF, Word and Excel files are binary like any other. */
  readonly extractor?: Extractor;
}

export interface LoadRequest extends Input, RunOptions {
  readonly counter: Counter;
  /** Check every folder and file, even if no change to it is known. */
  readonly fresh: boolean;
  /** The editor reports every change to this selection, so the store may take its files on trust. */
  readonly isLive?: boolean;
  /** The files will be ranked. */
  readonly hasTask?: boolean;
}

/** Every file that the picks stand for is in exactly one of these. */
export interface Loaded {
  readonly items: readonly Item[];
  readonly skipped: readonly SkippedFile[];
  readonly unticked: readonly UntickedFile[];
  /** What the user should know about the rules that were applied. */
  readonly notices?: readonly string[];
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
  /** Where to look for git before PATH. */
  readonly gitPaths?: readonly string[];
  /** Text by URI that stands in for what is stored: unsaved and untitled documents, standard input. */
  readonly unsaved: Readonly<Record<string, string>>;
  /** By file or folder, the nearest winning: an encoding, by VS Code's name for it, that overrules our guess. */
  readonly encodings?: Readonly<Record<string, string>>;
  /** Summaries of the roots' files are kept in the cache on disk. */
  readonly usesCache?: boolean;
}

export interface Input {
  readonly selection: Selection;
  readonly workspace: Workspace;
  /** The defaults when absent. */
  readonly skipRules?: SkipRules;
  /** Texts outside the selection whose secrets are redacted in it too. */
  readonly secretSources?: readonly SecretSource[];
}

export interface SecretSource {
  readonly uri: string;
  /** For what is no file, such as pasted text. */
  readonly text?: string;
}

export type UntickedFile = Pick<SkippedFile, 'uri' | 'path' | 'sets'>;

export function isOriginOf<O extends Origin>(
  source: Pick<Source<O>, 'kind' | 'originSchema'>,
  origin: Origin | undefined,
): origin is O {
  return origin?.kind === source.kind;
}

export const countSchema = z.lazy(() => z.int('a whole number above 0').check(z.minimum(1)));

export const uriSchema = z.lazy(() => z.string().check(z.refine(isUri)));

function isUri(text: string): boolean {
  try {
    return /^\w[\w+.-]*:/.test(text.includes('%') ? decodeURIComponent(text) : text);
  } catch {
    return false;
  }
}

/** Reads a text that the request itself holds, through the store, so that an unchanged one keeps its document. */
export async function textInRequest(
  store: DocumentStore,
  uri: string,
  text: string,
  kind: DocumentKind,
): Promise<PickTexts> {
  const content = await (await store.open(uri, { fresh: true, unsaved: text })).read();
  return [[uri, 'reason' in content ? content : { content, kind }]];
}
