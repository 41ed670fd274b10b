import type { Counter, Encoding } from './counter';
import { countPiece, createPieceCache } from './pieceCache';
import { PIECE_SCANNERS } from './pieces';
import { readTable } from './table';
import { encode, type Utf8 } from './utf8';

/** How far a count has come: the start of the next piece, and the tokens before it. */
interface Progress {
  at: number;
  tokens: number;
}

const LF = 0x0a;

/**
 * Takes the scanners through their branches. If a giant word comes first instead, V8 compiles a loop whose
 * exit it has never seen, and may then deoptimise at every word: a later megabyte took 8 times as long.
 */
const WARM_UP =
  "It's HTTP, we'll say:\r\n    getName(12) // café 中文A 😀\n\n\t internationalization  ".repeat(16);

/** A counter over the bytes that `buildTable` made. Throws if they are damaged or of another encoding. */
export function createCounter(encoding: Encoding, stored: Uint8Array): Counter {
  const table = readTable(encoding, stored);
  const cache = createPieceCache(table);
  const pieceEnd = PIECE_SCANNERS[encoding];

  function count(text: string): number {
    const utf8 = encode(text);
    return advance({ at: 0, tokens: 0 }, utf8, utf8.length);
  }

  function countByLine(text: string): Uint32Array {
    const utf8 = encode(text);
    const bytes = utf8.bytes.subarray(0, utf8.length);
    const progress = { at: 0, tokens: 0 };
    const totals = [0];
    for (let lineEnd = 0; lineEnd < bytes.length;) {
      lineEnd = bytes.indexOf(LF, lineEnd) + 1 || bytes.length;
      totals.push(advance(progress, utf8, lineEnd));
    }
    return new Uint32Array(totals);
  }

  /** Adds the pieces that start before `limit`, and returns the tokens so far. */
  function advance(progress: Progress, { bytes, view }: Utf8, limit: number): number {
    while (progress.at < limit) {
      const end = pieceEnd(table.traits, bytes, progress.at);
      progress.tokens += countPiece(cache, view, progress.at, end);
      progress.at = end;
    }
    return progress.tokens;
  }

  count(WARM_UP);
  return { encoding, count, countByLine };
}
