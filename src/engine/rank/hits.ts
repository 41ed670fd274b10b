import { inflectionsOf } from './inflections';
import { pairKey, type Query } from './query';
import { nameKey, stemOf, wordsOf } from './words';
import {
  CHARACTER_CLASSES,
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

/** How much of a query a text has. A term counts once a line. */
export interface TermCounts {
  /** In turn a term, and how many lines have it. A `Map` for each of 50,000 files takes too long and too much memory. */
  readonly counts: readonly number[];
  /** The names that stand after a word such as `def` or `class`. */
  readonly defined: readonly number[];
}

/** Where it has them. */
export interface Hits {
  /** In order, with the term found there at the same index of `terms`. */
  readonly lines: readonly number[];
  readonly terms: readonly number[];
  /** How many lines have each term. */
  readonly counts: ReadonlyMap<number, number>;
  readonly defined: ReadonlySet<number>;
}

export const NO_TERMS: TermCounts = { counts: [], defined: [] };

export function termCountsOf({ counts, defined }: Hits): TermCounts {
  return counts.size > 0 ? { counts: [...counts].flat(), defined: [...defined] } : NO_TERMS;
}

/** Only the query's terms are looked for, in one pass. */
export function createHitFinder(query: Query): (text: string) => Hits {
  const classes = query.isAscii ? LATIN_CLASSES : CHARACTER_CLASSES;
  const inflections = inflectionsOf(
    query.isEnglish,
    new Map([...query.words.values()].map((term) => [term, query.terms[term]?.text ?? ''])),
  );
  const wordPrefixes = prefixFilter([...query.words.keys(), ...inflections.starts]);
  const nameShapes = new Uint8Array(1 << 15);
  for (const name of query.names.keys()) nameShapes[shapeKey(name, 0, name.length, name.length)] = 1;
  const termsByWord = new Map<string, number>();
  const termOf = (word: string): number => {
    let term = termsByWord.get(word);
    if (term === undefined) {
      const lower = word.toLowerCase();
      termsByWord.set(word, (term = query.words.get(stemOf(lower)) ?? inflections.termOf(lower) ?? -1));
    }
    return term;
  };

  return (text) => {
    const found = new HitCollector(query);
    const { length } = text;
    for (let at = 0; at < length;) {
      const code = text.charCodeAt(at);
      if (classes[code] === OTHER) {
        if (code === NEWLINE) found.nextLine();
        at++;
        continue;
      }
      const start = at;
      let first = -1;
      let last = 0;
      let letters = 0;
      while (at < length) {
        const kind = classes[text.charCodeAt(at)];
        if (kind === OTHER) break;
        if (kind === UNDERSCORE) {
          at++;
          continue;
        }
        let end = kind === NON_ASCII ? at : wordEnd(text, at);
        if (end < length && classes[text.charCodeAt(end)] === NON_ASCII) {
          end = nonAsciiWordEnd(text, end);
          for (const word of wordsOf(text.slice(at, end))) found.addWord(termOf(word), at, end);
        } else if (end - at <= MAX_WORD_LENGTH && wordPrefixes[prefixKey(text, at, end)]) {
          found.addWord(termOf(text.slice(at, end)), at, end);
        }
        if (first < 0) first = at;
        letters += end - at;
        at = last = end;
      }
      if (first >= 0 && nameShapes[shapeKey(text, first, last, letters)]) {
        const term = query.names.get(nameKey(text.slice(start, at)));
        if (term !== undefined) found.addName(term, text, start);
      }
    }
    const { lines, terms, counts, defined } = found;
    return { lines, terms, counts, defined };
  };
}

class HitCollector {
  readonly lines: number[] = [];
  readonly terms: number[] = [];
  readonly counts = new Map<number, number>();
  readonly defined = new Set<number>();
  private line = 0;
  private firstOfLine = 0;
  private lastWord = -1;
  private lastWordEnd = 0;

  constructor(private readonly query: Query) {}

  nextLine(): void {
    this.line++;
    this.firstOfLine = this.terms.length;
    this.lastWord = -1;
  }

  addWord(term: number, start: number, end: number): void {
    if (term < 0) return;
    this.add(term);
    if (this.lastWord >= 0 && start - this.lastWordEnd <= MAX_PAIR_GAP) {
      const pair = this.query.pairs.get(pairKey(this.lastWord, term));
      if (pair !== undefined) this.add(pair);
    }
    this.lastWord = term;
    this.lastWordEnd = end;
  }

  addName(term: number, text: string, start: number): void {
    this.add(term);
    if (isDefinedAt(text, start)) this.defined.add(term);
  }

  private add(term: number): void {
    if (this.terms.includes(term, this.firstOfLine)) return;
    this.lines.push(this.line);
    this.terms.push(term);
    this.counts.set(term, (this.counts.get(term) ?? 0) + 1);
  }
}

/** Most words are ruled out by how they start, without a string being made of them. */
function prefixFilter(keys: Iterable<string>): Uint8Array {
  const starts = new Uint8Array(1 << 15);
  for (const key of keys) starts[prefixKey(key, 0, key.length)] = 1;
  return starts;
}

/** The first three characters, whatever their case. */
function prefixKey(text: string, start: number, end: number): number {
  const second = end - start > 1 ? text.charCodeAt(start + 1) & 31 : 0;
  const third = end - start > 2 ? text.charCodeAt(start + 2) & 31 : 0;
  return ((text.charCodeAt(start) & 31) << 10) | (second << 5) | third;
}

/** A name's first and last letter, and its length without underscores. */
function shapeKey(text: string, start: number, end: number, letters: number): number {
  return ((letters & 31) << 10) | ((text.charCodeAt(start) & 31) << 5) | (text.charCodeAt(end - 1) & 31);
}
