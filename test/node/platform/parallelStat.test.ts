import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DISK, uriOfPath } from '../../../src/node/platform/disk';
import { ParallelStat } from '../../../src/node/platform/parallelStat';
import { folderWith } from '../../support/folders';
import { DIST } from '../../support/product';

const NAMES = Array.from({ length: 200 }, (_, at) => `naïve #${at} 日本語.txt`);

function filesAndOthers(threadPath) {
  const root = folderWith(Object.fromEntries(NAMES.map((name, at) => [name, 'x'.repeat(at)])));
  const files = NAMES.map((name) => uriOfPath(join(root, name)));
  const others = [uriOfPath(root), uriOfPath(join(root, 'gone.txt')), files[0].replace('file:', 'memfs:')];
  const expected = [...others.map(() => undefined), ...files.map(DISK.statNow)];
  const stats = new ParallelStat([...others, ...files], threadPath);
  onTestFinished(() => stats.stop());
  return { stats, expected };
}

test.skipIf(availableParallelism() < 2)(
  'a second thread gives each regular file its own stat, and anything else none',
  async () => {
    const { stats, expected } = filesAndOthers(join(DIST, 'stat.js'));
    await vi.waitUntil(() => stats['stats'].has(expected.length - 1), { interval: 5, timeout: 50_000 });
    expect(expected.map((_, at) => stats.at(at))).toEqual(expected);
  },
);

// Node refuses a bare name at once, as it does a thread that the system does not allow.
test.each([join(DIST, 'missing.js'), 'refused'])(
  'when that thread cannot start, the caller takes them all (%#)',
  (threadPath) => {
    const { stats, expected } = filesAndOthers(threadPath);
    expect(expected.map((_, at) => stats.at(at))).toEqual(expected);
  },
);
