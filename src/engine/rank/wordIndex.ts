// What a file has of any ASCII query, without its text: for each stem, name and pair of words, a hash and the number
// of lines that have it. The index has no order of words, so the text cannot be read back from it.
import { append } from '../model/multimap';
import type { Document } from '../text/document';
import { FNV_OFFSET, FNV_PRIME, fnv1a } from '../text/fnv';
import { encode, widthOf } from '../tokens/utf8';
import { NO_TERMS, type TermCounts } from './hits';
import { COUNT_BITS, countOf, LineCounts, type WordIndex } from './lineCounts';
import { type Query, termsOfPair } from './query';
import { nameKey, stemOf, STOP_WORDS, wordsOf } from './words';
import {
  DIGIT,
  isDefinedAt,
  LOWER,
  UPPER,
  LATIN_CLASSES,
  MAX_PAIR_GAP,
  MAX_WORD_LENGTH,
  NEWLINE,
  NON_ASCII,
  nonAsciiWordEnd,
  OTHER,
  UNDERSCORE,
} from './wordScan';

const [STEM, SIMPLE_NAME, COMPOUND_NAME, DEFINED_NAME, PAIR] = [1, 2, 3, 4, 5];

const STEM_SLOTS = 1 << 17;
/** Only after one of the first words, or on a line that starts with one of the others, can a name be defined. */
const DEFINING_WORDS = hashesOf(
  'def class function func fun fn struct enum trait interface type module define const',
);
const DEFINING_STARTS = hashesOf('func public protected private static');

/** A byte of a character outside ASCII is `NON_ASCII`, though only the text tells whether that is a Latin letter. */
const BYTE_CLASSES = LATIN_CLASSES.slice(0, 256).fill(NON_ASCII, 128).fill(OTHER, 255);
/** Further back than any gap. */
const NOWHERE = -100;
const MAX_KNOWN_WORDS = 50_000;

/** The next read of the cache may overwrite the result. */
export function storedIndexOf({ summary }: Document): WordIndex | undefined {
  return summary.peek?.('words');
}

/** Builds indexes. Keep one for many files, since it remembers the stems of the words that it has met. */
export class WordIndexer {
  /** By slot: a word's hash, and its stem's, whose last bit marks a stop word. */
  private readonly stems = new Int32Array(2 * STEM_SLOTS);
  /** The same for words with letters outside ASCII, which may each be several. */
  private readonly otherStems = new Map<string, readonly number[]>();
  private readonly table = new LineCounts();
  private previousStem = 0;
  private previousEnd = NOWHERE;
  private significantStem = 0;
  private significantEnd = NOWHERE;
  /** How far the place in the bytes is beyond that in the text. Bytes are read several times as fast as a string. */
  private shift = 0;
  /** The hashes of the last name, and of the first on its line. */
  private previousName = 0;
  private firstName = 0;

  indexOf(document: Document): WordIndex {
    return document.summarised('words', () => this.build(document.peek()));
  }

  build(text: string): WordIndex {
    const { bytes, length } = encode(text);
    this.table.clear(text.length);
    this.shift = this.previousName = this.firstName = 0;
    this.significantEnd = NOWHERE;
    this.addNames(text, bytes, length);
    return this.table.take();
  }

  /** Nothing follows its loop: V8 compiles a long loop before it has seen the exit, and would then deoptimise there. */
  private addNames(text: string, bytes: Uint8Array, length: number): void {
    for (let at = 0; at < length;) {
      const byte = bytes[at] ?? 0;
      const kind = BYTE_CLASSES[byte];
      if (kind === OTHER) {
        if (byte === NEWLINE) {
          this.table.line++;
          this.firstName = 0;
          this.significantEnd = NOWHERE;
        }
        at++;
      } else if (kind === NON_ASCII && !this.isLatin(text, at)) at = this.pastCharacter(bytes, at);
      else at = this.addName(text, bytes, at);
    }
  }

