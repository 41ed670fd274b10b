import { expect, test } from 'vitest';
import { repositoryWith, runGit, writeFiles, type Files } from '../../support/folders';
import { GitTree, ROOT } from './git';
import { recallOf, tasksOf } from './tasks';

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
  expect(tasks).toMatchObject([{ message: 'Fix the order of the letters', sites }]);
  expect(tasksOf(root, 40, '2001-01-01')).toEqual([]);
  expect(recallOf(sites, new Map([['src/a.py', [[1, 6]]]]))).toBe(0.5);

  const tree = new GitTree(root);
  tree.moveTo(tasks[0].parent);
  expect(await tree.list(ROOT)).toEqual([{ name: 'src', kind: 'folder' }]);
  expect(String(await tree.read(`${ROOT}/src/a.py`))).toBe(first);
});
