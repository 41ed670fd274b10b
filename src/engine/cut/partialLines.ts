import { MIN_USEFUL_TOKENS } from '../allocate/allocate';
import { sum } from '../model/numbers';
import { lineSpan, type Span, subtractSpans } from '../model/ranges';
import type { Counter } from '../model/tokenizer';
import type { Lines } from '../text/lines';
import { graphemeStart, prefixWithin } from '../tokens/truncate';
import { type Excerpt, excerptOf, ownText, type PartialLine, renderPartialLine } from './excerpt';
import { type CutInput, type ExcerptBuilder, isWorthAMarker } from './excerptBuilder';
import { linePlan } from './linePlan';

interface Room {
  readonly limit: number;
  readonly counter: Counter;
}

const GIANT_LINE_TOKENS = 500;
/** Further lines are begun only while each can have this much. */
const MIN_TOKENS_PER_LINE = 120;
const WHOLE_SENTENCES = /^[^]*(?:[.!?][)"'*_`]*(?= )|[。！？])/;
const WHOLE_MEMBERS = /^[^]*(?=,\s*["[{])/;

export function isGiantLine(lines: Lines, index: number): boolean {
  return lines.tokens(index, index + 1) > GIANT_LINE_TOKENS;
}

export function hasGiantLine(lines: Lines, { start, end }: Span): boolean {
  for (let index = start; index < end; index++) if (isGiantLine(lines, index)) return true;
  return false;
}

/** What is kept, plus parts of the `wanted` lines (best first) as far as the limit allows. */
export function withPartialLines(
  builder: ExcerptBuilder,
  text: CutInput,
  wanted: readonly number[],
  { limit, counter }: Room,
): Excerpt | undefined {
  const { lines, markers } = text;
  const chosen = wanted.slice(0, Math.max(1, (limit - builder.cost) / MIN_TOKENS_PER_LINE));
  const spans = chosen.toSorted((a, b) => a - b).map(lineSpan);
  const shortGapsBeside = (): Span[] =>
    subtractSpans(builder.omitted, spans).filter(
      (gap) => (chosen.includes(gap.start - 1) || chosen.includes(gap.end)) && !isWorthAMarker(text, gap),
    );
  for (const gap of shortGapsBeside()) builder.keep(gap, limit);
  if (shortGapsBeside().length > 0 || !spans.every((span) => builder.omitsAny(span))) return undefined;

  const kept = builder.excerpt()?.kept ?? [];
  const unfilled = spans.map(({ end }) => ({ line: end, spans: [], tokens: 0, cost: 0 }));
  let left = limit - excerptOf(lines, kept, markers, unfilled).cost;
  const partial: PartialLine[] = [];
  // The best comes last, and so takes what the others leave.
  for (const [done, index] of chosen.toReversed().entries()) {
    const part = partOfLine(text, index, { limit: Math.floor(left / (chosen.length - done)), counter });
    if (!part) return undefined;
    partial.push(part);
    left -= part.cost;
  }
  return excerptOf(
    lines,
    kept,
    markers,
    partial.sort((a, b) => a.line - b.line),
  );
}

function partOfLine(text: CutInput, index: number, { limit, counter }: Room): PartialLine | undefined {
  const { lines, markers, document } = text;
  const line = index + 1;
  const own = ownText(lines, index);
  const markerLength = markers.restOfLine(line).length;
  if (limit - counter.count(markers.restOfLine(line)) < MIN_USEFUL_TOKENS) return undefined;
  const costOf = (spans: readonly Span[]): number =>
    counter.count(renderPartialLine(lines, { line, spans }, markers));
  const fits = (spans: readonly Span[]): boolean =>
    subtractSpans([{ start: 0, end: own.length }], spans).length > 0 && costOf(spans) <= limit;

  const matches = text.matches?.().filter((match) => match.line === index && match.start < own.length) ?? [];
  const steps = linePlan(own, matches);
  const firstSteps = (count: number): Span[] =>
    joined(
      own,
      steps.slice(0, count).flatMap(({ spans }) => spans),
      markerLength,
    );
  let spans = firstSteps(mostThatFit(steps.length, (count) => fits(firstSteps(count))));

  // What is left reads on from where each cut starts.
  const boundary = document.language.cut === 'prose' ? WHOLE_SENTENCES : steps.length > 0 && WHOLE_MEMBERS;
  for (const gap of subtractSpans([{ start: 0, end: own.length }], spans)) {
    const closed = joined(own, [...spans, gap], markerLength);
    const rest = own.slice(gap.start, gap.end);
    const left = limit - costOf(spans);
    const longest = prefixWithin(rest, left, counter, rest.length);
    if (longest === rest && fits(closed)) {
      spans = closed;
      continue;
    }
    // Tokens do not add across joins, so a little is held back.
    const start = prefixWithin(
      longest,
      left - 2,
      counter,
      Math.max(0, Math.min(longest.length, rest.length - markerLength - 1)),
    );
    const whole = boundary ? boundary.exec(start)?.[0] : undefined;
    const { length } = whole !== undefined && whole.length > start.length / 2 ? whole : start;
    const longer = joined(own, [...spans, { start: gap.start, end: gap.start + length }], markerLength);
    if (fits(longer)) spans = longer;
    break;
  }
  if (spans.length === 0) return undefined;
  const tokens = sum(spans.map(({ start, end }) => counter.count(own.slice(start, end))));
  return { line, spans, tokens, cost: costOf(spans) };
}

/** In order and between graphemes, with no gap that is shorter than its marker. */
function joined(line: string, spans: readonly Span[], markerLength: number): Span[] {
  const edge = (at: number): number => {
    if (at >= line.length) return line.length;
    return at <= 0 ? 0 : graphemeStart(line, at);
  };
  const result: { start: number; end: number }[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (start >= end) continue;
    if (last && start - last.end < markerLength) last.end = Math.max(last.end, end);
    else result.push({ start: start < markerLength ? 0 : start, end });
  }
  const last = result.at(-1);
  if (last && line.length - last.end < markerLength) last.end = line.length;
  // Closing brackets alone say no more than a marker at the end does.
  if (last && last.start > 0 && /^[\]}"\s]*$/.test(line.slice(last.start, last.end))) result.pop();
  return result
    .map(({ start, end }) => ({ start: edge(start), end: edge(end) }))
    .filter(({ start, end }) => start < end);
}

/** Growing from below keeps the work in proportion to the limit, not to the line. */
function mostThatFit(max: number, fits: (count: number) => boolean): number {
  let [fitting, tooMany] = [0, 1];
  for (; tooMany <= max && fits(tooMany); tooMany *= 2) fitting = tooMany;
  tooMany = Math.min(tooMany, max + 1);
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >>> 1;
    if (fits(middle)) fitting = middle;
    else tooMany = middle;
  }
  return fitting;
}
