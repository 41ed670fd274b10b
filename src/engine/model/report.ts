import type { LineRange } from './ranges';

/** `listed`: only named in the map. `folded`: only counted there, within its folder. */
export type FileStatus = 'whole' | 'cut' | 'listed' | 'folded';

/** A secret that was found in a file. */
export interface SecretFinding {
  /** Where it starts, 1-based. */
  readonly line: number;
  /** Such as "GitHub token". */
  readonly kind: string;
  /** The same for the same value, wherever it moves. It is for the editor's own state, and never published. */
  readonly id: string;
  /** Left in the text at the user's word; otherwise redacted. */
  readonly allowed: boolean;
}

/** A secret, with the file that it is in. */
export type Finding = SecretFinding & Pick<CountedFile, 'uri' | 'path'>;

/** How a file's text came about, where that is not plain UTF-8 taken as it is. */
export interface ReadNotes {
  /** Such as "shift_jis". */
  readonly encoding?: string;
  /** The encoding is a guess, or was stated but seems wrong. `encodingDoubt` says why. */
  readonly encodingUncertain?: true;
  readonly encodingDoubt?: EncodingDoubt;
  /** Bytes that are not text in that encoding, and became U+FFFD. */
  readonly badBytes?: number;
  /** The text is a notebook's cells, and line numbers refer to that text. */
  readonly notebook?: true;
  /** The text was taken from such a document, and line numbers refer to that text. */
  readonly extractedFrom?: DocumentFormat;
  /** What of the document gave no text, such as "2 of 9 pages: blank or scanned". */
  readonly notExtracted?: string;
  /** How many long data URIs have a placeholder for their data. */
  readonly dataUris?: number;
  readonly secrets?: readonly SecretFinding[];
}

export type DocumentFormat = 'PDF' | 'Word' | 'Excel';

export type EncodingDoubt = 'not-utf-8' | 'no-byte-order-mark' | 'valid-utf-8';

export interface CountedFile extends ReadNotes {
  readonly uri: string;
  /** The name in the pack: relative and `/`-separated. */
  readonly path: string;
  readonly tokens: number;
}

/** Lines that were kept for the task, before the tax. */
export interface Deduction {
  readonly lines: LineRange;
  readonly why: string;
}

export interface FileReport extends CountedFile {
  /** The file's own text in the pack, without wrapper and markers. */
  readonly keptTokens: number;
  readonly status: FileStatus;
  /** The lines that were kept whole. */
  readonly kept: readonly LineRange[];
  readonly pinned: boolean;
  /** Left out at the user's wish, not for want of room. */
  readonly mapOnly?: true;
  /** The only lines that were asked for. */
  readonly lines?: readonly LineRange[];
  /** It is not whole, but has all that its lines or caps allow: nothing was cut for want of room. */
  readonly asAsked?: true;
  /** The saved sets that it came in through, by URI and outermost first. */
  readonly sets?: readonly string[];
  /** Best first. */
  readonly deductions?: readonly Deduction[];
}

export type SkipReason =
  | 'binary'
  | 'ignored'
  | 'excluded'
  | 'lock-file'
  | 'source-map'
  | 'minified'
  | 'generated'
  | 'dependencies'
  | 'key-file'
  | 'earlier-pack'
  | 'lfs-pointer'
  | 'too-large'
  | 'missing'
  | 'no-changes'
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
  /** As in `FileReport`. */
  readonly sets?: readonly string[];
}

export interface Report {
  readonly budget: number;
  /** The whole pack, recounted; 0 when there is none. */
  readonly tokens: number;
  readonly exact: boolean;
  readonly files: readonly FileReport[];
  readonly skipped: readonly SkippedFile[];
  /** Their kinds. The task is the user's own words, so it is never redacted. */
  readonly secretsInTask?: readonly string[];
}

/** Why there is no pack. The message is one line for the user. */
export interface Problem {
  readonly kind: 'nothing-to-pack' | 'cannot-fit' | 'over-limit' | 'bad-source';
  readonly message: string;
}
