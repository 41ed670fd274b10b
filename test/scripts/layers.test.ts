import { expect, test } from 'vitest';
import { findViolations, readImports } from '../../scripts/layers';
import { folderWith } from '../support/folders';

/** Each violation among `files` as its title, then its imports. */
async function check(files: Record<string, string>) {
  const violations = findViolations(await readImports(folderWith(files)));
  return violations.map(({ title, imports }) => [title, ...imports.map(({ from, to }) => `${from} ${to}`)]);
}

test('accepts imports that run one way', async () => {
  const files = {
    'src/main.ts': "import './high/a'; import './low/b'; import 'node:fs';",
    'src/high/a.ts': "import '../low/b'; import '../low/c';",
    'src/low/b.ts': "import './c';",
    'src/low/c.ts': '',
  };
  expect(await check(files)).toEqual([]);
});

test.each([
  "import { a } from './a'; a();",
  "import type { A } from './a';",
  "import { type A } from './a';",
  "export type { A } from './a';",
  "export * from './a';",
  "type B = import('./a').A;",
  "await import('./a');",
])('finds a cycle of files that is closed by: %s', async (line) => {
  expect(await check({ 'src/x/a.ts': "import type { B } from './b';", 'src/x/b.ts': line })).toEqual([
    ['Cycle in src/x/: b.ts → a.ts → b.ts', 'src/x/b.ts src/x/a.ts'],
  ]);
});

test('finds a cycle of folders whose files have none, and blames the fewest imports', async () => {
  const files = {
    'src/x/high/a.ts': "import '../middle/b'; import '../middle/c';",
    'src/x/high/types.ts': '',
    'src/x/middle/b.ts': "import '../low/d';",
    'src/x/middle/c.ts': "import '../low/d';",
    'src/x/low/d.ts': '',
    'src/x/low/deep/e.ts': "import type { T } from '../../high/types';",
  };
  expect(await check(files)).toEqual([
    ['Cycle in src/x/: low/ → high/ → middle/ → low/', 'src/x/low/deep/e.ts src/x/high/types.ts'],
  ]);
});

test('finds a cycle between a file and the folder beside it', async () => {
  const files = {
    'src/x.ts': "import './x/a'; import './x/b';",
    'src/x/a.ts': '',
    'src/x/b.ts': '',
    'src/x/c.ts': "import '../x';",
  };
  expect(await check(files)).toEqual([['Cycle in src/: x/ → x.ts → x/', 'src/x/c.ts src/x.ts']]);
});

test('refuses a service that imports a feature, even without a cycle', async () => {
  const files = {
    'src/vscode/services/a.ts': "import type { B } from '../features/copy/b';",
    'src/vscode/features/copy/b.ts': '',
  };
  expect(await check(files)).toEqual([
    [
      'src/vscode/services/ may not import src/vscode/features/',
      'src/vscode/services/a.ts src/vscode/features/copy/b.ts',
    ],
  ]);
});

test('fails when it finds nothing to check', async () => {
  await expect(check({ 'src/notes.txt': '' })).rejects.toThrow('Found no module');
});
