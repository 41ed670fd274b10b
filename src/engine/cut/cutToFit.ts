import { LEAST_USEFUL_TOKENS } from '../allocate/shareRoom';
import type { Source } from '../input/item';
import type { Counter } from '../tokens/counter';
import { wholeExcerpt, type Excerpt } from './excerpt';
import { linesOf } from './lines';
import type { Markers } from './markers';
import { prefixWithin } from './prefix';

export interface CutOptions {
  /** For the kept text and its markers. */
  readonly limit: number;
  readonly counter: Counter;
  readonly markers: Markers;
  /** Cut inside any line, not only a giant one: the last resort for filling a small budget. */
  readonly splitAnyLine?: boolean;
}

const GIANT_LINE_TOKENS = 500;

/** Chooses what to keep of one text: its first lines. Undefined when nothing of it fits. */
export function cutToFit(source: Source, options: CutOptions): Excerpt | undefined {
  const { limit, counter, markers } = options;
  const lines = linesOf(source, counter);
  if (lines.tokens(0, lines.count) <= limit) return wholeExcerpt(lines);

  const markerFrom = (line: number): number =>
    line > lines.count ? 0 : counter.count(markers.lines(line, lines.count));

  let end = 0;
  while (lines.tokens(0, end + 1) <= limit) end++;
  while (end > 0 && lines.tokens(0, end) + markerFrom(end + 1) > limit) end--;
  const tokens = lines.tokens(0, end);
  const kept = end > 0 ? [[1, end] as const] : [];

  const line = end + 1;
  const keepsLittle = tokens < LEAST_USEFUL_TOKENS;
  if (options.splitAnyLine || keepsLittle || lines.tokens(end, line) > GIANT_LINE_TOKENS) {
    const markerCost = counter.count(markers.restOfLine(line)) + markerFrom(line + 1);
    const left = limit - tokens - markerCost;
    const whole = lines.text(end, line).replace(/\n$/, '');
    const text = left >= LEAST_USEFUL_TOKENS ? prefixWithin(whole, left, counter) : '';
    if (text !== '' && text !== whole) {
      const total = tokens + counter.count(text);
      return { kept, partial: { line, text }, tokens: total, cost: total + markerCost, whole: false };
    }
  }
  return end > 0 ? { kept, tokens, cost: tokens + markerFrom(line), whole: false } : undefined;
}
