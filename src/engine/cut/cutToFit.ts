import { LEAST_USEFUL_TOKENS } from '../allocate/shareRoom';
import type { LineRange } from '../model/report';
import type { Counter } from '../model/tokenizer';
import { isDiff } from '../text/sections/diff';
import type { Span } from '../text/sections/section';
import { keepsAHunk } from './diffPlan';
import type { Excerpt } from './excerpt';
import { type Cuttable, Keeper, type Step } from './excerptBuilder';
import { fill } from './fill';
import { withPartialLine } from './partialLine';
import { isProse, planFor } from './plans';

/** How fine a cut may be in order to use up the limit. A file that would keep little is cut finer anyway. */
export type Grain = 'sections' | 'lines' | 'characters';

export interface CutOptions {
  /** For the kept text and its markers. */
  readonly limit: number;
  /** Already kept, as for the task; it stays. */
  readonly kept?: readonly LineRange[];
  readonly counter: Counter;
  readonly grain: Grain;
  /** The most separate cuts to make, where markers would otherwise outweigh the text. */
  readonly mostCuts?: number;
}

const GIANT_LINE_TOKENS = 500;
/** With more of its limit unspent than this, a file goes on into a section that does not fit whole. */
const MOST_UNSPENT_SHARE = 0.25;
/** A round ends once so many of its spans in a row have not fitted. */
const MOST_MISSES = 40;

/** Chooses what to keep of a text that does not fit whole. Undefined when nothing of it fits. */
export function cutToFit(text: Cuttable, options: CutOptions): Excerpt | undefined {
  const { lines } = text;
  const { limit, grain } = options;
  const keeper = new Keeper(text, options.kept);
  for (const round of planFor(text)(text, keeper)) {
    keepAll(keeper, round, options);
    if (limit - keeper.cost < 2) break;
  }

  const keepsLittle = (): boolean => limit - keeper.cost > limit * MOST_UNSPENT_SHARE;
  const keepsNothing = (): boolean => (keeper.excerpt()?.tokens ?? 0) < LEAST_USEFUL_TOKENS;
  // Half a hunk misleads, so one is begun only where none fits whole, or as a last resort.
  const readsOn = isDiff(text) ? !keepsAHunk(text, keeper) : grain !== 'sections' || keepsLittle();
  if (readsOn) fill(keeper, text, limit, false);
  if (grain === 'characters' || keepsNothing()) fill(keeper, text, limit, true);

  const isGiant = ({ start }: Span): boolean => lines.tokens(start, start + 1) > GIANT_LINE_TOKENS;
  const tooLong = ({ start }: Span): boolean => lines.tokens(start, start + 1) > (limit - keeper.cost) / 2;
  // A paragraph on one line is cut between sentences, as a wrapped one would be.
  const anyLine =
    grain === 'characters' || keepsNothing() || (isProse(text) && (grain === 'lines' || keepsLittle()));
  const gap = keeper.omitted.find(isGiant) ?? (anyLine ? keeper.omitted.find(tooLong) : undefined);
  return (gap && withPartialLine(keeper, text, gap, options)) ?? keeper.excerpt();
}

function keepAll(keeper: Keeper, spans: Iterable<Step>, { limit, mostCuts }: CutOptions): void {
  let misses = 0;
  for (const span of spans) {
    misses = keeper.keep(span, limit, mostCuts) ? 0 : misses + 1;
    if (misses > MOST_MISSES) return;
  }
}
