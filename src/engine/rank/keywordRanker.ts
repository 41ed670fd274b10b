import { ListCache } from '../model/listCache';
import type { Counter } from '../model/tokenizer';
import type { Item } from '../text/item';
import { byWorth, candidateOf } from './byWorth';
import { type CorpusStats, corpusStats, type FileProfile, fileProfile } from './corpusStats';
import { definersOf } from './definers';
import { explainPiece } from './explainPiece';
import { withFairShares } from './fairShares';
import { Feedback } from './feedback';
import {
  bestTests,
  type FileFeatures,
  fileFeatures,
  fileSignals,
  matchingFileFeatures,
} from './fileFeatures';
import { mentionsOf } from './mentions';
import { bestFirst, type Columns, columnsOf, type Model, scoresOf } from './model';
import type { Passage, RankOptions } from './passage';
import { type PieceFeatures, pieceFeatures } from './pieceFeatures';
import { PIECE_SIGNALS } from './pieceSignals';
import { askedRoles, parseQuery, type Query } from './query';
import { suitsWordIndex, TermIndex, type WeightedQuery } from './termIndex';
import WEIGHTS from './weights.json';

/** One model's candidates, with their signals and scores. */
export interface Stage<T> {
  readonly candidates: readonly T[];
  readonly columns: Columns;
  readonly scores: Float64Array;
}

/** Files are ranked, then the pieces of the best files, and last the best pieces again in the light of each other. */
export interface Stages {
  readonly search: WeightedQuery;
  readonly corpus: CorpusStats;
  readonly files: Stage<FileFeatures>;
  readonly pieces: Stage<PieceFeatures>;
  readonly shortlist: Stage<PieceFeatures>;
  readonly feedback: Feedback;
}

/** So many files are cut into pieces if they score within this much of the best; more, to fill the room. */
const MAX_CLOSE_FILES = 40;
const MAX_SCORE_GAP = 7;
/** Beside those: the best tests, for the names that they use, and files that define what the best pieces use. */
const MAX_TESTS = 3;
const MAX_DEFINERS = 6;
const MAX_ASKED_FILES = 6;
const SHORTLIST_LENGTH = 700;
/** A definition joins the shortlist if the pieces that use it have this chance. */
const MIN_CALLER_CHANCE = 0.02;
const MAX_CALLED_PIECES = 150;
/** More is ranked than is wanted, since some passages will not fit and others are kept anyway. */
const OVERFETCH_FACTOR = 2;

/** Ranks files and their passages by the words of one task. After an edit it searches only the edited files. */
export class KeywordRanker {
  readonly query: Query;
  private index?: TermIndex;
  private readonly profiles: ListCache<Item, FileProfile>;
  private readonly mentioned: ListCache<Item, boolean>;
  /** Features hold while the search and the corpus statistics do. */
  private known?: {
    readonly search: WeightedQuery;
    readonly corpus: CorpusStats;
    readonly files: ListCache<Item, FileFeatures | undefined>;
    /** The features of the pieces of the last call's best files. */
    pieces: ReadonlyMap<Item, PieceFeatures[]>;
  };

  constructor(
    readonly task: string,
    readonly counter: Counter,
  ) {
    const query = (this.query = parseQuery(task));
    this.profiles = new ListCache((file) => fileProfile(file, query, counter));
    this.mentioned = new ListCache((file) => !file.kind && mentionsOf(file.path, query.mentions).length > 0);
  }

  /** The passages that matter to the task, best first; none if it matches nothing. */
  async rank(files: readonly Item[], options: RankOptions): Promise<Passage[]> {
    if (this.query.terms.length + this.query.mentions.length === 0) return [];
    const { search, corpus, pieces, shortlist, feedback } = await this.stages(files, options);
    const byScore = [...new Set([...inOrderOfWorth(shortlist), ...ranked(pieces)])];
    const passages: Passage[] = [];
    let left = options.wantedTokens * OVERFETCH_FACTOR;
    for (const features of withFairShares(
      { ranked: byScore, search, corpus, feedback },
      options.wantedTokens,
    )) {
      const { file, piece } = features;
      const passage = {
        file,
        start: piece.start,
        end: piece.end,
        why: explainPiece(features, search, feedback),
      };
      if (options.isExcluded?.(passage)) continue;
      passages.push(passage);
      if ((left -= piece.tokens) < 0) break;
    }
    return passages;
  }

