import { diffArrays } from 'diff';

/** Lines that were replaced, by 0-based index; the ends are exclusive. */
export interface Change {
  readonly oldStart: number;
  readonly oldEnd: number;
  readonly newStart: number;
  readonly newEnd: number;
}

type Pair = readonly [oldIndex: number, newIndex: number];

/** Myers' search takes time with the square of this. Beyond it, the lines are divided first. */
const MAX_EDITS = 600;
/** The most lines in a row that are taken together to tell places apart. */
const MAX_WINDOW = 64;

/** What turns the old lines into the new, in order. No two changes touch. */
export function lineChanges(oldLines: readonly string[], newLines: readonly string[]): Change[] {
  const changes: Change[] = [];
  let [oldStart, newStart] = [0, 0];
  const keep = (oldEnd: number, newEnd: number): void => {
    if (oldEnd > oldStart || newEnd > newStart) changes.push({ oldStart, oldEnd, newStart, newEnd });
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  };

  function compare({ oldStart: at, oldEnd, newStart: to, newEnd }: Change): void {
    while (at < oldEnd && to < newEnd && oldLines[at] === newLines[to]) keep(at++, to++);
    let tail = 0;
    while (
      at + tail < oldEnd &&
      to + tail < newEnd &&
      oldLines[oldEnd - 1 - tail] === newLines[newEnd - 1 - tail]
    )
      tail++;
    const [left, right] = [oldLines.slice(at, oldEnd - tail), newLines.slice(to, newEnd - tail)];
    const common = commonLines(left, right);
    if (common) for (const [first, second] of common) keep(at + first, to + second);
    else {
      let from: Pair = [0, 0];
      for (const cut of [...cutsOf(left, right), [left.length, right.length] as const]) {
        compare({ oldStart: at + from[0], oldEnd: at + cut[0], newStart: to + from[1], newEnd: to + cut[1] });
        from = cut;
      }
    }
    for (; tail > 0; tail--) keep(oldEnd - tail, newEnd - tail);
  }

  compare({ oldStart: 0, oldEnd: oldLines.length, newStart: 0, newEnd: newLines.length });
  keep(oldLines.length, newLines.length);
  return changes;
}

/** For each old line, its index among the new ones, or -1 if it is gone. */
export function newIndexes(changes: readonly Change[], oldCount: number): number[] {
  const indexes: number[] = [];
  let shift = 0;
  for (const { oldStart, oldEnd, newEnd } of changes) {
    while (indexes.length < oldStart) indexes.push(indexes.length + shift);
    while (indexes.length < oldEnd) indexes.push(-1);
    shift = newEnd - oldEnd;
  }
  while (indexes.length < oldCount) indexes.push(indexes.length + shift);
  return indexes;
}

/** Undefined if too much differs. Lines that one side lacks are set aside first, which makes a rewrite cheap. */
function commonLines(oldLines: readonly string[], newLines: readonly string[]): Pair[] | undefined {
  const alsoIn = (lines: readonly string[], others: ReadonlySet<string>): number[] =>
    lines.flatMap((line, index) => (others.has(line) ? index : []));
  const [left, right] = [alsoIn(oldLines, new Set(newLines)), alsoIn(newLines, new Set(oldLines))];
  if (left.length === 0) return [];
  const comparator = (a: number, b: number): boolean => oldLines[a] === newLines[b];
  const parts = diffArrays(left, right, { comparator, maxEditLength: MAX_EDITS });
  if (!parts) return undefined;
  const pairs: Pair[] = [];
  let [at, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let step = 0; !added && !removed && step < count; step++)
      pairs.push([left[at + step] ?? 0, right[to + step] ?? 0]);
    if (!added) at += count;
    if (!removed) to += count;
  }
  return pairs;
}

/**
 * Where to divide a comparison. As in patience diff, at the longest ordered run of lines that each side has once.
 * Where those are few, as in a table of repeated values, windows of several lines stand in for them. Failing that,
 * in the middle.
 */
function cutsOf(oldLines: readonly string[], newLines: readonly string[]): Pair[] {
  const ids = new Map<string, number>();
  const idOf = (line: string): number => ids.get(line) ?? ids.set(line, ids.size).size - 1;
  let [left, right] = [oldLines.map(idOf), newLines.map(idOf)];
  const enough = Math.min(left.length, right.length) / 4;
  let best: Pair[] = [];
  for (let width = 1; width <= MAX_WINDOW && best.length < enough; width *= 2) {
    // Hashes can collide.
    const cuts = longestUniqueRun(left, right).filter(([at, to]) => oldLines[at] === newLines[to]);
    if (cuts.length > best.length) best = cuts;
    [left, right] = [doubled(left, width), doubled(right, width)];
  }
  return best.length > 0 ? best : [[oldLines.length >>> 1, newLines.length >>> 1]];
}

/** From the hashes of all windows of `width` lines, those of the windows that are twice as wide. */
function doubled(hashes: readonly number[], width: number): number[] {
  return hashes.slice(width).map((second, index) => {
    const first = Math.imul((hashes[index] ?? 0) + width, 0x9e3779b1);
    return (Math.imul(first ^ (first >>> 15), 0x85ebca6b) + second) | 0;
  });
}

function longestUniqueRun(oldKeys: readonly number[], newKeys: readonly number[]): Pair[] {
  const [inOld, inNew] = [uniqueIndexes(oldKeys), uniqueIndexes(newKeys)];
  interface Run {
    readonly last: Pair;
    readonly rest?: Run;
  }
  // By length, the run that ends earliest among the new lines.
  const runs: Run[] = [];
  for (const [key, at] of inOld) {
    const to = inNew.get(key) ?? -1;
    if (at < 0 || to < 0) continue;
    let [low, high] = [0, runs.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((runs[middle]?.last[1] ?? 0) < to) low = middle + 1;
      else high = middle;
    }
    runs[low] = { last: [at, to], rest: runs[low - 1] };
  }
  const cuts: Pair[] = [];
  for (let run = runs.at(-1); run; run = run.rest) cuts.push(run.last);
  return cuts.reverse();
}

/** Each key's index, or -1 if it occurs twice. */
function uniqueIndexes(keys: readonly number[]): Map<number, number> {
  const indexes = new Map<number, number>();
  keys.forEach((key, index) => indexes.set(key, indexes.has(key) ? -1 : index));
  return indexes;
}
