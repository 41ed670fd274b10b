// What a file has of any ASCII query, without its text: for each stem, name and pair of words, a hash and the number
// of lines that have it. The index has no order of words, so the text cannot be read back from it.
import { append } from '../model/multimap';
import type { Document } from '../text/document';
import { NONE, type TermCounts } from './hits';
import { type Query, termsOfPair } from './query';
import { nameKey, stemOf, STOP_WORDS, wordsOf } from './words';
import {
  isDefinedAt,
  LATIN_CLASSES,
  MAX_PAIR_GAP,
  MAX_WORD_LENGTH,
  NEWLINE,
  NON_ASCII,
  nonAsciiWordEnd,
  OTHER,
  UNDERSCORE,
  wordEnd,
} from './wordScan';

/** Each entry is a key of 26 bits above a count of 6. */
type WordIndex = Uint32Array;

const COUNT_BITS = 6;
/** Larger counts are kept to a fifth or so. */
const MAX_EXACT_COUNT = 40;
const [STEM, SIMPLE_NAME, COMPOUND_NAME, DEFINED_NAME, PAIR] = [1, 2, 3, 4, 5];

const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
const STEM_SLOTS = 1 << 17;
/** Only after one of the first words, or on a line that starts with one of the others, can a name be defined. */
const DEFINING_WORDS = hashesOf(
  'def class function func fun fn struct enum trait interface type module define const',
);
const DEFINING_STARTS = hashesOf('func public protected private static');

/** Builds indexes. Keep one for many files, since it remembers the stems of the words that it has met. */
export class WordIndexer {
  /** By slot: a word's hash, and its stem's, whose last bit marks a stop word. */
  private readonly stems = new Int32Array(2 * STEM_SLOTS);
  private readonly table = new LineCounts();
  private previousStem = 0;
  private previousEnd = -Infinity;
  private significantStem = 0;
  private significantEnd = -Infinity;

  /** `built` is the result of `build` in another thread. */
  indexOf(document: Document, built?: WordIndex): WordIndex {
    return document.summarised('words', () => built ?? this.build(document.text));
  }

