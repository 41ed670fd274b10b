import { sum } from '../model/numbers';

/**
 * What each item keeps so that all sum to `target`. Items smaller than the average tax stay whole if
 * together they fit; the others share the deficit in proportion to their size.
 */
export function progressiveTax(sizes: readonly number[], target: number): number[] {
  const deficit = sum(sizes) - target;
  if (deficit <= 0) return [...sizes];

  const averageTax = deficit / sizes.length;
  const isProtected = (size: number): boolean => size < averageTax;
  const protectedTotal = sum(sizes.filter(isProtected));
  if (protectedTotal > target) return apportion(sizes, target);

  const payers = sizes.map((size) => (isProtected(size) ? 0 : size));
  const shares = apportion(payers, target - protectedTotal);
  return sizes.map((size, index) => (isProtected(size) ? size : (shares[index] ?? 0)));
}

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
