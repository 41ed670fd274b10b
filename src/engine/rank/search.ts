import { incremental, type Last } from '../model/incremental';
import { memoize } from '../model/memoize';
import type { TextItem } from '../text/item';
import { type Hits, hitsFinder } from './hits';
import type { RankOptions } from './passage';
import type { Query } from './query';

/** A query, and how much each of its terms tells in these files. */
export interface Search {
  readonly query: Query;
  readonly hitsOf: (file: TextItem) => Hits;
  /** By term: its weight in the task times its rarity. */
  readonly worth: Float64Array;
  /** The same, but zero for all except whole identifiers. */
  readonly nameWorth: Float64Array;
}

const latest = new WeakMap<Query, Search>();

export async function searchFor(
  query: Query,
  files: readonly TextItem[],
  { pause }: RankOptions,
): Promise<Search> {
  const inSource = hitsFinder(query);
  const holders = await holdersCounter(query)(files, pause);
  const worth = Float64Array.from(query.terms, ({ weight }, term) => {
    const count = holders[term] ?? 0;
    return weight * Math.log(1 + (files.length - count + 0.5) / (count + 0.5));
  });
  // Most edits change no term's worth, and what is cached by the search then holds.
  const known = latest.get(query);
  if (known?.worth.every((value, term) => value === worth[term])) return known;
  const nameWorth = worth.map((value, term) => (query.terms[term]?.kind === 'name' ? value : 0));
  const search: Search = { query, worth, nameWorth, hitsOf: ({ source }) => inSource(source) };
  latest.set(query, search);
  return search;
}

/** By term, how many of the files have it. */
const holdersCounter = memoize((query: Query) => {
  const inSource = hitsFinder(query);
  return incremental(
    async (files, last: Last<TextItem, Promise<Int32Array>> | undefined, pause: RankOptions['pause']) => {
      const earlier = await last?.result.catch(() => undefined);
      const holders = earlier?.slice() ?? new Int32Array(query.terms.length);
      const tally = ({ source }: TextItem, change: number): void => {
        for (const term of inSource(source).counts.keys()) holders[term] = (holders[term] ?? 0) + change;
      };
      for (const [at, file] of files.entries()) {
        const before = earlier && last?.items[at];
        if (before === file) continue;
        await pause();
        if (before) tally(before, -1);
        tally(file, 1);
      }
      return holders;
    },
  );
});

/** BM25: a term's worth is half earned at `halfAt` lines that have it. */
export function bm25(counts: ReadonlyMap<number, number>, worth: Float64Array, halfAt: number): number {
  let score = 0;
  for (const [term, count] of counts) score += ((worth[term] ?? 0) * count) / (count + halfAt);
  return score;
}

/** Scores runs of one file's lines by BM25. */
export function spanScorer(
  { lines, terms }: Hits,
  worth: Float64Array,
): (start: number, end: number, halfAt: number) => number {
  const counts = new Uint32Array(worth.length);
  return (start, end, halfAt) => {
    const from = firstFrom(lines, start);
    const to = firstFrom(lines, end);
    let score = 0;
    for (let at = from; at < to; at++) {
      const term = terms[at] ?? 0;
      counts[term] = (counts[term] ?? 0) + 1;
    }
    for (let at = from; at < to; at++) {
      const term = terms[at] ?? 0;
      const count = counts[term] ?? 0;
      score += ((worth[term] ?? 0) * count) / (count + halfAt);
      counts[term] = 0;
    }
    return score;
  };
}

/** The index of the first of the ordered `lines` that is `line` or later. */
export function firstFrom(lines: readonly number[], line: number): number {
  let low = 0;
  let high = lines.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((lines[middle] ?? 0) >= line) high = middle;
    else low = middle + 1;
  }
  return low;
}
