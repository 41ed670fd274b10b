import type { Source } from '../input/item';
import { memoize } from '../memoize';
import type { Counter } from '../tokens/counter';

/** A text seen as lines. Line indexes are 0-based, and `end` is exclusive. */
export interface Lines {
  readonly count: number;
  text(start: number, end: number): string;
  tokens(start: number, end: number): number;
}

export function tokensOf(source: Source, counter: Counter): number {
  return runningTotals(counter)(source).at(-1) ?? 0;
}

export function linesOf(source: Source, counter: Counter): Lines {
  const totals = runningTotals(counter)(source);
  return {
    count: totals.length - 1,
    text(start, end) {
      const starts = lineStarts(source);
      return source.text.slice(starts[start], starts[end]);
    },
    tokens: (start, end) => (totals[end] ?? 0) - (totals[start] ?? 0),
  };
}

const runningTotals = memoize((counter: Counter) =>
  memoize((source: Source) => counter.countByLine(source.text)),
);

/** Where each line starts, and last the length of the text. */
const lineStarts = memoize(({ text }: Source): Uint32Array => {
  const starts = [0];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  if (starts.at(-1) !== text.length) starts.push(text.length);
  return Uint32Array.from(starts);
});
