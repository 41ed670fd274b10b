import { sum } from '../model/numbers';

/** Finds the one cap at which the items fill `target`, and cuts only those above it. */
export function level(sizes: readonly number[], target: number): number[] {
  if (sum(sizes) <= target) return [...sizes];

  const allowances = [...sizes];
  const smallestFirst = sizes.map((size, index) => ({ size, index })).sort((a, b) => a.size - b.size);
  let left = target;
  smallestFirst.forEach(({ size, index }, done) => {
    // Rounding down leaves the odd tokens to the largest items.
    const allowance = Math.min(size, Math.floor(left / (sizes.length - done)));
    allowances[index] = allowance;
    left -= allowance;
  });
  return allowances;
}
