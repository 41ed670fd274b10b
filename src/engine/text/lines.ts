import type { Counter, Encoding } from '../model/tokenizer';

/** A text with `\n` line ends, and its line starts and token counts, each computed at first use. */
export class CountedText {
  #lineStarts?: Uint32Array;
  readonly #totals: Record<Encoding, Uint32Array | undefined> = {
    o200k_base: undefined,
    cl100k_base: undefined,
  };
  #numbered?: CountedText;

  constructor(readonly text: string) {}

  /** Where each line starts, and last the length of the text. */
  get lineStarts(): Uint32Array {
    return (this.#lineStarts ??= findLineStarts(this.text));
  }

  get lineCount(): number {
    return this.lineStarts.length - 1;
  }

  /** Lines by 0-based index; `end` is exclusive. */
  slice(start: number, end: number): string {
    const starts = this.lineStarts;
    return this.text.slice(starts[start], starts[end]);
  }

  tokens(counter: Counter): number {
    const totals = this.runningTotals(counter);
    return totals[totals.length - 1] ?? 0;
  }

  /** With `withNumbers`, each line starts with its number, and its tokens include that. */
  lines(counter: Counter, withNumbers = false): Lines {
    const shown = withNumbers ? (this.#numbered ??= new CountedText(numberLines(this.text))) : this;
    return new Lines(shown, shown.runningTotals(counter), withNumbers);
  }

  isCounted({ encoding }: Counter): boolean {
    return this.#totals[encoding] !== undefined;
  }

  /** Takes the result of `countByLine` from another thread. */
  setCounts({ encoding }: Counter, totals: Uint32Array): void {
    this.#totals[encoding] = totals;
  }

  private runningTotals(counter: Counter): Uint32Array {
    return (this.#totals[counter.encoding] ??= counter.countByLine(this.text));
  }
}

/** The lines of a text as they stand in a pack. Indexes are 0-based, and `end` is exclusive. */
export class Lines {
  readonly count: number;

  constructor(
    private readonly shown: CountedText,
    private readonly totals: Uint32Array,
    private readonly withNumbers: boolean,
  ) {
    this.count = totals.length - 1;
  }

  text(start: number, end: number): string {
    return this.shown.slice(start, end);
  }

  /** The characters that a line's number takes before its own text. */
  prefixLength(index: number): number {
    return this.withNumbers ? lineNumber(index + 1).length : 0;
  }

  /** In characters. */
  length(start: number, end: number): number {
    const starts = this.shown.lineStarts;
    return (starts[end] ?? 0) - (starts[start] ?? 0);
  }

  tokens(start: number, end: number): number {
    return (this.totals[end] ?? 0) - (this.totals[start] ?? 0);
  }
}

function findLineStarts(text: string): Uint32Array {
  const starts = [0];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  if (starts.at(-1) !== text.length) starts.push(text.length);
  return new Uint32Array(starts);
}

function numberLines(text: string): string {
  let number = 0;
  return text.replace(/[^\n]*\n|[^\n]+/g, (line) => lineNumber(++number) + line);
}

function lineNumber(number: number): string {
  return `${number}|`;
}
