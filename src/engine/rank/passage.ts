import type { Span } from '../model/ranges';
import type { Counter } from '../model/tokenizer';
import type { TextItem } from '../text/item';

/** Lines that a task seems to need. */
export interface Passage extends Span {
  readonly file: TextItem;
  /** A short phrase for a tooltip, such as "defines parseUser, which the task names". */
  readonly why: string;
}

export interface RankOptions {
  readonly counter: Counter;
  /** Passages beyond about this many tokens in all will not be used. */
  readonly wantedTokens: number;
  /** Such a passage cannot be kept, and so does not count towards `wantedTokens`. */
  readonly isBarred?: (passage: Passage) => boolean;
  /** To await between steps of long work; it throws once the work is cancelled. */
  readonly pause: () => Promise<void>;
}

/** The passages that matter to a task, best first; none if it matches nothing. */
export type Ranker = (files: readonly TextItem[], task: string, options: RankOptions) => Promise<Passage[]>;
