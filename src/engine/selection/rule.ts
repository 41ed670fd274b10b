import type { LineRange } from '../model/ranges';
import type { Origin } from './origin';

/** What the user said about one file or folder. What lies below it inherits each `Choice`. */
export interface Rule {
  /** Added by name. A picked folder is live: whatever it holds at the time is selected. */
  readonly picked?: true;
  /** An unticked file stays in the tree but out of the pack; a removed one leaves both. */
  readonly state?: 'ticked' | 'unticked' | 'removed';
  readonly pinned?: boolean;
  readonly mapOnly?: boolean;
  /** Findings to leave unredacted, by id or by line. */
  readonly allowedSecrets?: readonly (string | number)[] | 'all';
  /** Only these lines of the file are wanted: in order, neither touching nor overlapping. */
  readonly lines?: readonly LineRange[];
  /** The most tokens that the file, or all in the folder together, may keep. */
  readonly cap?: number;
  readonly origin?: Origin;
  /** It came in through these picks of saved sets, by URI and outermost first. Never stored. */
  readonly sets?: readonly string[];
}

/** Rules by URI. It is never changed: an edit gives a new one. */
export type Selection = Readonly<Record<string, Rule>>;
