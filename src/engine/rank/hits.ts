import { inflectionsOf } from './inflections';
import { pairKey, type Query } from './query';
import { nameKey, stemOf, wordsOf } from './words';

/** Where a text has the terms of a query. A term counts once a line. */
export interface Hits {
  /** In order, with the term found there at the same index of `terms`. */
  readonly lines: readonly number[];
  readonly terms: readonly number[];
  /** How many lines have each term. */
  readonly counts: ReadonlyMap<number, number>;
  /** The names that stand after a word such as `def` or `class`. */
  readonly defined: ReadonlySet<number>;
}

const OTHER = 0;
const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const UNDERSCORE = 4;
const NON_ASCII = 5;
const CHARACTER_CLASSES = new Uint8Array(0x10000)
  .fill(NON_ASCII, 128)
  .fill(LOWER, 97, 123)
  .fill(UPPER, 65, 91)
  .fill(DIGIT, 48, 58)
  .fill(UNDERSCORE, 95, 96);
/** For a task in ASCII, which can match no letters but Latin ones and their accents. */
const LATIN_CLASSES = CHARACTER_CLASSES.slice()
  .fill(OTHER, 128)
  .fill(NON_ASCII, 0xc0, 0x370)
  .fill(NON_ASCII, 0x1e00, 0x1f00);
const NONE: ReadonlySet<number> = new Set();
const NEWLINE = 10;
const SPACE = 32;
const MAX_WORD_LENGTH = 80;
/** Two words are a pair with at most this many characters between them, which lets " the " through. */
const MAX_PAIR_GAP = 5;
const DEFINITION_KEYWORD =
  /^(?:[\s#]*(?:[a-z()]+ ){0,3}(?:def|class|function\*?|func?|fn|struct|enum|trait|interface|type|module|define)|(?:export )?const|func \(.*\)|\s*(?:public|protected|private|static) .*[\w>\]]) $/;

/** Only the query's terms are looked for, in one pass, which is several times faster than indexing every word. */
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
    // Copies drop the room that arrays keep for growth, which adds up over many files.
    return { lines: lines.slice(), terms: terms.slice(), counts, defined: defined.size > 0 ? defined : NONE };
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
    if (text.charCodeAt(start - 1) !== SPACE) return;
    const before = text.slice(Math.max(0, start - 60), start);
    if (DEFINITION_KEYWORD.test(before.slice(before.lastIndexOf('\n') + 1))) this.defined.add(term);
  }

  private add(term: number): void {
    if (this.terms.includes(term, this.firstOfLine)) return;
    this.lines.push(this.line);
    this.terms.push(term);
    this.counts.set(term, (this.counts.get(term) ?? 0) + 1);
  }
}

/** Splits ASCII as `wordsOf` does. */
function wordEnd(text: string, start: number): number {
  const kind = CHARACTER_CLASSES[text.charCodeAt(start)] ?? OTHER;
  const end = runEnd(text, start + 1, kind);
  if (kind !== UPPER || end === text.length || CHARACTER_CLASSES[text.charCodeAt(end)] !== LOWER) return end;
  return end - start > 1 ? end - 1 : runEnd(text, end, LOWER);
}

function runEnd(text: string, start: number, kind: number): number {
  let end = start;
  while (end < text.length && CHARACTER_CLASSES[text.charCodeAt(end)] === kind) end++;
  return end;
}

function nonAsciiWordEnd(text: string, start: number): number {
  let end = start;
  for (let before = -1; end > before;) {
    before = end;
    end = runEnd(text, runEnd(text, runEnd(text, end, NON_ASCII), UPPER), LOWER);
  }
  return end;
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
