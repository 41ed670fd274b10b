export type Encoding = 'o200k_base' | 'cl100k_base';

/** Counts tokens exactly. Text such as `<|endoftext|>` is ordinary text. */
export interface Counter {
  readonly encoding: Encoding;
  count(text: string): number;
  /**
   * Running totals by line: entry `i` is the tokens of lines 0 to `i - 1`, so entry 0 is 0 and the last
   * equals `count(text)`. Lines end with `\n`; a final `\n` starts no new line, and '' has no lines.
   * A piece that spans a line end belongs to the line where it starts.
   */
  countByLine(text: string): Uint32Array;
}

/** How a model's tokens are counted: exactly, or as an encoding's count times a factor that errs high. */
export interface Tokenizer {
  readonly encoding: Encoding;
  readonly factor: number;
  readonly exact: boolean;
}

/** Converts the counter's tokens to the model's. They differ only where the count is an estimate. */
export function toModelTokens(tokens: number, { factor }: Tokenizer): number {
  return Math.ceil(tokens * factor);
}

/** The largest count by the counter that stays within `tokens` of the model's. */
export function toCounterTokens(tokens: number, tokenizer: Tokenizer): number {
  const guess = Math.floor(tokens / tokenizer.factor);
  return toModelTokens(guess, tokenizer) > tokens ? guess - 1 : guess;
}
