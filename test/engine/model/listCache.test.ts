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
