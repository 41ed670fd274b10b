import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { allowancesFor, level } from '../../../src/engine/allocate/allowances';
import { progressiveTax } from '../../../src/engine/allocate/progressiveTax';
import { sum } from '../../../src/engine/model/numbers';
import { DEFAULT_SETTINGS, STRATEGIES } from '../../../src/engine/model/options';

const SEEDED = { seed: 7, numRuns: 500 };
const sizes = fc.array(fc.oneof(fc.nat(50), fc.nat(2_000), fc.nat(500_000)), { maxLength: 30 });
const target = fc.oneof(fc.nat(3_000), fc.nat(1_000_000));

const UNGUARDED_ROWS = [
  [[1_000, 1_000, 10_000, 300_000], 100_000, [1_000, 1_000, 10_000, 88_000]],
  [[1_000, 1_000, 100_000, 200_000], 100_000, [1_000, 1_000, 32_667, 65_333]],
  [Array(300).fill(1_000), 100_000, [...Array(100).fill(334), ...Array(200).fill(333)]],
] as [number[], number, number[]][];

describe('the bare tax', () => {
  test.each([
    ...UNGUARDED_ROWS,
    [[149, 251], 100, [37, 63]],
    [[1_000, 1_000, 100_000], 101_000, [990, 990, 99_020]],
    [[1_000, 3_000], 1_000, [1_000, 0]],
    [[5, 7], 12, [5, 7]],
    [[], 10, []],
  ] as [number[], number, number[]][])('row %#', (given, total, expected) => {
    expect(progressiveTax(given, total)).toEqual(expected);
  });
});

describe('the guards', () => {
  test.each([
    ...UNGUARDED_ROWS,
    [[1_000, 1_000, 100_000], 101_000, [1_000, 1_000, 99_000]],
    [[1_000, 3_000], 1_000, [900, 100]],
    // The large item pays only down to half of its size.
    [[1_000, 1_000, 1_000, 1_000, 2_000], 4_500, [875, 875, 875, 875, 1_000]],
  ] as [number[], number, number[]][])('row %#', (given, total, expected) => {
    expect(allowancesFor(given, total, DEFAULT_SETTINGS)).toEqual(expected);
  });

  test('zero for both gives the bare tax', () => {
    const bare = { strategy: 'progressive', smallItemTokens: 0, floorTokens: 0 } as const;
    fc.assert(
      fc.property(sizes, target, (given, total) => {
        expect(allowancesFor(given, total, bare)).toEqual(progressiveTax(given, total));
      }),
      SEEDED,
    );
  });

  test('everyone keeps a floor when there is room for all floors', () => {
    fc.assert(
      fc.property(sizes, target, (given, extra) => {
        const floors = given.map((size) => Math.min(size, 100));
        const allowances = allowancesFor(given, sum(floors) + extra, DEFAULT_SETTINGS);
        expect(allowances.filter((allowance, index) => allowance < floors[index])).toEqual([]);
      }),
      SEEDED,
    );
  });
});

describe('level', () => {
  test('cuts only what is above the cap', () => {
    expect(level([1_000, 1_000, 100_000, 200_000], 100_000)).toEqual([1_000, 1_000, 49_000, 49_000]);
  });

  test('a larger item never keeps less, and more budget never shrinks one', () => {
    fc.assert(
      fc.property(sizes, target, fc.nat(40), (given, total, more) => {
        const [before, after] = [level(given, total), level(given, total + more)];
        given.forEach((size, index) => {
          expect(after[index]).toBeGreaterThanOrEqual(before[index]);
          expect(before.some((other, at) => given[at] < size && other > before[index])).toBe(false);
        });
      }),
      SEEDED,
    );
  });
});

test.each(STRATEGIES)('%s gives whole numbers within each size that sum to the target', (strategy) => {
  fc.assert(
    fc.property(sizes, target, (given, total) => {
      const allowances = allowancesFor(given, total, { ...DEFAULT_SETTINGS, strategy });
      expect(sum(allowances)).toBe(Math.min(total, sum(given)));
      expect(allowances.every((kept, at) => Number.isInteger(kept) && kept >= 0 && kept <= given[at])).toBe(
        true,
      );
    }),
    SEEDED,
  );
});
