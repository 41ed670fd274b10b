/** First and last line, 1-based and inclusive. */
export type LineRange = readonly [first: number, last: number];

/** `listed`: only named in the map. `folded`: only counted there, within its folder. */
export type FileStatus = 'whole' | 'cut' | 'listed' | 'folded';

export interface CountedFile {
  readonly uri: string;
  /** The name in the pack: relative and `/`-separated. */
  readonly path: string;
  readonly tokens: number;
}

export interface FileReport extends CountedFile {
  /** The file's own text in the pack, without wrapper and markers. */
  readonly keptTokens: number;
  readonly status: FileStatus;
  /** The lines that were kept whole. */
  readonly kept: readonly LineRange[];
  readonly pinned: boolean;
}

export type SkipReason =
  | 'binary'
  | 'ignored'
  | 'missing'
  | 'unreadable'
  | 'special-file'
  | 'broken-link'
  | 'link-loop'
  | 'link-duplicate'
  | 'link-outside';

export interface SkippedFile {
  readonly uri: string;
  readonly path: string;
  readonly reason: SkipReason;
  /** A skipped folder is reported once, not file by file. */
  readonly folder?: true;
  readonly detail?: string;
}

export interface Report {
  readonly budget: number;
  /** The whole pack, recounted; 0 when there is none. */
  readonly tokens: number;
  readonly exact: boolean;
  readonly files: readonly FileReport[];
  readonly skipped: readonly SkippedFile[];
}

/** Why there is no pack. The message is one line for the user. */
export interface Problem {
  readonly kind: 'nothing-to-pack' | 'cannot-fit';
  readonly message: string;
}
