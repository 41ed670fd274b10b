import { NO_RANK, rankOf, type VocabularyTable } from './table';

/** The tokens that a piece is split into so far: a linked list, indexed by each part's first byte. */
interface Parts {
  readonly next: Int32Array;
  readonly previous: Int32Array;
  /** A tournament tree: a part's leaf is the rank of that part joined to the next; a node is its lower child. */
  readonly ranks: Int32Array;
}

const SCRATCH_BYTES = 1 << 12;
/** Reused to avoid an allocation for each piece. It carries nothing from one call to the next. */
const scratch = allocate(SCRATCH_BYTES);

/**
 * Counts the tokens of one piece: a word or symbol run, which no token crosses. Byte-pair encoding starts from
 * single bytes and keeps joining the two neighbours that make the token of lowest rank, leftmost first. The
 * tournament tree makes that O(n log n), which matters for giant pieces.
 */
export function countMerged(table: VocabularyTable, view: DataView, start: number, end: number): number {
  if (rankOf(table, view, start, end) !== NO_RANK) return 1;
  const length = end - start;
  const leaves = 1 << (32 - Math.clz32(length - 1));
  const { next, previous, ranks } = leaves <= SCRATCH_BYTES ? scratch : allocate(leaves);

  for (let part = 0; part < length; part++) {
    next[part] = part + 1;
    previous[part] = part - 1;
    ranks[leaves + part] = table.pairRanks[view.getUint16(start + part, true)] ?? NO_RANK;
  }
  for (let part = length - 1; part < leaves; part++) ranks[leaves + part] = NO_RANK;
  for (let node = leaves - 1; node > 0; node--) {
    ranks[node] = Math.min(ranks[2 * node] ?? 0, ranks[2 * node + 1] ?? 0);
  }

  let count = length;
  for (; ranks[1] !== NO_RANK; count--) {
    const part = lowestLeaf(ranks, leaves) - leaves;
    const absorbed = next[part] ?? 0;
    const after = next[absorbed] ?? 0;
    const before = previous[part] ?? 0;
    next[part] = after;
    setLeaf(ranks, leaves + absorbed, NO_RANK);
    if (before >= 0) setLeaf(ranks, leaves + before, rankOf(table, view, start + before, start + after));
    if (after < length) {
      previous[after] = part;
      setLeaf(ranks, leaves + part, rankOf(table, view, start + part, start + (next[after] ?? 0)));
    } else {
      setLeaf(ranks, leaves + part, NO_RANK);
    }
  }
  return count;
}

function lowestLeaf(ranks: Int32Array, leaves: number): number {
  const lowest = ranks[1];
  let node = 1;
  while (node < leaves) node = 2 * node + Number(ranks[2 * node] !== lowest);
  return node;
}

function setLeaf(ranks: Int32Array, leaf: number, rank: number): void {
  let lowest = rank;
  for (let node = leaf; node > 0 && ranks[node] !== lowest; node >>= 1) {
    ranks[node] = lowest;
    lowest = Math.min(lowest, ranks[node ^ 1] ?? 0);
  }
}

function allocate(leaves: number): Parts {
  return {
    next: new Int32Array(leaves),
    previous: new Int32Array(leaves),
    ranks: new Int32Array(2 * leaves),
  };
}
