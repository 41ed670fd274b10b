import type { SkipRules } from '../../engine/model/skipRules';
import type { Selection } from '../../engine/selection/selection';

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
