import type { Checkpoint } from '../model/checkpoint';
import type { Span } from '../model/ranges';
import type { Item } from '../text/item';

/** Lines that a task seems to need. */
export interface Passage extends Span {
  readonly file: Item;
  /** A short phrase for a tooltip, such as "defines parseUser, which the task names". */
  readonly why: string;
}

export interface RankOptions {
  /** Passages beyond about this many tokens in all will not be used. */
  readonly wantedTokens: number;
  /** Such a passage cannot be kept, and so does not count towards `wantedTokens`. */
  readonly isExcluded?: (passage: Passage) => boolean;
  readonly checkpoint: Checkpoint;
}

/** Improves on the ranking of `files` by the task's words, which is `byWords`. */
export type Reranker = (files: readonly Item[], task: string, byWords: Passage[]) => Promise<Passage[]>;
