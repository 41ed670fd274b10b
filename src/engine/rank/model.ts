import type { Query } from './query';

/** One thing that tells whether a file or a piece is needed. */
export interface Signal<T> {
  readonly value: (candidate: T) => number;
  /** Taken as a share of the best candidate's value, so that its weight holds for any task and repository. */
  readonly isRelative?: true;
}

export type Signals<T> = Readonly<Record<string, Signal<T>>>;

export function absolute<T>(value: (candidate: T) => number | boolean | undefined): Signal<T> {
  return { value: (candidate) => Number(value(candidate) ?? 0) };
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
  const columns = new Map<string, Float32Array>();
  for (const [name, { value, isRelative }] of Object.entries(signals)) {
    const column = new Float32Array(candidates.length);
    let best = 0;
    for (let at = 0; at < column.length; at++)
      best = Math.max(best, (column[at] = value(candidates[at] as T)));
    if (isRelative && best > 0)
      for (let at = 0; at < column.length; at++) column[at] = (column[at] ?? 0) / best;
    columns.set(name, column);
  }
  return columns;
}

/** For each candidate, the logarithm of its chance, up to a constant. */
export function scoresOf(columns: Columns, model: Model, kind: Query['kind']): Float64Array {
  const [{ length } = []] = columns.values();
  const weighted = (weightOf: (weights: Model['signals'][string]) => number, bias = 0): Float64Array => {
    const sums = new Float64Array(length).fill(bias);
    for (const [name, column] of columns) {
      const weights = model.signals[name];
      if (weights) addScaled(sums, column, weightOf(weights));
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
  return Array.from(scores.keys()).sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
}