  /** Adds the name that starts at `start` and its words, which are split as `wordsOf` does. Gives its end. */
  private addName(text: string, bytes: Uint8Array, start: number): number {
    const textStart = start - this.shift;
    let at = start;
    let name = FNV_OFFSET;
    let words = 0;
    let isAscii = true;
    this.previousEnd = NOWHERE;
    for (let kind = BYTE_CLASSES[bytes[at] ?? 0]; kind !== OTHER; kind = BYTE_CLASSES[bytes[at] ?? 0]) {
      if (kind === UNDERSCORE) {
        at++;
        continue;
      }
      const wordStart = at;
      let word = FNV_OFFSET;
      if (kind !== NON_ASCII) {
        const end = kind === UPPER ? capitalsEnd(bytes, at) : 0;
        const rest = kind === DIGIT ? DIGIT : LOWER;
        for (let byte = bytes[at] ?? 0; at < end || BYTE_CLASSES[byte] === rest; byte = bytes[++at] ?? 0) {
          // Digits have this bit already.
          word = Math.imul(word ^ (byte | 32), FNV_PRIME);
          name = Math.imul(name ^ (byte | 32), FNV_PRIME);
        }
      }
      if (BYTE_CLASSES[bytes[at] ?? 0] === NON_ASCII && this.isLatin(text, at)) {
        at = this.addAccentedWord(text, bytes, wordStart, at);
        isAscii = false;
      } else if (at === wordStart) break;
      else if (at - wordStart > 1 && at - wordStart <= MAX_WORD_LENGTH)
        this.addAsciiWord(text, word, wordStart - this.shift, at - this.shift);
      words++;
    }
    const textEnd = at - this.shift;
    if (textEnd - textStart > 2) {
      if (!isAscii) name = fnv1a(nameKey(text.slice(textStart, textEnd)));
      this.table.add(keyOf(words > 1 ? COMPOUND_NAME : SIMPLE_NAME, name));
      const mayBeDefined =
        DEFINING_WORDS[this.previousName >>> 20] === 1 || DEFINING_STARTS[this.firstName >>> 20] === 1;
      if (mayBeDefined && isDefinedAt(text, textStart)) this.table.add(keyOf(DEFINED_NAME, name));
    }
    this.previousName = name;
    this.firstName ||= name;
    return at;
  }

  private addAsciiWord(text: string, word: number, start: number, end: number): void {
    const { stems } = this;
    const slot = 2 * (word >>> 15);
    if (stems[slot] !== word) {
      stems[slot] = word;
      stems[slot + 1] = stemHash(text.slice(start, end).toLowerCase());
    }
    this.addWord(stems[slot + 1] ?? 0, start, end);
  }

  /** `accent` is the place of its first letter outside ASCII. Gives its end. */
  private addAccentedWord(text: string, bytes: Uint8Array, start: number, accent: number): number {
    const [from, to] = [start - this.shift, nonAsciiWordEnd(text, accent - this.shift)];
    const word = text.slice(from, to);
    let stems = this.otherStems.get(word);
    if (!stems) {
      if (this.otherStems.size === MAX_KNOWN_WORDS) this.otherStems.clear();
      stems = wordsOf(word).map(stemHash);
      // A longer slice would keep its whole text in memory.
      if (word.length <= 12) this.otherStems.set(word, stems);
    }
    for (const stem of stems) this.addWord(stem, from, to);
    let at = accent;
    while (at - this.shift < to) at = this.pastCharacter(bytes, at);
    return at;
  }

  private isLatin(text: string, at: number): boolean {
    return LATIN_CLASSES[text.charCodeAt(at - this.shift)] === NON_ASCII;
  }

  private pastCharacter(bytes: Uint8Array, at: number): number {
    const width = widthOf(bytes[at] ?? 0);
    this.shift += width === 4 ? 2 : width - 1;
    return at + width;
  }

  /** A stop word is part of a pair only within a name, as in `beforeMount`. */
  private addWord(stem: number, start: number, end: number): void {
    const { table } = this;
    const isStopWord = (stem & 1) === 1;
    table.add(keyOf(STEM, stem >> 1));
    if (start - this.previousEnd <= 1 && ((stem | this.previousStem) & 1) === 1)
      table.add(pairKeyOf(this.previousStem >> 1, stem >> 1));
    this.previousStem = stem;
    this.previousEnd = end;
    if (isStopWord) return;
    if (start - this.significantEnd <= MAX_PAIR_GAP)
      table.add(pairKeyOf(this.significantStem >> 1, stem >> 1));
    this.significantStem = stem;
    this.significantEnd = end;
  }
}

