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
  const worthOf = (index: number): number =>
    (candidates[index]?.chance ?? 0) / Math.max(MARKER_TOKENS, prices[index] ?? 0);
  const worths = Float64Array.from(candidates, (_, index) => worthOf(index));
  const leftByFile = new Map<unknown, Set<number>>();
  candidates.forEach(({ file }, index) =>
    leftByFile.set(file, (leftByFile.get(file) ?? new Set<number>()).add(index)),
  );
  const paid = new Set<unknown>();
  return candidates.map(() => {
    const index = indexOfMax(worths);
    const taken = candidates[index] as Candidate;
    const forWrapper = paid.has(taken.file) ? 0 : WRAPPER_TOKENS;
    const forHeader = taken.partOf === undefined || paid.has(taken.partOf) ? 0 : HEADER_TOKENS;
    paid.add(taken.file).add(taken.partOf);
    worths[index] = -1;
    leftByFile.get(taken.file)?.delete(index);
    leftByFile.get(taken.file)?.forEach((other) => {
      const { partOf, start, end } = candidates[other] as Candidate;
      const isBeside = start - taken.end <= MAX_GAP_LINES && taken.start - end <= MAX_GAP_LINES;
      const saved = forWrapper + (partOf === taken.partOf ? forHeader : 0) + (isBeside ? MARKER_TOKENS : 0);
      if (saved === 0) return;
      prices[other] = (prices[other] ?? 0) - saved;
      worths[other] = worthOf(other);
    });
    return { index, price: prices[index] ?? 0 };
  });
}

function indexOfMax(values: Float64Array): number {
  let best = 0;
  for (let at = 1; at < values.length; at++) if ((values[at] ?? 0) > (values[best] ?? 0)) best = at;
  return best;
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
