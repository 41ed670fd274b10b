import { expect, test } from 'vitest';
import { repositoryWith, runGit, writeFiles } from '../../support/folders';
import { changedDefinitions, ownersByLine, shownShare } from './overview';

const SOURCE =
  'class Cart:\n    def add(self):\n        return 1\n\n    def total(self):\n        return 2\n';

test('a line belongs to the innermost definition above it', () => {
  const names = ownersByLine('a.py', SOURCE).map((owner) => owner?.name);
  expect(names).toEqual(['Cart', 'add', 'add', undefined, 'total', 'total', undefined]);
});

test('a changed definition is shown by its header, or by its name in the map', () => {
  const root = repositoryWith();
  for (const text of [SOURCE, SOURCE.replace('return 2', 'return 3')]) {
    writeFiles(root, { 'src/a.py': text });
    runGit(root, 'add', '.');
    runGit(root, 'commit', '--quiet', '-m', 'Change');
  }
  const changed = changedDefinitions(root, 'HEAD~1', 'HEAD');
  expect(changed).toEqual([{ path: 'src/a.py', name: 'total', line: 5 }]);

  const mapWith = (names: string) => `<map>\nsrc/\n  a.py: ${names}\n</map>\n`;
  expect(shownShare(changed, mapWith('Cart, total'), new Map())).toBe(1);
  expect(shownShare(changed, mapWith('Cart'), new Map([['src/a.py', [[5, 5]]]]))).toBe(1);
  expect(shownShare(changed, mapWith('Cart'), new Map([['src/a.py', [[1, 4]]]]))).toBe(0);
});
