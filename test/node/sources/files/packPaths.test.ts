import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { URI } from 'vscode-uri';
import { uriOfPath } from '../../../../src/node/platform/disk';
import { namerFor } from '../../../../src/node/sources/files/packPaths';

const names = (roots: [string, string][], picks: string[], uris = picks) =>
  uris.map(
    namerFor(
      roots.map(([uri, name]) => ({ uri, name })),
      picks,
    ),
  );

test('several roots, even of one name, give different names', () => {
  const roots: [string, string][] = [
    ['file:///home/ann/web', 'web'],
    ['file:///home/ann/a/api', 'api'],
    ['file:///home/ann/b/api', 'api'],
  ];
  expect(
    names(
      roots,
      roots.map(([uri]) => `${uri}/index.ts`),
    ),
  ).toEqual(['web/index.ts', 'api/index.ts', 'api-2/index.ts']);
});

test('what lies outside, or has no place, shows nothing of its absolute path', () => {
  const picks = ['file:///w/a.ts', 'file:///home/ann/a.ts', 'file:///opt/a.ts', 'untitled:Untitled-1'];
  expect(names([['file:///w', 'w']], picks)).toEqual([
    'a.ts',
    '(external)/a.ts',
    '(external)-2/a.ts',
    '(Untitled-1)',
  ]);
});

test('the home folder is not named after the user', () => {
  const home = uriOfPath(homedir());
  expect(names([], [home], [`${home}/notes.md`])).toEqual(['(external)/~/notes.md']);
});

test('Windows drives and shares', () => {
  const uri = (path: string, authority = '') => URI.from({ scheme: 'file', authority, path }).toString();
  const picks = [uri('/C:/Users/Ann/My App/src/a b.ts'), uri('/D:/b.ts'), uri('/share/c.ts', 'server')];
  expect(names([[uri('/c:/Users/Ann/My App'), 'My App']], picks)).toEqual([
    'src/a b.ts',
    '(external)/b.ts',
    '(external)-2/c.ts',
  ]);
});
