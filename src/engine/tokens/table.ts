// The binary form of a vocabulary: a header, then the arrays of `VocabularyTable` in order, little-endian. Loading
// only creates views on the bytes, and parses nothing.
import type { Encoding } from '../model/tokenizer';
import { buildTraits, CODE_POINTS, type UnicodeData } from './characters';
import { hashBytes, mix, wordAt } from './utf8';

export interface VocabularyTable {
  readonly header: Int32Array;
  /** An open-addressed hash table of tokens. A slot is 0, or the hash's tag above the rank plus one. */
  readonly slots: Int32Array;
  /** The rank of each pair of bytes, indexed by the pair as a little-endian number, or `NO_RANK`. */
  readonly pairRanks: Int32Array;
  /** Where each rank's bytes start in `tokens`, and where the last one's end. */
  readonly offsets: Int32Array;
  /** The character classes of each code point, as bits. */
  readonly traits: Uint8Array;
  readonly tokens: DataView;
}

/** Above every rank, so it never wins a search for the lowest. */
export const NO_RANK = (1 << 18) - 1;
const MAX_TOKEN_BYTES = 128;

const SLOT_BITS = 19;
const SLOTS = 1 << SLOT_BITS;
const PAIRS = 1 << 16;

const VERSION = 1;
const MAGIC = 0x42564643; // "CFVB"
const ENCODING_IDS: Record<Encoding, number> = { o200k_base: 1, cl100k_base: 2 };
const HEADER = { magic: 0, version: 1, checksum: 2, encoding: 3, tokenCount: 4 };
const HEADER_WORDS = Object.keys(HEADER).length;

/** The rank of the token with these bytes, or `NO_RANK`. */
export function rankOf(table: VocabularyTable, view: DataView, start: number, end: number): number {
  if (end - start > MAX_TOKEN_BYTES) return NO_RANK;
  const hash = hashBytes(view, start, end);
  const tag = tagOf(hash);
  for (let slot = firstSlotOf(hash); ; slot = (slot + 1) & (SLOTS - 1)) {
    const entry = table.slots[slot] ?? 0;
    if (entry === 0) return NO_RANK;
    const rank = (entry & NO_RANK) - 1;
    if ((entry & ~NO_RANK) === tag && isToken(table, rank, view, start, end)) return rank;
  }
}

/** Opens a stored table. It is verified first, since a damaged one would miscount silently. */
export function readTable(encoding: Encoding, stored: Uint8Array): VocabularyTable {
  // Int32Array views need an aligned start.
  const bytes = stored.byteOffset % 4 === 0 ? stored : new Uint8Array(stored);
  const words = wordsOf(bytes);
  if (words[HEADER.magic] !== MAGIC) throw new Error('it is not a vocabulary table');
  if (words[HEADER.version] !== VERSION) throw new Error(`its format is not version ${VERSION}`);
  if (words[HEADER.checksum] !== checksumOf(bytes)) throw new Error('its checksum is wrong');
  if (words[HEADER.encoding] !== ENCODING_IDS[encoding]) throw new Error('it holds another encoding');
  return viewTable(bytes, words[HEADER.tokenCount] ?? 0);
}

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

/** Serialises `tokens`, which are in order of rank, and the `traits` of every code point. */
function writeTable(encoding: Encoding, tokens: readonly string[], traits: Uint8Array): Uint8Array {
  if (tokens.length >= NO_RANK || tokens.some((token) => token.length > MAX_TOKEN_BYTES)) {
    throw new Error(`${encoding} has more tokens, or longer ones, than the table format holds.`);
  }
  const tokenBytes = tokens.reduce((sum, token) => sum + token.length, 0);
  // One spare word lets the last token be read by words.
  const bytes = new Uint8Array(tokensOffset(tokens.length) + 4 * Math.ceil(tokenBytes / 4) + 4);
  const table = viewTable(bytes, tokens.length);
  table.traits.set(traits);
  table.pairRanks.fill(NO_RANK);
  tokens.forEach((token, rank) => addToken(table, token, rank));
  table.header[HEADER.magic] = MAGIC;
  table.header[HEADER.version] = VERSION;
  table.header[HEADER.encoding] = ENCODING_IDS[encoding];
  table.header[HEADER.tokenCount] = tokens.length;
  table.header[HEADER.checksum] = checksumOf(bytes);
  return bytes;
}

/** Each character of `token` stands for one byte. */
function addToken(table: VocabularyTable, token: string, rank: number): void {
  const start = table.offsets[rank] ?? 0;
  const end = start + token.length;
  table.offsets[rank + 1] = end;
  for (let i = 0; i < token.length; i++) table.tokens.setUint8(start + i, token.charCodeAt(i));
  if (token.length === 2) table.pairRanks[table.tokens.getUint16(start, true)] = rank;
  const hash = hashBytes(table.tokens, start, end);
  let slot = firstSlotOf(hash);
  while (table.slots[slot] !== 0) slot = (slot + 1) & (SLOTS - 1);
  table.slots[slot] = tagOf(hash) | (rank + 1);
}

function isToken(table: VocabularyTable, rank: number, view: DataView, start: number, end: number): boolean {
  const tokenStart = table.offsets[rank] ?? 0;
  const tokenEnd = table.offsets[rank + 1] ?? 0;
  if (tokenEnd - tokenStart !== end - start) return false;
  for (let i = 0; i < end - start; i += 4) {
    if (wordAt(view, start + i, end) !== wordAt(table.tokens, tokenStart + i, tokenEnd)) return false;
  }
  return true;
}

function firstSlotOf(hash: number): number {
  return hash >>> (32 - SLOT_BITS);
}

/** The bits of the hash that `firstSlotOf` leaves unused. They reject most other tokens without reading them. */
function tagOf(hash: number): number {
  return hash << SLOT_BITS;
}

function viewTable(bytes: Uint8Array, tokenCount: number): VocabularyTable {
  const words = wordsOf(bytes);
  const pairsStart = HEADER_WORDS + SLOTS;
  const offsetsStart = pairsStart + PAIRS;
  const tokensStart = tokensOffset(tokenCount);
  return {
    header: words.subarray(0, HEADER_WORDS),
    slots: words.subarray(HEADER_WORDS, pairsStart),
    pairRanks: words.subarray(pairsStart, offsetsStart),
    offsets: words.subarray(offsetsStart, offsetsStart + tokenCount + 1),
    traits: bytes.subarray(tokensStart - CODE_POINTS, tokensStart),
    tokens: new DataView(bytes.buffer, bytes.byteOffset + tokensStart, bytes.length - tokensStart),
  };
}

function tokensOffset(tokenCount: number): number {
  return 4 * (HEADER_WORDS + SLOTS + PAIRS + tokenCount + 1) + CODE_POINTS;
}

function wordsOf(bytes: Uint8Array): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
}

function checksumOf(bytes: Uint8Array): number {
  const words = wordsOf(bytes);
  let checksum = bytes.length;
  for (let i = HEADER.checksum + 1; i < words.length; i++) checksum = mix(checksum, words[i] ?? 0);
  return checksum;
}
