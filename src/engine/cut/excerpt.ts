import { sum } from '../model/numbers';
import type { LineRange, Span } from '../model/ranges';
import type { Lines } from '../text/lines';
import type { Markers } from './markers';

/** What is kept of one item. */
export interface Excerpt {
  /** Whole lines, in order, neither touching nor overlapping. */
  readonly kept: readonly LineRange[];
  /** More lines, in order, that are too long to keep whole. */
  readonly partial?: readonly PartialLine[];
  /** The item's own tokens. */
  readonly tokens: number;
  /** With the markers. */
  readonly cost: number;
  readonly whole: boolean;
}

export interface PartialLine {
  /** 1-based. */
  readonly line: number;
  /** The characters of its own text that stay, in order. */
  readonly spans: readonly Span[];
  readonly tokens: number;
  /** With its number and its markers. */
  readonly cost: number;
}

export function wholeExcerpt(lines: Lines): Excerpt {
  const tokens = lines.tokens(0, lines.count);
  return { kept: lines.count > 0 ? [[1, lines.count]] : [], tokens, cost: tokens, whole: true };
}

/** Just these lines, which are in order and within the text. */
export function excerptOf(
  lines: Lines,
  kept: readonly LineRange[],
  markers: Markers,
  partial?: readonly PartialLine[],
): Excerpt {
  let [markerTokens, next] = [0, 1];
  for (const [first, last] of shownLines(kept, partial)) {
    if (first > next) markerTokens += markers.tokens(next, first - 1);
    next = last + 1;
  }
  if (next <= lines.count) markerTokens += markers.tokens(next, lines.count);
  const tokens = sum(kept.map(([first, last]) => lines.tokens(first - 1, last)));
  if (!partial) return { kept, tokens, cost: tokens + markerTokens, whole: markerTokens === 0 };
  return {
    kept,
    partial,
    tokens: tokens + sum(partial.map((line) => line.tokens)),
    cost: tokens + markerTokens + sum(partial.map(({ cost }) => cost)),
    whole: false,
  };
}

/** The lines that it has any of, in order; undefined when it is whole. */
export function boundsOf({ whole, kept, partial }: Excerpt): Span[] | undefined {
  if (whole) return undefined;
  return shownLines(kept, partial).map(([first, last]) => ({ start: first - 1, end: last }));
}

function shownLines(kept: readonly LineRange[], partial?: readonly PartialLine[]): readonly LineRange[] {
  if (!partial) return kept;
  return [...kept, ...partial.map(({ line }): LineRange => [line, line])].sort((a, b) => a[0] - b[0]);
}

/** The kept text, with a marker for each gap. */
export function renderExcerpt(lines: Lines, { kept, partial }: Excerpt, markers: Markers): string {
  let rendered = '';
  let next = 1;
  for (const [first, last] of shownLines(kept, partial)) {
    if (first > next) rendered += markers.lines(next, first - 1);
    const part = partial?.find(({ line }) => line === first);
    rendered += part ? renderPartialLine(lines, part, markers) : lines.text(first - 1, last);
    next = last + 1;
  }
  return next <= lines.count ? rendered + markers.lines(next, lines.count) : rendered;
}

export function renderPartialLine(
  lines: Lines,
  { line, spans }: Pick<PartialLine, 'line' | 'spans'>,
  markers: Markers,
): string {
  const own = ownText(lines, line - 1);
  let rendered = lines.text(line - 1, line).slice(0, lines.prefixLength(line - 1));
  let next = 0;
  for (const { start, end } of spans) {
    rendered += (start > next ? markers.partOfLine(line) : '') + own.slice(start, end);
    next = end;
  }
  return rendered + (next < own.length ? markers.restOfLine(line) : '\n');
}

/** A line without its number and its line end. */
export function ownText(lines: Lines, index: number): string {
  const text = lines.text(index, index + 1);
  return text.slice(lines.prefixLength(index), text.endsWith('\n') ? -1 : undefined);
}
