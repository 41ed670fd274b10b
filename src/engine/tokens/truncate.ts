import type { Counter } from '../model/tokenizer';

/** Far enough back to find the start of any real character, emoji sequences included. */
const GRAPHEME_REACH = 32;

/** About the longest start of `text` within `limit` tokens and `longest` characters. It ends between characters. */
export function prefixWithin(text: string, limit: number, counter: Counter, longest: number): string {
  let fitting = 0;
  let tooLong = Math.min(longest, Math.max(limit, 1) * 4);
  const fits = (length: number): boolean => counter.count(text.slice(0, length)) <= limit;

  // Growing from a guess keeps the work in proportion to the limit, not to the text.
  while (fitting < longest && fits(tooLong)) {
    fitting = tooLong;
    tooLong = Math.min(longest, tooLong * 2);
  }
  while (tooLong - fitting > 1 + fitting / 1_000) {
    const middle = (fitting + tooLong) >>> 1;
    if (fits(middle)) fitting = middle;
    else tooLong = middle;
  }

  // Fewer characters are not always fewer tokens.
  let length = fitting === text.length ? fitting : characterStart(text, fitting);
  while (length > 0 && !fits(length)) length = characterStart(text, length - 1);
  return text.slice(0, length);
}

function characterStart(text: string, offset: number): number {
  // Loading the segmenter takes 20 ms, and between two ASCII characters there is no need for it.
  if (text.charCodeAt(offset - 1) < 0x80 && text.charCodeAt(offset) < 0x80) return offset;
  let from = Math.max(0, offset - GRAPHEME_REACH);
  if ((text.codePointAt(from - 1) ?? 0) > 0xffff) from--;
  const around = new Intl.Segmenter().segment(text.slice(from, offset + 2));
  return from + (around.containing(offset - from)?.index ?? 0);
}
