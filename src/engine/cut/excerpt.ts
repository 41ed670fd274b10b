import type { LineRange } from '../pack/report';
import type { Lines } from './lines';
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

/** The kept text, with a marker for each gap. */
export function renderExcerpt(lines: Lines, { kept, partial }: Excerpt, markers: Markers): string {
  const pieces = kept.map(([first, last]) => ({ first, last, text: lines.text(first - 1, last) }));
  if (partial) {
    const { line, length } = partial;
    const start = lines.text(line - 1, line).slice(0, lines.margin(line - 1) + length);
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