  /** The files whose path the task has. */
  mentionedFiles(files: readonly Item[]): Item[] {
    return this.mentioned.filter(files);
  }

  async stages(items: readonly Item[], { wantedTokens, checkpoint }: RankOptions): Promise<Stages> {
    const { counter } = this;
    const usesWordIndex = suitsWordIndex(this.query, items);
    if (this.index?.usesWordIndex !== usesWordIndex) this.index = new TermIndex(this.query, usesWordIndex);
    const search = await this.index.search(items, checkpoint);
    const known = this.featuresFor(items, search);
    const matching = known.files.map(items).filter((features) => features !== undefined);
    const signals = fileSignals(matching);
    const files = this.stage(matching, columnsOf(matching, signals), WEIGHTS.files);

    const order = bestFirst(files.scores);
    const rankedFiles = order.map((at) => matching[at] as FileFeatures);

    const pool = new Map<Item, PieceFeatures[]>();
    const rankPieces = async (more: readonly FileFeatures[]): Promise<Stage<PieceFeatures>> => {
      for (const features of more) {
        await checkpoint();
        const { file } = features;
        pool.set(file, pool.get(file) ?? known.pieces.get(file) ?? pieceFeatures(features, search, counter));
      }
      const all = [...pool.values()].flat();
      return this.stage(
        all,
        new Map([...columnsOf(all, PIECE_SIGNALS), ...fileColumns(files, pool)]),
        WEIGHTS.pieces,
      );
    };
    const first = await rankPieces([
      ...bestFiles(files, order, wantedTokens),
      ...bestTests(matching).slice(0, MAX_TESTS),
      ...askedFiles(rankedFiles, this.query),
    ]);
    const feedback = new Feedback(chancesOf(first));

    const definers = [...definersOf(feedback.used, sourcesOf(rankedFiles, items))].filter(
      ([file, chance]) => chance >= MIN_CALLER_CHANCE && !pool.has(file),
    );
    const added = definers
      .slice(0, MAX_DEFINERS)
      .map(([file]) => fileFeatures(file, search, known.corpus, counter));
    const pieces = added.length > 0 ? await rankPieces(added) : first;
    known.pieces = pool;

    const pieceOrder = bestFirst(pieces.scores);
    const isCalled = (at: number): boolean =>
      (feedback.used.get(pieces.candidates[at]?.owner?.name ?? '') ?? 0) >= MIN_CALLER_CHANCE;
    const rows = [
      ...pieceOrder.slice(0, SHORTLIST_LENGTH),
      ...pieceOrder.slice(SHORTLIST_LENGTH).filter(isCalled).slice(0, MAX_CALLED_PIECES),
    ];
    const best = rows.flatMap((at) => pieces.candidates[at] ?? []);
    const own = [...pieces.columns].map(
      ([name, column]) => [name, Float32Array.from(rows, (at) => column[at] ?? 0)] as const,
    );
    const columns = new Map([...own, ...columnsOf(best, feedback.signals(pieces.candidates, best))]);
    return {
      search,
      corpus: known.corpus,
      files,
      pieces,
      shortlist: this.stage(best, columns, WEIGHTS.shortlist),
      feedback,
    };
  }

  private stage<T>(candidates: readonly T[], columns: Columns, model: Model): Stage<T> {
    return { candidates, columns, scores: scoresOf(columns, model, this.query.kind) };
  }

  private featuresFor(items: readonly Item[], search: WeightedQuery): NonNullable<KeywordRanker['known']> {
    const corpus = corpusStats(this.profiles.map(items), this.query);
    if (this.known?.search === search && JSON.stringify(this.known.corpus) === JSON.stringify(corpus))
      return this.known;
    const files = new ListCache((file: Item) => matchingFileFeatures(file, search, corpus, this.counter));
    const pieces = this.known?.search === search ? this.known.pieces : new Map();
    return (this.known = { search, corpus, files, pieces });
  }
}

