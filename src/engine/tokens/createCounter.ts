import type { Counter, Encoding } from '../model/tokenizer';
import { countPiece, createPieceCache } from './pieceCache';
import { CR, LF, PIECE_SCANNERS, SLASH } from './pieces';
import { readTable } from './table';
import { encode } from './utf8';

/**
 * Runs the scanners through all their branches. If a giant word came first, V8 would compile a loop whose exit it
 * has never seen, and could then deoptimise at every word, which makes counting 8 times slower.
 */
const WARM_UP =
  "It's HTTP, we'll say:\r\n    getName(12) // café 中文A 😀\n\n\t internationalization  ".repeat(16);

/** A token counter for a table from `buildTable`. Throws if the table is damaged or for another encoding. */
export function createCounter(encoding: Encoding, stored: Uint8Array): Counter {
  const table = readTable(encoding, stored);
  const cache = createPieceCache(table);
  const pieceEnd = PIECE_SCANNERS[encoding];

  function count(text: string): number {
    const { bytes, view, length } = encode(text);
    let tokens = 0;
    for (let at = 0, end; at < length; at = end) {
      end = pieceEnd(table.traits, bytes, at);
      tokens += countPiece(cache, view, at, end);
    }
    return tokens;
  }

  function countByLine(text: string): Uint32Array {
    const { bytes, view, length } = encode(text);
    // Sized beforehand: a growing array takes several times as much memory.
    let lines = length > 0 && bytes[length - 1] !== LF ? 1 : 0;
    for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines++;
    const totals = new Uint32Array(lines + 1);
    let line = 0;
    let tokens = 0;
    for (let at = 0, end; at < length; at = end) {
      end = pieceEnd(table.traits, bytes, at);
      tokens += countPiece(cache, view, at, end);
      // Only a piece that ends with a line end or a slash can contain a line end.
      const last = bytes[end - 1];
      if (last !== LF && last !== CR && last !== SLASH) continue;
      for (; at < end; at++) if (bytes[at] === LF) totals[++line] = tokens;
    }
    if (line < lines) totals[lines] = tokens;
    return totals;
  }

  count(WARM_UP);
  countByLine(WARM_UP);
  return { encoding, count, countByLine };
}
