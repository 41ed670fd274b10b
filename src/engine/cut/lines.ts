import type { Source } from '../input/item';
import { memoize } from '../memoize';
import type { Counter } from '../tokens/counter';

/** A text seen as lines. Line indexes are 0-based, and `end` is exclusive. */
export interface Lines {
  readonly count: number;
  text(start: number, end: number): string;
  /** The characters that a line's number takes before its own text. */
  margin(index: number): number;
  /** In characters. */
  length(start: number, end: number): number;
  tokens(start: number, end: number): number;
}

export function tokensOf(source: Source, counter: Counter): number {
  return runningTotals(counter)(source).at(-1) ?? 0;
}

export function linesOf(original: Source, counter: Counter, withNumbers = false): Lines {
  const source = withNumbers ? numbered(original) : original;
  const totals = runningTotals(counter)(source);
  return {
    count: totals.length - 1,
    text(start, end) {
      const starts = lineStarts(source);
      return source.text.slice(starts[start], starts[end]);
    },
    margin: (index) => (withNumbers ? lineNumber(index + 1).length : 0),
    length(start, end) {
      const starts = lineStarts(source);
      return (starts[end] ?? 0) - (starts[start] ?? 0);
    },
    tokens: (start, end) => (totals[end] ?? 0) - (totals[start] ?? 0),
  };
}

/** The text with its number before each line. */
const numbered = memoize(({ text }: Source): Source => {
  let number = 0;
  return { text: text.replace(/[^\n]*\n|[^\n]+/g, (line) => lineNumber(++number) + line) };
});

function lineNumber(number: number): string {
  return `${number}|`;
}

const runningTotals = memoize((counter: Counter) =>
  memoize((source: Source) => counter.countByLine(source.text)),
);

/** Where each line starts, and last the length of the text. */
export const lineStarts = memoize(({ text }: Source): Uint32Array => {
  const starts = [0];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  if (starts.at(-1) !== text.length) starts.push(text.length);
  return new Uint32Array(starts);
});
