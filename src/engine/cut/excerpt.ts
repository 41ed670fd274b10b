import type { LineRange, Span } from '../model/ranges';
import type { Lines } from '../text/lines';
import type { Markers } from './markers';

/** What is kept of one item. */
export interface Excerpt {
  /** Whole lines, in order, neither touching nor overlapping. */
  readonly kept: readonly LineRange[];
  /** One more line (1-based), too long to keep whole, and how many of its own characters stay. */
  readonly partial?: { readonly line: number; readonly length: number };
  /** The item's own tokens. */
  readonly tokens: number;
  /** With the markers. */
  readonly cost: number;
  readonly whole: boolean;
}

export function wholeExcerpt(lines: Lines): Excerpt {
  const tokens = lines.tokens(0, lines.count);
  return { kept: lines.count > 0 ? [[1, lines.count]] : [], tokens, cost: tokens, whole: true };
}

/** Just these lines, which are in order and within the text. */
export function excerptOf(lines: Lines, kept: readonly LineRange[], markers: Markers): Excerpt {
  let [tokens, markerTokens, next] = [0, 0, 1];
  for (const [first, last] of kept) {
    if (first > next) markerTokens += markers.tokens(next, first - 1);
    tokens += lines.tokens(first - 1, last);
    next = last + 1;
  }
  if (next <= lines.count) markerTokens += markers.tokens(next, lines.count);
  return { kept, tokens, cost: tokens + markerTokens, whole: markerTokens === 0 };
}

/** The lines that it has any of, in order; undefined when it is whole. */
export function boundsOf({ whole, kept, partial }: Excerpt): Span[] | undefined {
  if (whole) return undefined;
  return [...kept, ...(partial ? [[partial.line, partial.line] as const] : [])]
    .map(([first, last]) => ({ start: first - 1, end: last }))
    .sort((a, b) => a.start - b.start);
}

/** The kept text, with a marker for each gap. */
export function renderExcerpt(lines: Lines, { kept, partial }: Excerpt, markers: Markers): string {
  const pieces = kept.map(([first, last]) => ({ first, last, text: lines.text(first - 1, last) }));
  if (partial) {
    const { line, length } = partial;
    const start = lines.text(line - 1, line).slice(0, lines.prefixLength(line - 1) + length);
    pieces.push({ first: line, last: line, text: start + markers.restOfLine(line) });
    pieces.sort((a, b) => a.first - b.first);
  }

  let rendered = '';
  let next = 1;
  for (const { first, last, text } of pieces) {
    if (first > next) rendered += markers.lines(next, first - 1);
    rendered += text;
    next = last + 1;
  }
  return next <= lines.count ? rendered + markers.lines(next, lines.count) : rendered;
}
