import { ListCache } from '../model/listCache';
import type { Counter } from '../model/tokenizer';
import type { Item } from '../text/item';
import { type CorpusStats, corpusStats, type PathStems, pathStemsOf } from './corpusStats';
import { FileFactsCache } from './fileFacts';
import { type FileFeatures, fileFeatures, fileSignals, textScore } from './fileFeatures';
import { NO_TERMS, type TermCounts } from './hits';
import { mentionsOf } from './mentions';
import { bestFirst, bestOf, type Columns, divide, scoresOf, type Signals, writeSignal } from './model';
import type { PathTerms } from './paths';
import type { Query } from './query';
import type { WeightedQuery } from './termIndex';
import WEIGHTS from './weights.json';

/** Files are given by their index in the list. */
export interface FileRanking {
  readonly stats: CorpusStats;
  /** Those that have some of the task's terms, or that it names, best first. */
  readonly order: readonly number[];
  /** -Infinity for the others. */
  readonly scores: Float64Array;
  readonly bestTests: readonly number[];
  readonly featuresOf: (file: number) => FileFeatures;
  /** The signals of these files; zeros for one that does not match. */
  readonly columnsOf: (files: readonly number[]) => Columns;
}

/** The tests whose names are compared with each file's. */
const MAX_BEST_TESTS = 5;
/** Features are large, so only this many exist at a time. */
const BATCH_FILES = 256;

/**
 * Scores files. Keep one from task to task. It keeps their signals for the last search, so that after an edit only the
 * edited files' are computed.
 */
export class FileRanker {
  private readonly facts: FileFactsCache;
  private pathStems?: { readonly query: Query; readonly stems: ListCache<PathTerms, PathStems> };
  private known?: {
    readonly search: WeightedQuery;
    /** All else that the signals depend on. */
    readonly conditions: string;
    /** Those whose rows are up to date. */
    readonly files: (Item | undefined)[];
    /** Raw values. */
    readonly columns: Columns;
    readonly matches: Uint8Array;
  };

  constructor(readonly counter: Counter) {
    this.facts = new FileFactsCache(counter);
  }

  /** `counts` are by file. */
  rank(files: readonly Item[], counts: readonly TermCounts[], search: WeightedQuery): FileRanking {
    const { query } = search;
    const facts = this.facts.of(files);
    const { paths, tokens } = facts;
    if (this.pathStems?.query !== query)
      this.pathStems = { query, stems: new ListCache((path) => pathStemsOf(path, query)) };
    const stems = this.pathStems.stems.map(paths);
    const stats = corpusStats(facts, stems, query);
    const termsOf = (at: number): TermCounts => counts[at] ?? NO_TERMS;
    const featuresOf = (at: number): FileFeatures =>
      fileFeatures(
        files[at] as Item,
        paths[at] as PathTerms,
        tokens[at] ?? 0,
        stems[at],
        termsOf(at),
        search,
        stats,
      );
    const isMatch = (at: number): boolean =>
      termsOf(at).counts.length > 0 ||
      stems[at] !== undefined ||
      mentionsOf(files[at]?.path ?? '', query.mentions).length > 0;

    const bestTests: { readonly at: number; readonly score: number }[] = [];
    files.forEach(({ role }, at) => {
      if (role !== 'test') return;
      const score = textScore(tokens[at] ?? 0, termsOf(at), search, stats);
      if (score <= (bestTests[MAX_BEST_TESTS - 1]?.score ?? -1) || !isMatch(at)) return;
      if (featuresOf(at).inMainLanguage === 0) return;
      bestTests.push({ at, score });
      bestTests.sort((a, b) => b.score - a.score).splice(MAX_BEST_TESTS);
    });
    const signals = fileSignals(bestTests.map(({ at }) => paths[at] as PathTerms));

    const conditions = JSON.stringify([stats, files.length, bestTests.map(({ at }) => files[at]?.path)]);
    const { columns, matches } = this.signalsOf(files, search, conditions, signals, (at) =>
      isMatch(at) ? featuresOf(at) : undefined,
    );
    const divisors = new Map(
      Array.from(columns, ([name, column]) => [name, signals[name]?.isRelative ? bestOf(column) : 1]),
    );
    const scores = scoresOf(columns, WEIGHTS.files, query.kind, divisors);
    let matching = 0;
    for (let at = 0; at < scores.length; at++) {
      if (matches[at]) matching++;
      else scores[at] = -Infinity;
    }
    // Computed anew, since another call may have rewritten the kept columns by then.
    const columnsOf = (wanted: readonly number[]): Columns => {
      const rows = [...wanted.keys()].filter((row) => scores[wanted[row] ?? 0] !== -Infinity);
      const features = rows.map((row) => featuresOf(wanted[row] ?? 0));
      return new Map(
        Object.entries(signals).map(([name, signal]) => {
          const column = new Float32Array(wanted.length);
          writeSignal(signal, features, column, rows);
          divide(column, divisors.get(name) ?? 1);
          return [name, column];
        }),
      );
    };
    const order = bestFirst(scores);
    order.length = matching;
    return { stats, order, scores, bestTests: bestTests.map(({ at }) => at), featuresOf, columnsOf };
  }

  private signalsOf(
    files: readonly Item[],
    search: WeightedQuery,
    conditions: string,
    signals: Signals<FileFeatures>,
    matchingFeaturesOf: (at: number) => FileFeatures | undefined,
  ): NonNullable<FileRanker['known']> {
    if (this.known?.search !== search || this.known.conditions !== conditions) {
      const isSameSize = this.known?.matches.length === files.length;
      const columns =
        (isSameSize && this.known?.columns) ||
        new Map(Object.keys(signals).map((name) => [name, new Float32Array(files.length)]));
      for (const column of columns.values()) column.fill(0);
      this.known = {
        search,
        conditions,
        files: new Array<Item>(files.length),
        columns,
        matches: new Uint8Array(files.length),
      };
    }
    const { known } = this;
    // If this throws, no row is taken for done.
    this.known = undefined;
    const { files: before, columns, matches } = known;
    for (let at = 0; at < files.length;) {
      const [features, rows]: [FileFeatures[], number[]] = [[], []];
      for (; at < files.length && rows.length < BATCH_FILES; at++) {
        if (files[at] === before[at]) continue;
        before[at] = files[at];
        const own = matchingFeaturesOf(at);
        const hadMatched = matches[at] === 1;
        matches[at] = own ? 1 : 0;
        if (own) {
          features.push(own);
          rows.push(at);
        } else if (hadMatched) for (const column of columns.values()) column[at] = 0;
      }
      for (const [name, column] of columns)
        writeSignal(signals[name] as Signals<FileFeatures>[string], features, column, rows);
    }
    return (this.known = known);
  }
}
