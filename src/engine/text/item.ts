import type { LineRange } from '../model/ranges';
import type { ReadNotes } from '../model/report';

/** Text with `\n` line ends. Whatever is worked out from it is cached by this object's identity. */
export interface Source {
  readonly text: string;
}

export interface TextItem {
  readonly uri: string;
  /** The name in the pack: relative and `/`-separated. */
  readonly path: string;
  readonly source: Source;
  readonly notes?: ReadNotes;
  readonly pinned?: boolean;
  /** Only its outline in the map is wanted. A pin wins over this. */
  readonly mapOnly?: boolean;
  /** Chosen by name, not met inside a folder. */
  readonly picked?: boolean;
  /** Only these lines are wanted: in order, and maybe beyond the end of the text. */
  readonly lines?: readonly LineRange[];
  /** Those on the file and on what holds it, innermost first. */
  readonly caps?: readonly Cap[];
  /** The saved sets that it is taxed within, by URI and outermost first. */
  readonly sets?: readonly string[];
  /** What a text that is no file is, since its name cannot tell. A log or problems also point at code. */
  readonly kind?: 'log' | 'problems' | 'diff' | 'history';
}

/** All the items that share a cap's `uri` together keep at most `tokens`, in the model's tokens. */
export interface Cap {
  readonly uri: string;
  readonly tokens: number;
}
