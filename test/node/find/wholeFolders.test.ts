import fc from 'fast-check';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addFound } from '../../../src/engine/find/addFound';
import { sum } from '../../../src/engine/numbers';
import { folderWith } from '../../support/folders';
import { localPacker, requestFor } from '../../support/product';

const PATHS = [
  'a.ts',
  'docs/b.md',
  'src/c.ts',
  'src/d.md',
  'src/ui/e.ts',
  'src/ui/deep/f.ts',
  'src/ui/g.log',
];
const project = (paths = PATHS) =>
  folderWith({ ...Object.fromEntries(paths.map((path) => [path, path])), '.gitignore': '*.log' });

const find = (root: string, globs: string[], mostFiles?: number) =>
  localPacker().find({ ...requestFor(root), query: { globs, mostFiles } });

async function places(root: string, glob: string, mostFiles: number) {
  const found = await find(root, [glob], mostFiles);
  return found.map(({ path, files }) => (files ? `${path} (${files})` : path)).sort();
}

test('over the limit, a folder whose files all match stands for them', async () => {
  const root = project();
  expect(await places(root, '*.ts', 4)).toEqual(['a.ts', 'src/c.ts', 'src/ui/deep/f.ts', 'src/ui/e.ts']);
  expect(await places(root, '*.ts', 3)).toEqual(['a.ts', 'src/c.ts', 'src/ui (2)']);
});

test('nothing above the workspace folder is given', async () => {
  expect(await places(project(), '**/*', 0)).toEqual(['. (7)']);
});

test('a folder is not given if its link would bring files that do not match', async () => {
  const root = project();
  symlinkSync('../../docs', join(root, 'src/ui/docs'));
  expect(await places(root, '*.ts', 0)).toEqual(['a.ts', 'src/c.ts', 'src/ui/deep (1)', 'src/ui/e.ts']);
});

test('the folders pack just the files that match', async () => {
  const globs = fc.subarray(['*.ts', '*.md', 'src', '!deep', '!d.md', '!/*'], { minLength: 1 });
  const property = fc.asyncProperty(fc.subarray(PATHS), globs, async (paths, globs) => {
    const root = project(paths);
    const [files, folded] = [await find(root, globs), await find(root, globs, 0)];
    const { report } = await localPacker().overview({ ...requestFor(root), selection: addFound({}, folded) });
    expect(report.files.map(({ path }) => path).sort()).toEqual(files.map(({ path }) => path).sort());
    expect(sum(folded.map(({ files = 1 }) => files))).toBe(files.length);
  });
  await fc.assert(property, { seed: 7, numRuns: 30 });
});
