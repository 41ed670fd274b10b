import { memoize } from '../model/memoize';
import { sum } from '../model/numbers';
import type { Counter } from '../model/tokenizer';
import type { CacheSlot } from '../text/document';
import type { Item } from '../text/item';
import type { Section } from '../text/sections/section';
import { type Piece, piecesOf } from './pieces';
import { maxOf } from './signals';
import { spanScorer, type WeightedQuery } from './termIndex';
import { nameKey, stemOf, wordsOf } from './words';

/** How a definition or a heading matches a task. */
interface OwnerFeatures {
  /** BM25 of all its lines. */
  readonly text: number;
  /** The worth of the task's words in its name, and the share of the name that they are. */
  readonly inName: number;
  readonly shareOfName: number;
  /** The task has its very name. */
  readonly isNamed: boolean;
}

/** How a piece matches a task. The numbers are by BM25. */
export interface PieceFeatures {
  readonly piece: Piece;
  readonly text: number;
  /** Of whole identifiers only. */
  readonly names: number;
  /** With the lines around it; `near` as a share of the file's best. */
  readonly near: number;
  readonly far: number;
  readonly owner?: OwnerFeatures;
  /** Of what encloses the owner, such as a method's class. */
  readonly inOuterName: number;
  readonly isOuterNamed: boolean;
  /** The reason to show for keeping it, once that was worded: a refit needs thousands of these. */
  why?: string;
}

const [BESIDE_LINES, NEAR_LINES, FAR_LINES] = [3, 12, 60];

const PIECES: CacheSlot<Piece[]> = { size: 1 };

export function pieceFeatures(file: Item, search: WeightedQuery, counter: Counter): PieceFeatures[] {
  const { query, termWeights, nameWeights } = search;
  const { document } = file;
  const lines = document.lines(counter);
  const pieces = document.cached(PIECES, counter.encoding, () => piecesOf(document.sections, lines));
  const score = spanScorer(search.hitsOf(file), termWeights);
  const scoreNames = spanScorer(search.hitsOf(file), nameWeights);
  const ownerFeatures = memoize((section: Section): OwnerFeatures => {
    const { start, end, name = '' } = section;
    const stems = [...new Set(wordsOf(name).map(stemOf))];
    const terms = stems.flatMap((stem) => query.words.get(stem) ?? []);
    return {
      text: score(start, end, 0.6 + lines.tokens(start, end) / 800),
      inName: sum(terms.map((term) => termWeights[term] ?? 0)),
      shareOfName: terms.length / (stems.length || 1),
      isNamed: query.names.has(nameKey(name)),
    };
  });

  const near = pieces.map(({ start, end }) => score(start - NEAR_LINES, end + NEAR_LINES, 1));
  const bestNear = maxOf(near) || 1;
  return pieces.map((piece, at) => {
    const { start, end } = piece;
    const [owner, ...outer] = piece.owners.map(ownerFeatures);
    return {
      piece,
      text: score(start, end, 0.6),
      names: scoreNames(start - BESIDE_LINES, end + BESIDE_LINES, 0.6),
      near: (near[at] ?? 0) / bestNear,
      far: score(start - FAR_LINES, end + FAR_LINES, 2),
      owner,
      inOuterName: maxOf(outer.map(({ inName }) => inName)),
      isOuterNamed: outer.some(({ isNamed }) => isNamed),
    };
  });
}
