import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { repositoryWith, runGit, writeFiles, type Files } from '../../support/folders';
import { GitTree, ROOT } from './git';
import { recallOf, tasksIn, tasksOf } from './tasks';

test('fixes become tasks, with sites in the parent tree', async () => {
  const root = repositoryWith();
  const commit = (message: string, files: Files) => {
    writeFiles(root, files);
    runGit(root, 'add', '.');
    runGit(root, 'commit', '--quiet', '-m', message);
  };
  const first = 'a\n\nb\nc\nd\n\ne\nf\n';
  commit('Start', { 'src/a.py': first });
  commit('Fix the order of the letters', { 'src/a.py': 'a\n\nnew\nb\nc\nX\nf\n', 'tests/test_a.py': 'x\n' });
  commit('Fix a typo in one of the letters', { 'src/a.py': 'y\n' });
  commit('Fix it', { 'src/a.py': 'z\n' });
  commit('Add one more letter to the file', { 'src/a.py': 'w\n' });
  commit('Fix four files at the same time', { 'src/a.py': 'v\n', 'b.py': 'b', 'c.py': 'c', 'd.py': 'd' });

  const tasks = tasksOf(root, 40, '2099-01-01');
  const sites = [
    { path: 'src/a.py', lines: [1] },
    { path: 'src/a.py', lines: [5, 7] },
  ];
  expect(tasks).toMatchObject([{ text: 'Fix the order of the letters', sites }]);
  expect(tasksOf(root, 40, '2001-01-01')).toEqual([]);
  expect(recallOf(sites, new Map([['src/a.py', [[1, 6]]]]))).toBe(0.5);

  const tree = new GitTree(root);
  tree.moveTo(tasks[0].base);
  expect(await tree.list(ROOT)).toEqual([{ name: 'src', kind: 'folder' }]);
  expect(String(await tree.read(`${ROOT}/src/a.py`))).toBe(first);
});

test('a file gives the tasks of one repository, with a site for each hunk or each cited line', () => {
  const root = repositoryWith({ 'a.py': 'a\nb\nc\n' });
  runGit(root, 'add', '.');
  runGit(root, 'commit', '--quiet', '--allow-empty', '-m', 'Start');
  const task = { repo: `owner/${basename(root)}`, base: 'HEAD', text: 'Why?' };
  const range = (from: number, to: number) => ({ path: 'a.py', from, to });
  const records = [
    { ...task, id: 'report', sites: [range(1, 2)] },
    { ...task, id: 'elsewhere', repo: 'owner/other', sites: [range(1, 2)] },
    { ...task, id: 'question', cited: [range(1, 2), range(2, 3)] },
  ];
  writeFiles(root, { 'tasks.jsonl': records.map((record) => `${JSON.stringify(record)}\n`).join('') });

  const tasks = tasksIn(join(root, 'tasks.jsonl'), root);
  expect(tasks.map(({ id, sites }) => [id, sites.map(({ lines }) => lines)])).toEqual([
    ['report', [[1, 2]]],
    ['question', [[1], [2], [3]]],
  ]);
  expect(tasksIn(join(root, 'tasks.jsonl'), root, 1).map(({ id }) => id)).toEqual(['report']);
});
