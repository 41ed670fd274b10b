import type { Encoding } from '../model/tokenizer';
import { buildTraits, type UnicodeData } from './characters';
import { writeTable } from './table';

/**
 * Builds the table that `createCounter` reads. `ranks` is js-tiktoken's `bpe_ranks`: lines of a label,
 * the line's first rank, and tokens in base64.
 */
export function buildTable(encoding: Encoding, ranks: string, unicode: UnicodeData): Uint8Array {
  const tokens: string[] = [];
  for (const line of ranks.split('\n').filter(Boolean)) {
    const [, firstRank, ...encoded] = line.split(' ');
    if (Number(firstRank) !== tokens.length) {
      throw new Error(`The ranks of ${encoding} do not go on from ${tokens.length}.`);
    }
    for (const token of encoded) tokens.push(atob(token));
  }
  return writeTable(encoding, tokens, buildTraits(unicode));
}
