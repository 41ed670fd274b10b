import { grouped } from '../model/numbers';
import type { Counter } from '../model/tokenizer';
import { prefixWithin } from '../tokens/truncate';

const HEAD_SHARE = 0.6;

/** A text within `limit` tokens. It keeps both ends, since a question stands before or after what was pasted. */
export function cutMiddle(text: string, limit: number, counter: Counter): string {
  // A bound first, so that a huge paste is not counted again for each request.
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
