import type { Counter, Encoding } from '../model/tokenizer';
import type { Summary, SummaryName } from './summary';

const BATCH_LINES = 4096;
const BATCH_LENGTH = 1 << 16;

const BY_LINE = { o200k_base: 'o200k_base by line', cl100k_base: 'cl100k_base by line' } as const;

/** A text that need not be in memory. */
export interface TextSource {
  /** With `keeps`, a text that had to be read stays in memory. */
  readText(keeps: boolean): string;
}

/** A text with `\n` line ends, and its line starts and token counts, each computed at first use. */
export class CountedText {
  readonly #text: string | TextSource;
  readonly summary: Summary;
  /** Set whenever the text or something made of it is asked for. Whoever frees idle texts clears it. */
  isInUse = false;
  #lineStarts?: Uint32Array;
  #totals?: Partial<Record<Encoding, Uint32Array>>;
  #numbered?: CountedText;

  /** A source is asked when the text is needed, which `summary` may spare. */
  constructor(text: string | TextSource, summary: Summary = new Map()) {
    this.#text = text;
    this.summary = summary;
  }

  get text(): string {
    this.isInUse = true;
    return typeof this.#text === 'string' ? this.#text : this.#text.readText(true);
  }

  /** For a pass over all files, which must not bring them all into memory. */
  peek(): string {
    return typeof this.#text === 'string' ? this.#text : this.#text.readText(false);
  }

  /** In characters. */
  get length(): number {
    return (
      (this.summary.get('length') as number | undefined) ??
      this.summarised('length', () => this.peek().length)
    );
  }

  /** A result that is needed of many files that do not end up in the pack. It must hold no text but names. */
  summarised<V>(name: SummaryName, compute: () => V): V {
    let value = this.summary.get(name) as V | undefined;
    if (value === undefined) this.summary.set(name, (value = compute()));
    return value;
  }

  /** Where each line starts, and last the length of the text. */
  get lineStarts(): Uint32Array {
    return (this.#lineStarts ??= findLineStarts(this.text));
  }

  get lineCount(): number {
    return (
      (this.summary.get('lines') as number | undefined) ??
      this.summarised('lines', () => countLines(this.peek()))
    );
  }

  /** Lines by 0-based index; `end` is exclusive. */
  slice(start: number, end: number): string {
    const starts = this.lineStarts;
    return this.text.slice(starts[start], starts[end]);
  }

  /** One line, without its line end. Past the last, ''. */
  line(index: number): string {
    const starts = this.lineStarts;
    const end = starts[index + 1] ?? 0;
    return this.text.slice(starts[index], this.text[end - 1] === '\n' ? end - 1 : end);
  }

  tokens(counter: Counter): number {
    return (
      (this.summary.get(counter.encoding) as number | undefined) ?? this.runningTotals(counter).at(-1) ?? 0
    );
  }

  /** With `withNumbers`, each line starts with its number, and its tokens include that. */
  lines(counter: Counter, withNumbers = false): Lines {
    const shown = withNumbers ? (this.#numbered ??= new CountedText(numberLines(this))) : this;
    return new Lines(shown, counter, withNumbers);
  }

  isCounted({ encoding }: Counter): boolean {
    return this.summary.has(encoding);
  }

  /** Takes the result of `countByLine`, which may come from another thread. */
  setCounts({ encoding }: Counter, totals: Uint32Array): void {
    const { summary } = this;
    summary.set(encoding, totals.at(-1) ?? 0);
    summary.set('lines', totals.length - 1);
    summary.set(BY_LINE[encoding], totals);
  }

  /** By line, the tokens before it, and last those of the whole text. */
  runningTotals(counter: Counter): Uint32Array {
    const { encoding } = counter;
    this.isInUse = true;
    let totals = this.#totals?.[encoding] ?? (this.summary.get(BY_LINE[encoding]) as Uint32Array | undefined);
    if (!totals) this.setCounts(counter, (totals = counter.countByLine(this.text)));
    return ((this.#totals ??= {})[encoding] = totals);
  }

  /** Frees what can be computed again. */
  forget(): void {
    this.#lineStarts = this.#numbered = this.#totals = undefined;
  }
}

/** The lines of a text as they stand in a pack. Indexes are 0-based, and `end` is exclusive. */
export class Lines {
  readonly count: number;
  private totals?: Uint32Array;

  constructor(
    private readonly shown: CountedText,
    private readonly counter: Counter,
    private readonly withNumbers: boolean,
  ) {
    this.count = shown.lineCount;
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
    if (!this.totals && start === 0 && end === this.count) return this.shown.tokens(this.counter);
    const totals = (this.totals ??= this.shown.runningTotals(this.counter));
    return (totals[end] ?? 0) - (totals[start] ?? 0);
  }
}

function findLineStarts(text: string): Uint32Array {
  const starts = new Uint32Array(countLines(text) + 1);
  let line = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts[++line] = at + 1;
  starts[starts.length - 1] = text.length;
  return starts;
}

function countLines(text: string): number {
  let count = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function numberLines(plain: CountedText): string {
  return joinLines(plain.lineCount, (index) => lineNumber(index + 1) + plain.slice(index, index + 1));
}

/** Joins a text for each line, a batch at a time, so that the small strings never pile up. */
export function joinLines(count: number, textOf: (index: number) => string): string {
  const batches: string[] = [];
  for (let start = 0; start < count; start += BATCH_LINES) {
    const batch: string[] = [];
    for (let at = start; at < Math.min(count, start + BATCH_LINES); at++) batch.push(textOf(at));
    batches.push(batch.join(''));
  }
  return batches.join('');
}

/** With `\n` for each CRLF and CR. */
export function withLineFeeds(text: string): string {
  if (!text.includes('\r')) return text;
  // `replace` would give a chain of small strings, of 100 bytes a line.
  return changeInBatches(text, /\r\n?|\n/g, (lines) => lines.split(/\r\n?/).join('\n'));
}

/** Changes some whole lines at a time, so that the small strings never pile up. `lineEnd` must be global. */
export function changeInBatches(text: string, lineEnd: RegExp, change: (lines: string) => string): string {
  const batches: string[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    lineEnd.lastIndex = start + BATCH_LENGTH;
    end = lineEnd.test(text) ? lineEnd.lastIndex : text.length;
    batches.push(change(text.slice(start, end)));
  }
  return batches.join('');
}

function lineNumber(number: number): string {
  return `${number}|`;
}
