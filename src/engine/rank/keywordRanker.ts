import { ListCache } from '../model/listCache';
import { joinLists } from '../model/multimap';
import { sum } from '../model/numbers';
import type { Counter } from '../model/tokenizer';
import { definedNames } from '../text/definitions';
import type { Item } from '../text/item';
import { byWorth, candidateOf } from './byWorth';
import { definersOf } from './definers';
import { explainPiece } from './explainPiece';
import { withFairShares } from './fairShares';
import { Feedback } from './feedback';
import { FileRanker, type FileRanking } from './fileRanker';
import { mentionsOf } from './mentions';
import { asShares, bestFirst, type Columns, columnsOf, type Model, rawColumnsOf, scoresOf } from './model';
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
  readonly files: FileRanking;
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
  private readonly mentioned: ListCache<Item, boolean>;
  /** Kept here and not by the documents, so that the names go with the task. */
  private readonly defined = new WeakMap<Item, readonly string[]>();
  /** The features of the pieces of the last call's best files, which hold while the search does. */
  private known?: { readonly search: WeightedQuery; readonly pieces: ReadonlyMap<Item, PieceFeatures[]> };

  constructor(
    readonly task: string,
    readonly counter: Counter,
    private readonly fileRanker = new FileRanker(counter),
  ) {
    const query = (this.query = parseQuery(task));
    this.mentioned = new ListCache((file) => !file.kind && mentionsOf(file.path, query.mentions).length > 0);
  }

  /** The passages that matter to the task, best first; none if it matches nothing. */
  async rank(files: readonly Item[], options: RankOptions): Promise<Passage[]> {
    if (this.query.terms.length + this.query.mentions.length === 0) return [];
    const {
      search,
      files: { stats: corpus },
      pieces,
      shortlist,
      feedback,
    } = await this.stages(files, options);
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
    const { search, counts } = await this.index.search(items, checkpoint);
    const files = this.fileRanker.rank(items, counts, search);
    const known = this.known?.search === search ? this.known.pieces : undefined;

    /** By a file's index. */
    const pool = new Map<number, PieceFeatures[]>();
    let raw: Columns | undefined;
    const rankPieces = async (more: readonly number[]): Promise<Stage<PieceFeatures>> => {
      for (const at of more) {
        await checkpoint();
        pool.set(
          at,
          pool.get(at) ??
            known?.get(items[at] as Item) ??
            pieceFeatures(files.featuresOf(at), search, counter),
        );
      }
      const all = joinLists([...pool.values()]);
      raw = rawColumnsOf(all, PIECE_SIGNALS, raw);
      return this.stage(
        all,
        new Map([...asShares(raw, PIECE_SIGNALS), ...fileColumns(files, pool)]),
        WEIGHTS.pieces,
      );
    };
    const first = await rankPieces([
      ...bestFiles(files, (at) => items[at]?.document.tokens(counter) ?? 0, wantedTokens),
      ...files.bestTests.slice(0, MAX_TESTS),
      ...askedFiles(files, items, this.query),
    ]);
    const feedback = new Feedback(chancesOf(first));

    const pooled = new Set(Array.from(pool.keys(), (at) => items[at]));
    const definers = [...definersOf(feedback.used, sourcesOf(files, items), this.definedIn)].filter(
      ([file, chance]) => chance >= MIN_CALLER_CHANCE && !pooled.has(file),
    );
    const added = definers.slice(0, MAX_DEFINERS).map(([file]) => items.indexOf(file));
    const pieces = added.length > 0 ? await rankPieces(added) : first;
    this.known = { search, pieces: new Map(Array.from(pool, ([at, own]) => [items[at] as Item, own])) };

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
      files,
      pieces,
      shortlist: this.stage(best, columns, WEIGHTS.shortlist),
      feedback,
    };
  }

  private readonly definedIn = (file: Item): readonly string[] => {
    let names = this.defined.get(file);
    if (!names) this.defined.set(file, (names = definedNames(file.document)));
    return names;
  };

  private stage<T>(candidates: readonly T[], columns: Columns, model: Model): Stage<T> {
    return { candidates, columns, scores: scoresOf(columns, model, this.query.kind) };
  }
}

function ranked<T>({ candidates, scores }: Stage<T>): T[] {
  return bestFirst(scores).map((at) => candidates[at] as T);
}

/** Those that match come first. Lazy, since only the first of a large selection are wanted. */
function* sourcesOf({ order, scores }: FileRanking, items: readonly Item[]): Generator<Item> {
  for (const at of order) if (items[at]?.role === 'source') yield items[at];
  yield* items.filter(({ role }, at) => role === 'source' && scores[at] === -Infinity);
}

function inOrderOfWorth(stage: Stage<PieceFeatures>): PieceFeatures[] {
  const chances = [...chancesOf(stage)];
  const order = byWorth(
    chances.map(([{ file, piece }, chance]) => ({ ...candidateOf(piece), file, chance })),
  );
  return order.flatMap(({ index }) => chances[index]?.[0] ?? []);
}

/** The pages that the task names, and the best files of each kind that it asks for. */
function askedFiles({ order, featuresOf }: FileRanking, items: readonly Item[], query: Query): number[] {
  const fileAt = (at: number): Item => items[at] as Item;
  const named = (query.mentions.length > 0 ? order : [])
    .filter((at) => mentionsOf(fileAt(at).path, query.mentions).length > 0 && featuresOf(at).isAskedFor)
    .sort((a, b) => fileAt(a).depth - fileAt(b).depth);
  const ofRoles = askedRoles(query).map((roles) => order.filter((at) => roles.includes(fileAt(at).role)));
  return [named, ...ofRoles].flatMap((some) => some.slice(0, MAX_ASKED_FILES));
}

function bestFiles(
  { order, scores }: FileRanking,
  tokensOf: (at: number) => number,
  wantedTokens: number,
): number[] {
  const best = scores[order[0] ?? 0] ?? 0;
  let left = wantedTokens * OVERFETCH_FACTOR;
  const end = order.findIndex((at, place) => {
    const isWanted = (place < MAX_CLOSE_FILES && best - (scores[at] ?? 0) < MAX_SCORE_GAP) || left > 0;
    left -= Math.min(tokensOf(at), wantedTokens / 4);
    return !isWanted;
  });
  return order.slice(0, end < 0 ? undefined : end);
}

/** For each piece of the pool, the signals of its file and how far that file's score is below the best. */
function fileColumns(
  { order, scores, columnsOf }: FileRanking,
  pool: ReadonlyMap<number, readonly unknown[]>,
): Columns {
  const files = [...pool.keys()];
  const sizes = Array.from(pool.values(), ({ length }) => length);
  const best = scores[order[0] ?? 0] ?? 0;
  const length = sum(sizes);
  const spread = (values: ArrayLike<number>): Float32Array => {
    const column = new Float32Array(length);
    let at = 0;
    sizes.forEach((size, row) => column.fill(values[row] ?? 0, at, (at += size)));
    return column;
  };
  return new Map([
    ...Array.from(columnsOf(files), ([name, column]) => [name, spread(column)] as const),
    ['fileGap', spread(files.map((at) => fileGap(best, scores[at])))],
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
