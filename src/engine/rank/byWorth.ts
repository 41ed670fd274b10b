// A piece costs more than its tokens: its marker, the header of its definition and its file's wrapper. Those are
// paid once, so a piece beside what is already kept is cheaper, and the pack has fewer and longer excerpts.
import type { Span } from '../model/ranges';
import type { Piece } from './pieces';

export interface Candidate extends Span {
  readonly file: unknown;
  /** The definition that it is a part of, unless it is all of it. */
  readonly partOf: unknown;
  readonly tokens: number;
  readonly chance: number;
}

const [MARKER_TOKENS, HEADER_TOKENS, WRAPPER_TOKENS] = [9, 25, 35];
/** Pieces this close have no marker between them. */
const MAX_GAP_LINES = 2;

/** The candidates' indexes with what each adds to the pack, the best chance for each added token first. */
export function byWorth(candidates: readonly Candidate[]): { index: number; price: number }[] {
  const prices = candidates.map(
    ({ tokens, partOf }) => tokens + MARKER_TOKENS + WRAPPER_TOKENS + (partOf ? HEADER_TOKENS : 0),
  );
  const left = [...candidates.keys()];
  const order: { index: number; price: number }[] = [];
  const paid = new Set<unknown>();
  while (left.length > 0) {
    let [best, bestWorth] = [0, -1];
    left.forEach((index, at) => {
      const worth = (candidates[index]?.chance ?? 0) / Math.max(MARKER_TOKENS, prices[index] ?? 0);
      if (worth > bestWorth) [best, bestWorth] = [at, worth];
    });
    const [index = 0] = left.splice(best, 1);
    const taken = candidates[index] as Candidate;
    order.push({ index, price: prices[index] ?? 0 });
    const opensFile = !paid.has(taken.file);
    const opensDefinition = taken.partOf !== undefined && !paid.has(taken.partOf);
    paid.add(taken.file).add(taken.partOf);
    for (const other of left) {
      const { file, partOf, start, end } = candidates[other] as Candidate;
      if (file !== taken.file) continue;
      const isBeside = start - taken.end <= MAX_GAP_LINES && taken.start - end <= MAX_GAP_LINES;
      prices[other] =
        (prices[other] ?? 0) -
        (opensFile ? WRAPPER_TOKENS : 0) -
        (opensDefinition && partOf === taken.partOf ? HEADER_TOKENS : 0) -
        (isBeside ? MARKER_TOKENS : 0);
    }
  }
  return order;
}

export function candidateOf({
  start,
  end,
  tokens,
  owners: [owner],
}: Piece): Omit<Candidate, 'file' | 'chance'> {
  return {
    start,
    end,
    tokens,
    partOf: owner && (owner.start < start || end < owner.end) ? owner : undefined,
  };
}
