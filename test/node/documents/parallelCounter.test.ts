import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { expect, test, vi } from 'vitest';
import { isCounted, linesOf } from '../../../src/engine/text/lines';
import { Counting } from '../../../src/node/documents/parallelCounter';
import { counterFor } from '../../support/counters';
import { DIST } from '../../support/product';

const LARGE = 100_000_000;
const real = counterFor('o200k_base');
const sourceOf = (number: number) => ({ text: `naïve 日本語 ${number}\n`.repeat(number % 7) });
const spied = () => ({ ...real, countByLine: vi.fn(real.countByLine) });

test.skipIf(availableParallelism() < (isMainThread ? 2 : 3))(
  'a second thread takes over, and gives each text its own count',
  async () => {
    const counter = spied();
    const counting = new Counting(counter, LARGE, join(DIST, 'counting.js'));
    const sources = [sourceOf(1)];
    counting.add(sources[0]);
    await vi.waitUntil(
      () => {
        sources.push(sourceOf(sources.length));
        counting.add(sources.at(-1)!);
        return sources.length >= 20 && isCounted(sources[19], counter);
      },
      { interval: 5, timeout: 50_000 },
    );
    counting.finish();
    expect(counter.countByLine.mock.calls.length).toBeLessThanOrEqual(sources.length - 20);
    for (const source of sources) {
      const lines = linesOf(source, counter);
      expect(lines.tokens(0, lines.count)).toBe(real.count(source.text));
    }
  },
);

test('when that thread cannot start, all is counted without it', () => {
  const counter = spied();
  const counting = new Counting(counter, LARGE, join(DIST, 'missing.js'));
  const sources = [1, 2, 3].map(sourceOf);
  for (const source of sources) counting.add(source);
  counting.finish();
  expect(sources.map((source) => isCounted(source, counter))).toEqual([true, true, true]);
});
