import { append } from '../../../engine/model/multimap';
import { encode } from '../../../engine/tokens/utf8';

/** A rule that can find something only in a text with one of these strings. Each has three ASCII characters or more. */
export interface Hinted {
  readonly hints: readonly string[];
}

const HASH_BITS = 14;

/** Picks the rules that are worth running on a text. One pass serves them all, which is far cheaper than one each. */
export function createRuleFilter<Rule extends Hinted>(rules: readonly Rule[]): (text: string) => Rule[] {
  const byStart = new Map<number, string[]>();
  /** By the hash of three bytes, a bit for each fourth that a hint goes on with. */
  const fourths = new Int32Array(1 << HASH_BITS);
  for (const hint of new Set(rules.flatMap(({ hints }) => hints))) {
    const word = Buffer.from(hint.padEnd(4)).readInt32LE();
    append(byStart, hashOf(word), hint);
    fourths[hashOf(word)] = (fourths[hashOf(word)] ?? 0) | (hint.length === 3 ? -1 : 1 << (word >> 24));
  }
  return (text) => {
    const found = new Set<string>();
    // Bytes are read several times as fast as a string's characters.
    const { bytes, view, length } = encode(text);
    for (
      let at = nextStart(view, 0, length, fourths);
      at < length;
      at = nextStart(view, at + 1, length, fourths)
    ) {
      for (const hint of byStart.get(hashOf(view.getInt32(at, true))) ?? []) {
        let same = 0;
        while (same < hint.length && bytes[at + same] === hint.charCodeAt(same)) same++;
        if (same === hint.length) found.add(hint);
      }
    }
    return found.size === 0 ? [] : rules.filter(({ hints }) => hints.some((hint) => found.has(hint)));
  };
}

/** The next place where a hint may start, or else `end`. */
function nextStart(view: DataView, from: number, end: number, fourths: Int32Array): number {
  for (let at = from; at < end; at++) {
    const word = view.getInt32(at, true);
    if ((fourths[hashOf(word)] ?? 0) & (1 << (word >> 24))) return at;
  }
  return end;
}

/** Of the first three of four bytes. */
function hashOf(word: number): number {
  return Math.imul(word << 8, 0x9e3779b1) >>> (32 - HASH_BITS);
}
