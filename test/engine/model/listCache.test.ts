import { expect, test, vi } from 'vitest';
import { ListCache } from '../../../src/engine/model/listCache';

test('computes only what differs from the last list, even if that was changed in place', () => {
  const compute = vi.fn((word: string) => word.length);
  const cache = new ListCache(compute);
  const words = ['a', 'bb', 'ccc'];
  cache.map(words);
  words[1] = '';
  expect(cache.map(words)).toEqual([1, 0, 3]);
  expect(cache.filter(words)).toEqual(['a', 'ccc']);
  expect(compute.mock.calls).toEqual([['a'], ['bb'], ['ccc'], ['']]);
});

test('finds the entries of a long list that have moved', async () => {
  const compute = vi.fn((number: number) => number * 2);
  const cache = new ListCache(compute);
  const numbers = Array.from({ length: 1_000 }, (_, at) => at);
  cache.map(numbers);
  compute.mockClear();
  const moved = [-1, -2, ...numbers.slice(0, 500), ...numbers.slice(600)];
  expect(await cache.mapInSteps(moved, () => undefined)).toEqual(moved.map((number) => number * 2));
  expect(compute.mock.calls.length).toBeLessThanOrEqual(100);
});

test('computes nothing anew when one entry goes, and only that when it comes back', () => {
  const compute = vi.fn((number: number) => number * 2);
  const cache = new ListCache(compute);
  cache.map([1, 2, 3, 4]);
  compute.mockClear();
  expect(cache.map([1, 3, 4])).toEqual([2, 6, 8]);
  expect(cache.map([1, 2, 3, 4])).toEqual([2, 4, 6, 8]);
  expect(compute.mock.calls).toEqual([[2]]);
});
