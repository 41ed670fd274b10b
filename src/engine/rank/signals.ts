/** One thing that tells whether a file or a piece is needed. */
export interface Signal<T> {
  /** What a value of 1 adds to the logarithm of the chance. */
  readonly weight: number;
  readonly value: (candidate: T) => number;
  /** Taken as a share of the best candidate's value, so that the weight holds for any task and repository. */
  readonly relative?: true;
}

export interface Scored<T> {
  readonly candidate: T;
  readonly score: number;
}

/** Best first, by the weighted sum of the signals. Ties keep their order. */
export function rankBySignals<T>(
  candidates: readonly T[],
  signals: Readonly<Record<string, Signal<T>>>,
): Scored<T>[] {
  const scores = new Float64Array(candidates.length);
  const values = new Float64Array(candidates.length);
  for (const { weight, value, relative } of Object.values(signals)) {
    let best = 0;
    for (let at = 0; at < values.length; at++)
      best = Math.max(best, (values[at] = value(candidates[at] as T)));
    const factor = relative && best > 0 ? weight / best : weight;
    for (let at = 0; at < values.length; at++) scores[at] = (scores[at] ?? 0) + factor * (values[at] ?? 0);
  }
  return candidates
    .map((candidate, at) => ({ candidate, score: scores[at] ?? 0 }))
    .sort((a, b) => b.score - a.score);
}

export function maxOf(values: Iterable<number>): number {
  let best = 0;
  for (const value of values) best = Math.max(best, value);
  return best;
}
