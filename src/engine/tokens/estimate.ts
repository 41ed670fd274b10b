import type { Tokenizer } from '../model/tokenizer';

/** From the counter's tokens to the model's, which differ where we only have an estimate. */
export function toModelTokens(tokens: number, { factor }: Tokenizer): number {
  return Math.ceil(tokens * factor);
}

/** The most counter tokens that stay within so many of the model's. */
export function toCounterTokens(tokens: number, tokenizer: Tokenizer): number {
  const guess = Math.floor(tokens / tokenizer.factor);
  return toModelTokens(guess, tokenizer) > tokens ? guess - 1 : guess;
}
