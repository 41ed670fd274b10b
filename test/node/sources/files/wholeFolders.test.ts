import fc from 'fast-check';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { addFound } from '../../../../src/engine/citations/selectMentioned';
import { sum } from '../../../../src/engine/model/numbers';
import { wholeFolders } from '../../../../src/node/sources/files/findFiles';
import { folderWith } from '../../../support/folders';
import { localPacker, requestFor } from '../../../support/product';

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

const find = (root: string, globs: string[], maxFiles?: number, picked?: string[]) =>
  localPacker().find({ ...requestFor(root), query: { globs, maxFiles, picked } });

async function places(root: string, glob: string, maxFiles: number, picked?: string[]) {
  const found = await find(root, [glob], maxFiles, picked);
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
  const root = project([...PATHS, 'src/ui/deep/h.ts']);
  symlinkSync('../../docs', join(root, 'src/ui/docs'));
  expect(await places(root, '*.ts', 0)).toEqual(['a.ts', 'src/c.ts', 'src/ui/deep (2)', 'src/ui/e.ts']);
});

test.each(['src/ui/g.log', 'src/ui/e.ts'])('a folder is not given if %s was picked in it', async (path) => {
  const root = project();
  const picked = [pathToFileURL(join(root, path)).href];
  expect(await places(root, '*.ts', 0, picked)).toEqual([
    'a.ts',
    'src/c.ts',
    'src/ui/deep/f.ts',
    'src/ui/e.ts',
  ]);
});

test('the largest folders are given, and no more than the limit needs', async () => {
  const root = project(['a/1.ts', 'a/2.ts', 'b/1.ts', 'b/2.ts', 'b/3.ts', 'c/1.ts']);
  expect(await places(root, '*.ts', 4)).toEqual(['a/1.ts', 'a/2.ts', 'b (3)', 'c/1.ts']);
  expect(await places(root, '*.ts', 0)).toEqual(['a (2)', 'b (3)', 'c/1.ts']);
});

test('at most 500 folders are given', () => {
  const paths = Array.from({ length: 1_200 }, (_, index) => `${index % 600}/${index}.ts`);
  const wanted = paths.map((path) => ({ uri: `file:///w/${path}`, path }));
  const found = wholeFolders(wanted, ['file:///w/other.md'], 0);
  expect(found.filter(({ files }) => files)).toHaveLength(500);
  expect(found).toHaveLength(700);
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
