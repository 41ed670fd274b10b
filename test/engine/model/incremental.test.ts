import { expect, test, vi } from 'vitest';
import { incremental, incrementalFilter, incrementalMap } from '../../../src/engine/model/incremental';

const [a, b, c, d] = [1, 2, 3, 4].map((size) => ({ size }));

test('only what is new in its place is mapped again, at either end too', () => {
  const double = vi.fn(({ size }: { size: number }) => size * 2);
  const doubles = incrementalMap(double);
  expect([doubles([a, b, c]), doubles([d, b, c]), doubles([d, b, a])]).toEqual([
    [2, 4, 6],
    [8, 4, 6],
    [8, 4, 2],
  ]);
  expect(double).toHaveBeenCalledTimes(5);
  expect(incrementalFilter(({ size }: { size: number }) => size % 2 === 0)([a, b, c, d])).toEqual([b, d]);
});

test('an earlier list is forgotten once its ends are in the middle of another', () => {
  const remembers = incremental((_, last) => last !== undefined);
  expect([remembers([b, c]), remembers([b, c]), remembers([a, b, c, d]), remembers([b, c])]).toEqual([
    false,
    true,
    false,
    false,
  ]);
});
