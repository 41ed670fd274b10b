import type { Counter, Encoding } from './counter';
import { countPiece, createPieceCache } from './pieceCache';
import { PIECE_SCANNERS } from './pieces';
import { readTable } from './table';
import { encode } from './utf8';

const LF = 0x0a;

/** A counter over the bytes that `buildTable` made. Throws if they are damaged or of another encoding. */
export function createCounter(encoding: Encoding, table: Uint8Array): Counter {
  const cache = createPieceCache(readTable(encoding, table));
  const { traits } = cache.table;
  const pieceEnd = PIECE_SCANNERS[encoding];

  function count(text: string): number {
    const { bytes, view, length } = encode(text);
    let tokens = 0;
    for (let start = 0; start < length;) {
      const end = pieceEnd(traits, bytes, start);
      tokens += countPiece(cache, view, start, end);
      start = end;
    }
    return tokens;
  }

  function countByLine(text: string): Uint32Array {
    const { bytes, view, length } = encode(text);
    const totals = [0];
    let tokens = 0;
    for (let start = 0; start < length;) {
      const end = pieceEnd(traits, bytes, start);
      tokens += countPiece(cache, view, start, end);
      for (; start < end; start++) if (bytes[start] === LF) totals.push(tokens);
    }
    if (length > 0 && bytes[length - 1] !== LF) totals.push(tokens);
    return new Uint32Array(totals);
  }

  return { encoding, count, countByLine };
}
