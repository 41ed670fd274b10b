import { grouped } from '../model/numbers';
import type { Counter } from '../model/tokenizer';

/** Far enough back to find the start of any real character, emoji sequences included. */
const MAX_GRAPHEME_LENGTH = 32;
/** The share of its tokens that `cutMiddle` spends on the start of a text. */
const HEAD_SHARE = 0.6;

/** Close to the longest prefix within `limit` tokens and `maxLength` characters. It never splits a grapheme. */
export function prefixWithin(text: string, limit: number, counter: Counter, maxLength: number): string {
  let fitting = 0;
  let tooLong = Math.min(maxLength, Math.max(limit, 1) * 4);
  const fits = (length: number): boolean => counter.count(text.slice(0, length)) <= limit;

  // Growing from a guess keeps the work in proportion to the limit, not to the text.
  while (fitting < maxLength && fits(tooLong)) {
    fitting = tooLong;
    tooLong = Math.min(maxLength, tooLong * 2);
  }
  while (tooLong - fitting > 1 + fitting / 1_000) {
    const middle = (fitting + tooLong) >>> 1;
    if (fits(middle)) fitting = middle;
    else tooLong = middle;
  }

  // A shorter prefix can have more tokens, so the final one is checked again.
  let length = fitting === text.length ? fitting : graphemeStart(text, fitting);
  while (length > 0 && !fits(length)) length = graphemeStart(text, length - 1);
  return text.slice(0, length);
}

export function graphemeStart(text: string, offset: number): number {
  // Loading the segmenter takes 20 ms, and between two ASCII characters there is no need for it.
  if (text.charCodeAt(offset - 1) < 0x80 && text.charCodeAt(offset) < 0x80) return offset;
  let from = Math.max(0, offset - MAX_GRAPHEME_LENGTH);
  if ((text.codePointAt(from - 1) ?? 0) > 0xffff) from--;
  const around = new Intl.Segmenter().segment(text.slice(from, offset + 2));
  return from + (around.containing(offset - from)?.index ?? 0);
}

/** Cuts `text` to `limit` tokens. Both ends are kept, since a question comes before or after a paste. */
export function cutMiddle(text: string, limit: number, counter: Counter): string {
  // Unlike a full count, this takes time in proportion to the limit, however huge the paste is.
  if (prefixWithin(text, limit, counter, text.length) === text) return text;
  const marker = (omitted: number): string => `\n[${grouped(omitted)} characters omitted]\n`;

  for (let room = limit - counter.count(marker(text.length)); room > 0; room -= 1 + Math.floor(room / 20)) {
    const head = prefixWithin(text, Math.ceil(room * HEAD_SHARE), counter, text.length);
    const tail = suffixWithin(text.slice(head.length), room - counter.count(head), counter);
    const cut = head + marker(text.length - head.length - tail.length) + tail;
    if (counter.count(cut) <= limit) return cut;
  }
  return limit > 0 ? '…' : '';
}

function suffixWithin(text: string, limit: number, counter: Counter): string {
  for (let length = Math.min(text.length, limit * 6); length > 0;) {
    const suffix = text.slice(-length).replace(/^\p{Surrogate}/u, '');
    const tokens = counter.count(suffix);
    if (tokens <= limit) return suffix;
    length = Math.min(length - 1, Math.floor((length * limit) / tokens));
  }
  return '';
}
