import { countMerged } from './bytePairMerge';
import type { VocabularyTable } from './table';
import { hashBytes, mix, wordAt } from './utf8';

/**
 * A direct-mapped cache of the token counts of pieces (words and symbol runs). A slot holds the piece's length and
 * count in one 32-bit word, then its bytes. A piece evicts whatever is in its slot, so the cache never grows.
 */
export interface PieceCache {
  readonly table: VocabularyTable;
  readonly short: Int32Array;
  readonly long: Int32Array;
}

const SHORT_BYTES = 12;
const SHORT_SLOT_WORDS = 1 + SHORT_BYTES / 4;
/** 4 MB, as for long pieces. With 1 MB each, counting 30 MB of source is 10% slower. */
const SHORT_SLOT_BITS = 18;
const LONG_BYTES = 124;
const LONG_SLOT_WORDS = 1 + LONG_BYTES / 4;
const LONG_SLOT_BITS = 15;

export function createPieceCache(table: VocabularyTable): PieceCache {
  return {
    table,
    short: new Int32Array(SHORT_SLOT_WORDS << SHORT_SLOT_BITS),
    long: new Int32Array(LONG_SLOT_WORDS << LONG_SLOT_BITS),
  };
}

/** Counts the tokens of the piece from byte `start` to `end`. */
export function countPiece(cache: PieceCache, view: DataView, start: number, end: number): number {
  const length = end - start;
  if (length === 1) return 1;
  if (length > SHORT_BYTES) return countLongPiece(cache, view, start, end);
  // A short piece is three words, compared without a loop. The masks zero the words that it does not reach.
  const first = wordAt(view, start, end);
  const second = wordAt(view, start + 4, end) & ((4 - length) >> 31);
  const third = wordAt(view, start + 8, end) & ((8 - length) >> 31);
  const slot = (mix(mix(mix(0, first), second), third) >>> (32 - SHORT_SLOT_BITS)) * SHORT_SLOT_WORDS;
  const slots = cache.short;
  const head = slots[slot] ?? 0;
  if (
    head >> 8 === length &&
    slots[slot + 1] === first &&
    slots[slot + 2] === second &&
    slots[slot + 3] === third
  ) {
    return head & 0xff;
  }
  const count = countMerged(cache.table, view, start, end);
  slots[slot] = (length << 8) | count;
  slots[slot + 1] = first;
  slots[slot + 2] = second;
  slots[slot + 3] = third;
  return count;
}

function countLongPiece(cache: PieceCache, view: DataView, start: number, end: number): number {
  const length = end - start;
  if (length > LONG_BYTES) return countMerged(cache.table, view, start, end);
  const slots = cache.long;
  const slot = (hashBytes(view, start, end) >>> (32 - LONG_SLOT_BITS)) * LONG_SLOT_WORDS;
  const head = slots[slot] ?? 0;
  let hit = head >> 8 === length;
  for (let at = start, i = slot + 1; hit && at < end; at += 4, i++) hit = slots[i] === wordAt(view, at, end);
  if (hit) return head & 0xff;
  const count = countMerged(cache.table, view, start, end);
  slots[slot] = (length << 8) | count;
  for (let at = start, i = slot + 1; at < end; at += 4, i++) slots[i] = wordAt(view, at, end);
  return count;
}
