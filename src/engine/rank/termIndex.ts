import type { Checkpoint } from '../model/checkpoint';
import { Document } from '../text/document';
import type { Item } from '../text/item';
import { createHitFinder, type Hits } from './hits';
import type { Query } from './query';

/** A query, and how much each of its terms tells in these files. */
export interface WeightedQuery {
  readonly query: Query;
  readonly hitsOf: (file: Item) => Hits;
  /** By term: its weight in the task times its rarity. */
  readonly termWeights: Float64Array;
  /** The same, but zero for all except whole identifiers. */
  readonly nameWeights: Float64Array;
}

/** Where one query's terms occur. Given a new list of files, it searches only those that are new in it. */
export class TermIndex {
  private readonly findHits: (text: string) => Hits;
  private readonly hits = new WeakMap<Document, Hits>();
  private files: readonly Item[] = [];
  /** By term, how many of `files` have it. */
  private readonly frequencies: Int32Array;
  private lastSearch?: WeightedQuery;

  constructor(readonly query: Query) {
    this.findHits = createHitFinder(query);
    this.frequencies = new Int32Array(query.terms.length);
  }

  /** The same object while no term's worth changes, which is so after most edits. */
  async search(files: readonly Item[], checkpoint: Checkpoint): Promise<WeightedQuery> {
    for (const [at, file] of files.entries()) {
      if (file === this.files[at] || this.hits.has(file.document)) continue;
      await checkpoint();
      this.hitsOf(file);
    }
    // Nothing is awaited from here on, so another search cannot come between.
    for (let at = 0; at < Math.max(files.length, this.files.length); at++) {
      if (files[at] === this.files[at]) continue;
      this.tally(this.files[at], -1);
      this.tally(files[at], 1);
    }
    this.files = files.slice();

    const { query, lastSearch, hitsOf } = this;
    const termWeights = Float64Array.from(query.terms, ({ weight }, term) => {
      const count = this.frequencies[term] ?? 0;
      return weight * Math.log(1 + (files.length - count + 0.5) / (count + 0.5));
    });
    if (lastSearch?.termWeights.every((value, term) => value === termWeights[term])) return lastSearch;
    const nameWeights = termWeights.map((value, term) => (query.terms[term]?.kind === 'name' ? value : 0));
    return (this.lastSearch = { query, termWeights, nameWeights, hitsOf });
  }

  private readonly hitsOf = ({ document }: Item): Hits => {
    let hits = this.hits.get(document);
    if (!hits) this.hits.set(document, (hits = this.findHits(document.text)));
    return hits;
  };

  private tally(file: Item | undefined, change: number): void {
    if (!file) return;
    for (const term of this.hitsOf(file).counts.keys())
      this.frequencies[term] = (this.frequencies[term] ?? 0) + change;
  }
}

/** BM25: a term's worth is half earned at `saturation` lines that have it. */
export function bm25(
  counts: ReadonlyMap<number, number>,
  termWeights: Float64Array,
  saturation: number,
): number {
  let score = 0;
  for (const [term, count] of counts) score += ((termWeights[term] ?? 0) * count) / (count + saturation);
  return score;
}

/** Scores runs of one file's lines by BM25. */
export function spanScorer(
  { lines, terms }: Hits,
  termWeights: Float64Array,
): (start: number, end: number, saturation: number) => number {
  const counts = new Uint32Array(termWeights.length);
  return (start, end, saturation) => {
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
