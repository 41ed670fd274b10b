import { LEAST_USEFUL_TOKENS } from '../allocate/shareRoom';
import type { LineRange } from '../pack/report';
import type { Counter } from '../tokens/counter';
import { wholeExcerpt, type Excerpt } from './excerpt';
import { Keeper, type Cuttable } from './keeper';
import { prefixWithin } from './prefix';

export interface CutOptions {
  /** For the kept text and its markers. */
  readonly limit: number;
  /** Already kept, as for the task; it stays. */
  readonly kept?: readonly LineRange[];
  readonly counter: Counter;
  /** Use up the limit even if that means cutting inside an ordinary line: the last resort for a small budget. */
  readonly splitAnyLine?: boolean;
}

const GIANT_LINE_TOKENS = 500;

/** Chooses what to keep of one text. Undefined when nothing of it fits. */
export function cutToFit(text: Cuttable, options: CutOptions): Excerpt | undefined {
  const { lines, markers } = text;
  const { limit, counter } = options;
  if (lines.tokens(0, lines.count) <= limit) return wholeExcerpt(lines);

  const keeper = new Keeper(text, options.kept);
  let next = 0;
  while (next < lines.count && keeper.keep({ start: next, end: next + 1 }, limit)) next++;
  const excerpt = keeper.excerpt();

  const gap = keeper.omitted[0];
  const tokens = excerpt?.tokens ?? 0;
  if (
    gap &&
    (options.splitAnyLine || tokens < LEAST_USEFUL_TOKENS || lines.tokens(next, next + 1) > GIANT_LINE_TOKENS)
  ) {
    const line = gap.start + 1;
    const rest = line < gap.end ? markers.tokens(line + 1, gap.end) : 0;
    const cost = keeper.cost - markers.tokens(line, gap.end) + counter.count(markers.restOfLine(line)) + rest;
    const whole = lines.text(gap.start, line).replace(/\n$/, '');
    const start = limit - cost >= LEAST_USEFUL_TOKENS ? prefixWithin(whole, limit - cost, counter) : '';
    if (start !== '' && start !== whole) {
      const extra = counter.count(start);
      const partial = { line, length: start.length - lines.margin(gap.start) };
      return { kept: excerpt?.kept ?? [], partial, tokens: tokens + extra, cost: cost + extra, whole: false };
    }
  }
  return excerpt;
}
