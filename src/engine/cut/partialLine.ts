import { LEAST_USEFUL_TOKENS } from '../allocate/shareRoom';
import type { Counter } from '../model/tokenizer';
import type { Span } from '../text/sections/section';
import { prefixWithin } from '../tokens/truncate';
import type { Excerpt } from './excerpt';
import { type Cuttable, isWorthAMarker, type Keeper } from './excerptBuilder';
import { isProse } from './plans';

const WHOLE_SENTENCES = /^[^]*(?:[.!?][)"'*_`]*(?= )|[。！？])/;

/** What is kept, plus the start of the first line of `gap` as far as `limit` allows; in prose, whole sentences. */
export function withPartialLine(
  keeper: Keeper,
  text: Cuttable,
  gap: Span,
  { limit, counter }: { readonly limit: number; readonly counter: Counter },
): Excerpt | undefined {
  const { lines, markers } = text;
  const line = gap.start + 1;
  const rest = { start: line, end: gap.end };
  const restStays = rest.start < rest.end && isWorthAMarker(text, rest);
  if (!restStays && !keeper.keep(rest, limit)) return undefined;

  const oldMarker = markers.tokens(line, restStays ? gap.end : line);
  const newMarkers =
    counter.count(markers.restOfLine(line)) + (restStays ? markers.tokens(line + 1, gap.end) : 0);
  // Within bounds, the gap may be the middle of a longer one.
  const markersAround = text.bounds ? 2 * markers.tokens(line, lines.count + 1) : 0;
  const cost = keeper.cost - oldMarker + newMarkers + markersAround;
  if (limit - cost < LEAST_USEFUL_TOKENS || !keeper.omitted.some(({ start }) => start === gap.start))
    return undefined;

  const whole = lines.text(gap.start, line).replace(/\n$/, '');
  const most = Math.max(0, whole.length - markers.restOfLine(line).length);
  const longest = prefixWithin(whole, limit - cost, counter, most);
  const sentences = isProse(text) ? WHOLE_SENTENCES.exec(longest)?.[0] : undefined;
  const start = sentences !== undefined && sentences.length > longest.length / 2 ? sentences : longest;
  const length = start.length - lines.margin(gap.start);
  if (length <= 0) return undefined;

  const extra = counter.count(start);
  const { kept = [], tokens = 0 } = keeper.excerpt() ?? {};
  return { kept, partial: { line, length }, tokens: tokens + extra, cost: cost + extra, whole: false };
}
