import { memoize } from '../model/memoize';
import type { Counter } from '../model/tokenizer';
import type { Source } from './item';

/** A text seen as lines. Line indexes are 0-based, and `end` is exclusive. */
export class Lines {
  readonly count: number;
  private starts?: Uint32Array;

  constructor(
    private readonly source: Source,
    private readonly totals: Uint32Array,
    private readonly withNumbers: boolean,
  ) {
    this.count = totals.length - 1;
  }

  text(start: number, end: number): string {
    const starts = (this.starts ??= lineStarts(this.source));
    return this.source.text.slice(starts[start], starts[end]);
  }

  /** The characters that a line's number takes before its own text. */
  margin(index: number): number {
    return this.withNumbers ? lineNumber(index + 1).length : 0;
  }

  /** In characters. */
  length(start: number, end: number): number {
    const starts = (this.starts ??= lineStarts(this.source));
    return (starts[end] ?? 0) - (starts[start] ?? 0);
  }

  tokens(start: number, end: number): number {
    return (this.totals[end] ?? 0) - (this.totals[start] ?? 0);
  }
}

export function tokensOf(source: Source, counter: Counter): number {
  const totals = runningTotals(source, counter);
  return totals[totals.length - 1] ?? 0;
}

export function linesOf(original: Source, counter: Counter, withNumbers = false): Lines {
  const source = withNumbers ? numbered(original) : original;
  return new Lines(source, runningTotals(source, counter), withNumbers);
}

/** The text with its number before each line. */
const numbered = memoize(({ text }: Source): Source => {
  let number = 0;
  return { text: text.replace(/[^\n]*\n|[^\n]+/g, (line) => lineNumber(++number) + line) };
});

function lineNumber(number: number): string {
  return `${number}|`;
}

export function isCounted(source: Source, counter: Counter): boolean {
  return countsBy(counter).has(source);
}

/** Takes what `countByLine` gave elsewhere. */
export function rememberCounts(source: Source, counter: Counter, totals: Uint32Array): void {
  countsBy(counter).set(source, totals);
}

function runningTotals(source: Source, counter: Counter): Uint32Array {
  let totals = countsBy(counter).get(source);
  if (!totals) rememberCounts(source, counter, (totals = counter.countByLine(source.text)));
  return totals;
}

const countsBy = memoize<Counter, WeakMap<Source, Uint32Array>>(() => new WeakMap());

/** Where each line starts, and last the length of the text. */
export const lineStarts = memoize(({ text }: Source): Uint32Array => {
  const starts = [0];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  if (starts.at(-1) !== text.length) starts.push(text.length);
  return new Uint32Array(starts);
});
