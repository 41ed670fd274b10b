import type { Checkpoint } from '../model/checkpoint';
import { ListCache } from '../model/listCache';
import { memoize, once } from '../model/memoize';
import { maxOf } from '../model/numbers';
import type { Document } from '../text/document';
import type { Item } from '../text/item';
import { createHitFinder, type Hits, type TermCounts, termCountsOf } from './hits';
import type { Query, Term } from './query';
import type { Field } from './taskLines';
import { stemOf } from './words';
import { createTermCounter, storedIndexOf, WordIndexer } from './wordIndex';

/** A query, and how much each of its terms tells in these files. */
export interface WeightedQuery {
  readonly query: Query;
  readonly hitsOf: (file: Item) => Hits;
  /** It remembers the words that it has met. */
  readonly stemOf: (word: string) => string;
  /** By term: its weight in the task times its rarity. Each but `all` is zero for the terms of other parts. */
  readonly weights: Readonly<Record<Part, Float64Array>>;
  /** By term: its weight in the task alone. */
  readonly taskWeights: Float64Array;
  /** By term, how many files define it. */
  readonly definers: Int32Array;
}

/** The sets of terms that are scored apart. */
const PARTS = {
  all: () => true,
  title: ({ fields }) => fields.includes('title'),
  prose: ({ fields }) => fields.includes('prose'),
  code: ({ fields }) => fields.includes('code'),
  trace: ({ fields }) => fields.includes('trace'),
  names: ({ kind }) => kind === 'name',
  pairs: ({ kind }) => kind === 'pair',
} satisfies Record<string, (term: Term) => boolean>;

export type Part = keyof typeof PARTS;

export function byPart<T>(compute: (part: Part) => T): Record<Part, T> {
  return {
    all: compute('all'),
    title: compute('title'),
    prose: compute('prose'),
    code: compute('code'),
    trace: compute('trace'),
    names: compute('names'),
    pairs: compute('pairs'),
  };
}

const FIELD_WEIGHTS: Record<Field, number> = {
  title: 1,
  prose: 0.45,
  code: 0.3,
  trace: 0.25,
  template: 0.08,
};

function taskWeight({ weight, fields }: Term): number {
  const repeats = (2 * fields.length) / (fields.length + 1);
  return weight * repeats * maxOf(fields.map((field) => FIELD_WEIGHTS[field]));
}

/** In characters. Up to here, a task that may not be English is worth reading every file for its words' other forms. */
const MAX_INFLECTED_LENGTH = 8_000_000;

export function suitsWordIndex({ isAscii, isEnglish }: Query, files: readonly Item[]): boolean {
  let left = MAX_INFLECTED_LENGTH;
  return isAscii && (isEnglish || files.some(({ document }) => (left -= document.length) < 0));
}

/** Where one query's terms occur. Given a new list of files, it searches only those that are new in it. */
export class TermIndex {
  private readonly findHits: (text: string) => Hits;
  private readonly hits = new WeakMap<Document, Hits>();
  private readonly counts: ListCache<Item, TermCounts>;
  private lastSearch?: WeightedQuery;

  constructor(
    readonly query: Query,
    readonly usesWordIndex = false,
  ) {
    this.findHits = createHitFinder(query);
    const [count, indexer] = [once(() => createTermCounter(query)), once(() => new WordIndexer())];
    this.counts = new ListCache(({ document }) =>
      usesWordIndex
        ? count()(storedIndexOf(document) ?? indexer().indexOf(document))
        : termCountsOf(this.findHits(document.peek())),
    );
  }

  /**
   * `search` is the same object while no term's worth changes, which is so after most edits. `counts` are by file, and
   * enough to rank files by. They need no text where a file's word index will do.
   */
  async search(
    files: readonly Item[],
    checkpoint: Checkpoint,
  ): Promise<{ search: WeightedQuery; counts: readonly TermCounts[] }> {
    const counts = await this.counts.mapInSteps(files, checkpoint);
    return { search: this.weigh(counts), counts };
  }

  private weigh(files: readonly TermCounts[]): WeightedQuery {
    const { query, lastSearch, hitsOf } = this;
    const frequencies = new Int32Array(query.terms.length);
    const definers = new Int32Array(query.terms.length);
    for (const { counts, defined } of files) {
      tally(frequencies, counts, 2);
      tally(definers, defined, 1);
    }
    const taskWeights = Float64Array.from(query.terms, taskWeight);
    const all = taskWeights.map((weight, term) => {
      const count = frequencies[term] ?? 0;
      return count === 0 ? 0 : weight * Math.log(1 + (files.length - count + 0.5) / (count + 0.5));
    });
    const isSame = (weight: number, term: number): boolean =>
      weight === all[term] && lastSearch?.definers[term] === definers[term];
    if (lastSearch?.weights.all.every(isSame)) return lastSearch;
    const weights = byPart((part) =>
      Float64Array.from(query.terms, (term, at) => (PARTS[part](term) ? (all[at] ?? 0) : 0)),
    );
    return (this.lastSearch = { query, weights, taskWeights, definers, hitsOf, stemOf: memoize(stemOf) });
  }

  private readonly hitsOf = ({ document }: Item): Hits => {
    let hits = this.hits.get(document);
    if (!hits) this.hits.set(document, (hits = this.findHits(document.text)));
    return hits;
  };
}

/** Counts every `step`th entry of `terms`. */
function tally(totals: Int32Array, terms: readonly number[], step: number): void {
  for (let at = 0; at < terms.length; at += step) {
    const term = terms[at] ?? 0;
    totals[term] = (totals[term] ?? 0) + 1;
  }
}

/** BM25: a term's worth is half earned at `saturation` lines that have it. */
export function bm25({ counts }: TermCounts, termWeights: Float64Array, saturation: number): number {
  let score = 0;
  for (let at = 0; at < counts.length; at += 2) {
    const count = counts[at + 1] ?? 0;
    score += ((termWeights[counts[at] ?? 0] ?? 0) * count) / (count + saturation);
  }
  return score;
}

/** Scores runs of one file's lines by BM25. */
export function spanScorer(
  { lines, terms }: Hits,
  defaultWeights: Float64Array,
): (start: number, end: number, saturation: number, termWeights?: Float64Array) => number {
  const counts = new Uint32Array(defaultWeights.length);
  return (start, end, saturation, termWeights = defaultWeights) => {
    const from = lowerBound(lines, start);
    const to = lowerBound(lines, end);
    let score = 0;
    for (let at = from; at < to; at++) {
      const term = terms[at] ?? 0;
      counts[term] = (counts[term] ?? 0) + 1;
    }
    for (let at = from; at < to; at++) {
      const term = terms[at] ?? 0;
      const count = counts[term] ?? 0;
      score += ((termWeights[term] ?? 0) * count) / (count + saturation);
      counts[term] = 0;
    }
    return score;
  };
}

/** The index of the first of the ordered `lines` that is `line` or later. */
export function lowerBound(lines: readonly number[], line: number): number {
  let low = 0;
  let high = lines.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((lines[middle] ?? 0) >= line) high = middle;
    else low = middle + 1;
  }
  return low;
}
