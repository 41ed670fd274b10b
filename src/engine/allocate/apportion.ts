import { sum } from '../model/numbers';

/** Whole shares of `total` in proportion to `weights`, rounded by largest remainder so that they sum to it. */
export function apportion(weights: readonly number[], total: number): number[] {
  const whole = sum(weights);
  if (whole === 0) return weights.map(() => 0);
  const shares = weights.map((weight) => ({
    amount: Math.floor((weight * total) / whole),
    remainder: (weight * total) % whole,
  }));
  const spare = total - sum(shares.map((share) => share.amount));
  for (const share of shares.toSorted((a, b) => b.remainder - a.remainder).slice(0, spare)) share.amount++;
  return shares.map((share) => share.amount);
}
