export interface Row {
  work: string;
  ours: string;
  peer: string;
  result: string;
  target: string;
  met?: boolean;
}

export function median(values: readonly number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/**
 * Runs each of `contenders` in turn, `runs` times over, so that a slow spell of the machine hits all alike.
 * A first round warms the disk cache and is thrown away.
 */
export function inTurns<T>(runs: number, contenders: readonly (() => T)[]): T[][] {
  const rounds = Array.from({ length: runs + 1 }, () => contenders.map((run) => run())).slice(1);
  return contenders.map((_, index) => rounds.map((round) => round[index]));
}

/** The median of the ratios within each pair. */
export function ratio(tops: readonly number[], bottoms: readonly number[]) {
  return median(tops.map((top, index) => top / bottoms[index]));
}

export const times = (value: number) => `${value.toFixed(value < 10 ? 2 : 0)}×`;
export const duration = (ms: number) => (ms < 1_000 ? `${ms.toFixed(0)} ms` : `${(ms / 1_000).toFixed(2)} s`);
export const mebibytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(0)} MiB`;