  build(text: string): WordIndex {
    const { table, stems } = this;
    const { length } = text;
    let [firstName, previousName] = [0, 0];
    this.significantEnd = -Infinity;
    for (let at = 0; at < length;) {
      const code = text.charCodeAt(at);
      if (LATIN_CLASSES[code] === OTHER) {
        if (code === NEWLINE) {
          table.line++;
          firstName = 0;
          this.significantEnd = -Infinity;
        }
        at++;
        continue;
      }
      const start = at;
      let name = FNV_OFFSET;
      let words = 0;
      let isAscii = true;
      this.previousEnd = -Infinity;
      while (at < length) {
        const kind = LATIN_CLASSES[text.charCodeAt(at)];
        if (kind === OTHER) break;
        if (kind === UNDERSCORE) {
          at++;
          continue;
        }
        let end = kind === NON_ASCII ? at : wordEnd(text, at);
        if (end < length && LATIN_CLASSES[text.charCodeAt(end)] === NON_ASCII) {
          end = nonAsciiWordEnd(text, end);
          isAscii = false;
          for (const word of wordsOf(text.slice(at, end))) this.addWord(stemHash(word), at, end);
        } else {
          let word = FNV_OFFSET;
          for (let index = at; index < end; index++) {
            // Digits have this bit already.
            const lower = text.charCodeAt(index) | 32;
            word = Math.imul(word ^ lower, FNV_PRIME);
            name = Math.imul(name ^ lower, FNV_PRIME);
          }
          if (end - at > 1 && end - at <= MAX_WORD_LENGTH) {
            const slot = 2 * (word >>> 15);
            if (stems[slot] !== word) {
              stems[slot] = word;
              stems[slot + 1] = stemHash(text.slice(at, end).toLowerCase());
            }
            this.addWord(stems[slot + 1] ?? 0, at, end);
          }
        }
        words++;
        at = end;
      }
      if (at - start > 2) {
        if (!isAscii) name = hashOf(nameKey(text.slice(start, at)));
        table.add(keyOf(words > 1 ? COMPOUND_NAME : SIMPLE_NAME, name));
        const mayBeDefined = DEFINING_WORDS.has(previousName >> 2) || DEFINING_STARTS.has(firstName >> 2);
        if (mayBeDefined && isDefinedAt(text, start)) table.add(keyOf(DEFINED_NAME, name));
      }
      previousName = name;
      firstName ||= name;
    }
    return table.take();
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

/** Gives a query's counts from an index. They are close to those of its hits, but know nothing of inflections. */
export function createTermCounter(query: Query): (index: WordIndex) => TermCounts {
  // A definition of term n is ~n.
  const termsByKey = new Map<number, number[]>();
  const stemsByTerm = new Map<number, number[]>();
  for (const [stem, term] of query.words) {
    append(stemsByTerm, term, hashOf(stem) >> 1);
    append(termsByKey, keyOf(STEM, hashOf(stem) >> 1), term);
  }
  for (const [name, term] of query.names) {
    append(termsByKey, keyOf(COMPOUND_NAME, hashOf(name)), term);
    append(termsByKey, keyOf(DEFINED_NAME, hashOf(name)), ~term);
    // A plain word is counted by its stem.
    if (query.terms[term]?.kind === 'name') append(termsByKey, keyOf(SIMPLE_NAME, hashOf(name)), term);
  }
  for (const [pair, term] of query.pairs) {
    const [first = [], second = []] = termsOfPair(pair).map((word) => stemsByTerm.get(word));
    for (const one of first) for (const other of second) append(termsByKey, pairKeyOf(one, other), term);
  }
  const mayBeWanted = new Uint8Array(1 << 16);
  for (const key of termsByKey.keys()) mayBeWanted[key >>> (16 - COUNT_BITS)] = 1;

  return (index) => {
    const counts = new Map<number, number>();
    let defined: Set<number> | undefined;
    for (let at = 0; at < index.length; at++) {
      const entry = index[at] ?? 0;
      const terms = mayBeWanted[entry >>> 16] ? termsByKey.get(entry >>> COUNT_BITS) : undefined;
      if (!terms) continue;
      const stored = entry & ((1 << COUNT_BITS) - 1);
      const count =
        stored <= MAX_EXACT_COUNT ? stored : MAX_EXACT_COUNT * 2 ** ((stored - MAX_EXACT_COUNT) / 4);
      for (const term of terms) {
        if (term < 0) (defined ??= new Set()).add(~term);
        else counts.set(term, (counts.get(term) ?? 0) + count);
      }
    }
    return { counts, defined: defined ?? NONE };
  };
}

/** A hash table of how many lines have each key. */
class LineCounts {
  line = 1;
  /** By slot: the key, its count and its last line. */
  private slots = new Int32Array(3 << 12);
  private mask = (1 << 12) - 1;
  private used: number[] = [];

  add(key: number): void {
    const { slots } = this;
    const slot = this.slotOf(key);
    if (slots[slot + 1] === 0) {
      slots[slot] = key;
      slots[slot + 1] = 1;
      slots[slot + 2] = this.line;
      if (2 * this.used.push(slot) > this.mask) this.grow();
    } else if (slots[slot + 2] !== this.line) {
      slots[slot + 1] = (slots[slot + 1] ?? 0) + 1;
      slots[slot + 2] = this.line;
    }
  }

  /** Empties the table. */
  take(): WordIndex {
    const { slots, used } = this;
    const index = new Uint32Array(used.length);
    for (let at = 0; at < used.length; at++) {
      const slot = used[at] ?? 0;
      const count = slots[slot + 1] ?? 0;
      const stored =
        count <= MAX_EXACT_COUNT
          ? count
          : MAX_EXACT_COUNT + Math.round(4 * Math.log2(count / MAX_EXACT_COUNT));
      index[at] = ((slots[slot] ?? 0) << COUNT_BITS) | Math.min(stored, (1 << COUNT_BITS) - 1);
      slots[slot + 1] = 0;
    }
    this.used = [];
    // A small table stays in the processor's cache.
    this.mask = (1 << 12) - 1;
    // Sorted, since the order of first use would tell much of the text.
    return index.sort();
  }

  private slotOf(key: number): number {
    const { slots, mask } = this;
    let at = key & mask;
    while (slots[3 * at + 1] !== 0 && slots[3 * at] !== key) at = (at + 1) & mask;
    return 3 * at;
  }

  private grow(): void {
    const { slots: old, used } = this;
    this.mask = this.mask * 4 + 3;
    const slots = (this.slots = new Int32Array(3 * (this.mask + 1)));
    this.used = used.map((from) => {
      const to = this.slotOf(old[from] ?? 0);
      for (let field = 0; field < 3; field++) slots[to + field] = old[from + field] ?? 0;
      return to;
    });
  }
}

function keyOf(kind: number, hash: number): number {
  const mixed = Math.imul(hash + Math.imul(kind, 0x9e3779b9), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> COUNT_BITS;
}

function pairKeyOf(one: number, other: number): number {
  return keyOf(PAIR, Math.imul(Math.min(one, other), FNV_PRIME) ^ Math.max(one, other));
}

function stemHash(word: string): number {
  return (hashOf(stemOf(word)) & ~1) | Number(STOP_WORDS.has(word));
}

function hashOf(text: string): number {
  let hash = FNV_OFFSET;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
  return hash;
}

/** Without their last two bits, so that they are small integers to the engine. */
function hashesOf(words: string): ReadonlySet<number> {
  return new Set(words.split(' ').map((word) => hashOf(word) >> 2));
}
