import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          // Files share a worker's vocabularies and grammars, which take longer to load than most tests to run.
          isolate: false,
          maxWorkers: '100%',
          include: ['test/**/*.test.ts'],
          exclude: ['test/editor/**', 'test/install/**', 'test/models/**', 'test/windows/**'],
          // The command line remembers its packs there.
          env: { XDG_CACHE_HOME: join(tmpdir(), 'context-fit-test-cache') },
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'install',
          include: ['test/install/**/*.test.ts'],
          testTimeout: 60_000,
          hookTimeout: 180_000,
        },
      },
      {
        test: {
          name: 'models',
          include: ['test/models/**/*.test.ts'],
          testTimeout: 60_000,
          hookTimeout: 600_000,
        },
      },
      {
        test: {
          name: 'windows',
          include: ['test/windows/**/*.test.ts'],
          testTimeout: 120_000,
          hookTimeout: 600_000,
        },
      },
      {
        test: {
          name: 'ui',
          include: ['test/editor/ui/**/*.test.ts'],
          globalSetup: 'test/editor/support/globalSetup.ts',
          // On two cores, two editors at once save a quarter of the time but bring each test nearer its timeout.
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
    ],
  },
});