function ranked<T>({ candidates, scores }: Stage<T>): T[] {
  return bestFirst(scores).map((at) => candidates[at] as T);
}

/** Those that match come first. Lazy, since only the first of a large selection are wanted. */
function* sourcesOf(matching: readonly FileFeatures[], all: readonly Item[]): Generator<Item> {
  const sources = matching.map(({ file }) => file).filter(({ role }) => role === 'source');
  yield* sources;
  const given = new Set(sources);
  yield* all.filter((file) => file.role === 'source' && !given.has(file));
}

function inOrderOfWorth(stage: Stage<PieceFeatures>): PieceFeatures[] {
  const chances = [...chancesOf(stage)];
  const order = byWorth(
    chances.map(([{ file, piece }, chance]) => ({ ...candidateOf(piece), file, chance })),
  );
  return order.flatMap(({ index }) => chances[index]?.[0] ?? []);
}

/** The pages that the task names, and the best files of each kind that it asks for. */
function askedFiles(ranked: readonly FileFeatures[], query: Query): FileFeatures[] {
  const named = ranked.filter(({ isAskedFor, mentions }) => isAskedFor && mentions.length > 0);
  const ofRoles = askedRoles(query).map((roles) => ranked.filter(({ file }) => roles.includes(file.role)));
  return [named.sort((a, b) => a.file.depth - b.file.depth), ...ofRoles].flatMap((some) =>
    some.slice(0, MAX_ASKED_FILES),
  );
}

function bestFiles(
  { candidates, scores }: Stage<FileFeatures>,
  order: readonly number[],
  wantedTokens: number,
): FileFeatures[] {
  const best = scores[order[0] ?? 0] ?? 0;
  let left = wantedTokens * OVERFETCH_FACTOR;
  const wanted = order.filter((at, place) => {
    const isWanted = (place < MAX_CLOSE_FILES && best - (scores[at] ?? 0) < MAX_SCORE_GAP) || left > 0;
    left -= Math.min(candidates[at]?.tokens ?? 0, wantedTokens / 4);
    return isWanted;
  });
  return wanted.flatMap((at) => candidates[at] ?? []);
}

/** For each piece of the pool, the signals of its file and how far that file's score is below the best. */
function fileColumns(
  { candidates, columns, scores }: Stage<FileFeatures>,
  pool: ReadonlyMap<Item, readonly unknown[]>,
): Columns {
  const rows = new Map<Item, number>();
  candidates.forEach(({ file }, at) => pool.has(file) && rows.set(file, at));
  const best = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  const length = [...pool.values()].reduce((total, pieces) => total + pieces.length, 0);
  const spread = (valueAt: (row: number) => number): Float32Array => {
    const column = new Float32Array(length);
    let at = 0;
    for (const [file, pieces] of pool) column.fill(valueAt(rows.get(file) ?? -1), at, (at += pieces.length));
    return column;
  };
  return new Map([
    ...[...columns].map(([name, column]) => [name, spread((row) => column[row] ?? 0)] as const),
    ['fileGap', spread((row) => fileGap(best, scores[row]))],
  ]);
}

/** A file that matches nothing has no score. */
export function fileGap(best: number, score = -Infinity): number {
  return Math.min(2 * MAX_SCORE_GAP, best - score);
}

/** A score is of one token, so a piece's chance grows with its size. */
function chancesOf({ candidates, scores }: Stage<PieceFeatures>): Map<PieceFeatures, number> {
  const best = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  const odds = scores.map((score, at) => Math.exp(score - best) * priceOf(candidates[at]?.piece.tokens ?? 0));
  const total = odds.reduce((a, b) => a + b, 0);
  return new Map(bestFirst(odds).map((at) => [candidates[at] as PieceFeatures, (odds[at] ?? 0) / total]));
}

/** About what a piece takes of the budget, with its marker and its header. */
export function priceOf(tokens: number): number {
  return tokens + 15;
}
