import { sum } from '../model/numbers';
import type { TaxSettings } from '../model/options';
import { apportion, progressiveTax } from './progressiveTax';

/** What each item may keep under the chosen strategy. The result sums to `target` unless everything fits. */
export function allowancesFor(sizes: readonly number[], target: number, settings: TaxSettings): number[] {
  if (settings.strategy === 'level') return level(sizes, target);
  const taxed = progressiveTax(sizes, target);
  return raiseToFloor(sizes, spareSmallItems(sizes, taxed, settings.smallItemTokens), settings.floorTokens);
}

/** A small overrun would nick everyone, so larger items pay for small ones while they still keep half. */
function spareSmallItems(sizes: readonly number[], allowances: number[], smallTokens: number): number[] {
  return moveTowards(
    allowances,
    sizes.map((size, index) => {
      if (size <= smallTokens) return size;
      return Math.min(allowances[index] ?? 0, Math.ceil(size / 2));
    }),
  );
}

/** The tax can leave a payer with nothing. */
function raiseToFloor(sizes: readonly number[], allowances: number[], floorTokens: number): number[] {
  return moveTowards(
    allowances,
    sizes.map((size) => Math.min(size, floorTokens)),
  );
}

/** Those below their mark are paid by those above theirs, in proportion to what each holds above it. */
function moveTowards(allowances: readonly number[], goals: readonly number[]): number[] {
  const gaps = allowances.map((allowance, index) => (goals[index] ?? 0) - allowance);
  const needs = gaps.map((gap) => Math.max(0, gap));
  const surpluses = gaps.map((gap) => Math.max(0, -gap));
  const moved = Math.min(sum(needs), sum(surpluses));
  const received = apportion(needs, moved);
  const paid = apportion(surpluses, moved);
  return allowances.map((allowance, index) => allowance + (received[index] ?? 0) - (paid[index] ?? 0));
}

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
