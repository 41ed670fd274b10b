import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ParallelCounter } from '../../../src/node/documents/parallelCounter';
import { counterFor } from '../../support/counters';
import { item } from '../../support/packs';
import { DIST } from '../../support/product';

const LARGE = 100_000_000;
const real = counterFor('o200k_base');
const documentOf = (number: number) =>
  item('a.txt', `naïve 日本語 ${number}\n`.repeat((number % 7) * 100)).document;
const spied = () => ({ ...real, countByLine: vi.fn(real.countByLine) });

test.skipIf(availableParallelism() < 2)(
  'a second thread takes over, and gives each text its own count',
  async () => {
    const counter = spied();
    const counting = new ParallelCounter(counter, LARGE, join(DIST, 'counting.js'));
    const documents = [documentOf(1)];
    counting.add(documents[0]);
    await vi.waitUntil(
      () => {
        documents.push(documentOf(documents.length));
        counting.add(documents.at(-1)!);
        return documents.length >= 20 && documents[19].isCounted(counter);
      },
      { interval: 5, timeout: 50_000 },
    );
    counting.finish();
    expect(counter.countByLine.mock.calls.length).toBeLessThanOrEqual(documents.length - 20);
    for (const document of documents) {
      const lines = document.lines(counter);
      expect(lines.tokens(0, lines.count)).toBe(real.count(document.text));
    }
  },
);

// Node refuses a bare name at once, as it does a thread that the system does not allow.
test.each([join(DIST, 'missing.js'), 'refused'])(
  'when that thread cannot start, all is counted without it (%#)',
  (threadPath) => {
    const counter = spied();
    const counting = new ParallelCounter(counter, LARGE, threadPath);
    const documents = [1, 2, 3].map(documentOf);
    for (const document of documents) counting.add(document);
    counting.finish();
    expect(documents.map((document) => document.isCounted(counter))).toEqual([true, true, true]);
  },
);
