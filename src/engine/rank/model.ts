import type { Query } from './query';

/** One thing that tells whether a file or a piece is needed. */
export interface Signal<T> {
  readonly value: (candidate: T) => number | boolean | undefined;
  /** Taken as a share of the best candidate's value, so that its weight holds for any task and repository. */
  readonly isRelative: boolean;
}

export type Signals<T> = Readonly<Record<string, Signal<T>>>;

export function absolute<T>(value: Signal<T>['value']): Signal<T> {
  return { value, isRelative: false };
}

export function relative<T>(value: (candidate: T) => number): Signal<T> {
  return { value, isRelative: true };
}

/** The signals' values: one column for each signal, with one entry for each candidate. */
export type Columns = ReadonlyMap<string, Float32Array>;

/**
 * A linear model, and beside it one layer of rectified units, which may be empty. A signal has a weight for each
 * kind of task, and one for each unit. `npm run fit:ranker` writes these.
 */
export interface Model {
  readonly signals: Readonly<
    Record<string, Readonly<Record<Query['kind'], number>> & { readonly units?: readonly number[] }>
  >;
  readonly units: readonly (Readonly<Record<Query['kind'], number>> & { readonly bias: number })[];
}

export function columnsOf<T>(candidates: readonly T[], signals: Signals<T>): Columns {
  return asShares(rawColumnsOf(candidates, signals), signals);
}

/** `known` has the values of the first candidates. */
export function rawColumnsOf<T>(candidates: readonly T[], signals: Signals<T>, known?: Columns): Columns {
  const [{ length: start } = []] = known?.values() ?? [];
  const rest = candidates.slice(start);
  return new Map(
    Object.entries(signals).map(([name, signal]) => {
      const column = new Float32Array(candidates.length);
      column.set(known?.get(name) ?? []);
      writeSignal(signal, rest, column.subarray(start));
      return [name, column];
    }),
  );
}

/** With the relative signals' values as shares of the best. */
export function asShares<T>(raw: Columns, signals: Signals<T>): Columns {
  return new Map(
    Array.from(raw, ([name, column]) => {
      if (!signals[name]?.isRelative) return [name, column];
      const shares = column.slice();
      divide(shares, bestOf(column));
      return [name, shares];
    }),
  );
}

/** Writes each candidate's raw value at its index, or at its entry of `rows`. */
export function writeSignal<T>(
  { value }: Signal<T>,
  candidates: readonly T[],
  column: Float32Array,
  rows?: readonly number[],
): void {
  for (let at = 0; at < candidates.length; at++) {
    const result = value(candidates[at] as T);
    column[rows ? (rows[at] ?? 0) : at] = typeof result === 'number' ? result : result ? 1 : 0;
  }
}

/** What a relative signal's values are shares of. */
export function bestOf(column: Float32Array): number {
  let best = 0;
  for (let at = 0; at < column.length; at++) best = Math.max(best, column[at] ?? 0);
  return best || 1;
}

export function divide(column: Float32Array, divisor: number): void {
  for (let at = 0; at < column.length; at++) column[at] = (column[at] ?? 0) / divisor;
}

/** For each candidate, the logarithm of its chance, up to a constant. A column of raw values needs its divisor. */
export function scoresOf(
  columns: Columns,
  model: Model,
  kind: Query['kind'],
  divisors?: ReadonlyMap<string, number>,
): Float64Array {
  const [{ length } = []] = columns.values();
  const weighted = (weightOf: (weights: Model['signals'][string]) => number, bias = 0): Float64Array => {
    const sums = new Float64Array(length).fill(bias);
    for (const [name, column] of columns) {
      const weights = model.signals[name];
      if (weights) addScaled(sums, column, weightOf(weights) / (divisors?.get(name) ?? 1));
    }
    return sums;
  };
  const scores = weighted((weights) => weights[kind]);
  model.units.forEach((unit, index) => {
    const sums = weighted(({ units }) => units?.[index] ?? 0, unit.bias);
    for (let at = 0; at < length; at++)
      scores[at] = (scores[at] ?? 0) + unit[kind] * Math.max(0, sums[at] ?? 0);
  });
  return scores;
}

function addScaled(sums: Float64Array, column: Float32Array, weight: number): void {
  for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] ?? 0) + weight * (column[at] ?? 0);
}

/** The candidates' indexes, best first. Ties keep their order. */
export function bestFirst(scores: Float64Array): number[] {
  // Sorting plain numbers and finding each one's place is several times as fast as sorting with a comparer.
  const rising = scores.toSorted();
  const ties = new Uint32Array(scores.length + 1);
  const order = new Array<number>(scores.length).fill(0);
  for (let at = 0; at < scores.length; at++) {
    const better = scores.length - countUpTo(rising, scores[at] ?? 0);
    order[better + (ties[better] ?? 0)] = at;
    ties[better] = (ties[better] ?? 0) + 1;
  }
  return order;
}

function countUpTo(rising: Float64Array, score: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rising[middle] ?? 0) <= score) low = middle + 1;
    else high = middle;
  }
  return low;
}
