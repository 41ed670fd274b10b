/** In order, with those that touch or overlap made one. */
export function joinRanges(ranges: readonly LineRange[]): LineRange[] {
  const joined: [number, number][] = [];
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const before = joined.at(-1);
    if (before && first <= before[1] + 1) before[1] = Math.max(before[1], last);
    else joined.push([first, last]);
  }
  return joined;
}

/** The lines of `ranges` that are in none of the `holes`, which are in order. */
export function subtractRanges(ranges: readonly LineRange[], holes: readonly LineRange[]): LineRange[] {
  const spanOf = ([first, last]: LineRange): Span => ({ start: first - 1, end: last });
  return subtractSpans(ranges.map(spanOf), holes.map(spanOf)).map(({ start, end }) => [start + 1, end]);
}

// Plain loops: these run for every line that is offered, and array methods are much slower here.

/** The index of the first of the ordered `spans` that ends after `line`. */
export function firstEndingAfter(spans: readonly Span[], line: number): number {
  let low = 0;
  let high = spans.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((spans[middle]?.end ?? 0) > line) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Whether any of the ordered `spans` shares a line with the other. */
export function overlaps(spans: readonly Span[], { start, end }: Span): boolean {
  const index = firstEndingAfter(spans, start);
  return start < end && index < spans.length && (spans[index]?.start ?? end) < end;
}

/** What is left of `spans` once the `holes`, in order of their starts, are taken out. */
export function subtractSpans(spans: readonly Span[], holes: readonly Span[]): Span[] {
  const left: Span[] = [];
  for (const { start, end } of spans) {
    let from = start;
    for (const hole of holes) {
      if (hole.start >= end) break;
      if (hole.start > from) left.push({ start: from, end: hole.start });
      from = Math.max(from, hole.end);
    }
    if (from < end) left.push({ start: from, end });
  }
  return left;
}

/** Puts `span` among `spans`, which are in order of their starts. */
export function insertSpan(spans: Span[], span: Span): void {
  let at = spans.length;
  for (; at > 0 && (spans[at - 1]?.start ?? 0) > span.start; at--) spans[at] = spans[at - 1] ?? span;
  spans[at] = span;
}

/** First and last line, 1-based and inclusive. */
export type LineRange = readonly [first: number, last: number];

/** 0-based, as in the editor. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

/** Lines by 0-based index; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function lineSpan(index: number): Span {
  return { start: index, end: index + 1 };
}

export function* lineSpansIn({ start, end }: Span): Generator<Span> {
  for (let index = start; index < end; index++) yield lineSpan(index);
}
