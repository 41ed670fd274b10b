import { append } from '../../../engine/model/multimap';

/** A rule that can find something only in a text with one of these strings. Each has three characters or more. */
export interface Hinted {
  readonly hints: readonly string[];
}

const HASH_MASK = (1 << 15) - 1;

/** Picks the rules that are worth running on a text. One pass serves them all, which is far cheaper than one each. */
export function createRuleFilter<Rule extends Hinted>(rules: readonly Rule[]): (text: string) => Rule[] {
  const byEnding = new Map<number, string[]>();
  const isEnding = new Uint8Array(HASH_MASK + 1);
  for (const hint of new Set(rules.flatMap(({ hints }) => hints))) {
    const hash = Buffer.from(hint).reduce(nextHash, 0);
    append(byEnding, hash, hint);
    isEnding[hash] = 1;
  }
  return (text) => {
    const found = new Set<string>();
    // Bytes are read several times as fast as a string's characters.
    const bytes = Buffer.from(text, 'latin1');
    for (let at = 0, hash = 0; at < bytes.length; at++) {
      hash = nextHash(hash, bytes[at] ?? 0);
      if (isEnding[hash] === 0) continue;
      for (const hint of byEnding.get(hash) ?? []) {
        const start = at + 1 - hint.length;
        if (start >= 0 && bytes[start] === hint.charCodeAt(0) && text.startsWith(hint, start))
          found.add(hint);
      }
    }
    return found.size === 0 ? [] : rules.filter(({ hints }) => hints.some((hint) => found.has(hint)));
  };
}

/** Of the last three characters. */
function nextHash(hash: number, code: number): number {
  return ((hash << 5) ^ code) & HASH_MASK;
}
