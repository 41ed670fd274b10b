export interface Weighed<Name extends string> {
  readonly signals: Record<Name, number>;
  score: number;
}

/** Turns each named signal into a share of its best value, so that weights hold for any task and repository. */
export function scaleToBest<Name extends string>(
  all: readonly Weighed<Name>[],
  names: readonly Name[],
): void {
  for (const name of names) {
    let best = 0;
    for (const { signals } of all) best = Math.max(best, signals[name]);
    if (best > 0) for (const { signals } of all) signals[name] /= best;
  }
}

/** Scores by the weighted sum of the signals, and sorts best first. Ties keep their order. */
export function weigh<Name extends string>(
  all: Weighed<Name>[],
  weights: Readonly<Record<Name, number>>,
): void {
  for (const one of all) one.score = 0;
  for (const name of Object.keys(weights) as Name[]) {
    const weight = weights[name];
    for (const one of all) one.score += weight * one.signals[name];
  }
  all.sort((a, b) => b.score - a.score);
}