/** The capitals of a word that starts with one: all of a run, but for the last if small letters follow it. */
function capitalsEnd(bytes: Uint8Array, start: number): number {
  let end = start + 1;
  while (BYTE_CLASSES[bytes[end] ?? 0] === UPPER) end++;
  return end - start > 1 && BYTE_CLASSES[bytes[end] ?? 0] === LOWER ? end - 1 : end;
}

/** Gives a query's counts from an index. They are close to those of its hits, but know nothing of inflections. */
export function createTermCounter(query: Query): (index: WordIndex) => TermCounts {
  // A definition of term n is ~n.
  const termsByKey = new Map<number, number[]>();
  const stemsByTerm = new Map<number, number[]>();
  for (const [stem, term] of query.words) {
    append(stemsByTerm, term, fnv1a(stem) >> 1);
    append(termsByKey, keyOf(STEM, fnv1a(stem) >> 1), term);
  }
  for (const [name, term] of query.names) {
    append(termsByKey, keyOf(COMPOUND_NAME, fnv1a(name)), term);
    append(termsByKey, keyOf(DEFINED_NAME, fnv1a(name)), ~term);
    // A plain word is counted by its stem.
    if (query.terms[term]?.kind === 'name') append(termsByKey, keyOf(SIMPLE_NAME, fnv1a(name)), term);
  }
  for (const [pair, term] of query.pairs) {
    const [first = [], second = []] = termsOfPair(pair).map((word) => stemsByTerm.get(word));
    for (const one of first) for (const other of second) append(termsByKey, pairKeyOf(one, other), term);
  }
  const mayBeWanted = new Uint8Array(1 << 16);
  for (const key of termsByKey.keys()) mayBeWanted[key >>> (16 - COUNT_BITS)] = 1;

  const totals = new Float64Array(query.terms.length);

  return (index) => {
    const counts: number[] = [];
    let defined = NO_TERMS.defined;
    for (
      let at = nextWanted(index, 0, mayBeWanted);
      at < index.length;
      at = nextWanted(index, at + 1, mayBeWanted)
    ) {
      const entry = index[at] ?? 0;
      const terms = termsByKey.get(entry >>> COUNT_BITS);
      if (!terms) continue;
      const count = countOf(entry);
      for (const term of terms) {
        if (term < 0) defined = defined.concat(~term);
        else {
          if (totals[term] === 0) counts.push(term, 0);
          totals[term] = (totals[term] ?? 0) + count;
        }
      }
    }
    for (let at = 0; at < counts.length; at += 2) {
      const term = counts[at] ?? 0;
      counts[at + 1] = totals[term] ?? 0;
      totals[term] = 0;
    }
    // A copy drops the room that an array keeps for growth, which adds up over many files.
    return counts.length + defined.length > 0 ? { counts: counts.slice(), defined } : NO_TERMS;
  };
}

function nextWanted(index: WordIndex, from: number, mayBeWanted: Uint8Array): number {
  let at = from;
  while (at < index.length && mayBeWanted[(index[at] ?? 0) >>> 16] === 0) at++;
  return at;
}

function keyOf(kind: number, hash: number): number {
  const mixed = Math.imul(hash + Math.imul(kind, 0x9e3779b9), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> COUNT_BITS;
}

function pairKeyOf(one: number, other: number): number {
  return keyOf(PAIR, Math.imul(Math.min(one, other), FNV_PRIME) ^ Math.max(one, other));
}

function stemHash(word: string): number {
  return (fnv1a(stemOf(word)) & ~1) | Number(STOP_WORDS.has(word));
}

/** A filter by the first 12 bits of a hash. */
function hashesOf(words: string): Uint8Array {
  const filter = new Uint8Array(1 << 12);
  for (const word of words.split(' ')) filter[fnv1a(word) >>> 20] = 1;
  return filter;
}
