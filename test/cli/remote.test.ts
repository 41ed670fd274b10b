import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { uriOfPath } from '../../src/node/platform/disk';
import { commit, onMain } from '../node/sources/git/repositories';
import { folderWith } from '../support/folders';
import { blocksOf } from '../support/packs';
import { cli } from '../support/product';

function pack(...args: string[]) {
  const env = { ...process.env, XDG_CACHE_HOME: folderWith(), GIT_ALLOW_PROTOCOL: 'file' };
  return cli(folderWith({ 'own.ts': 'own\n' }), ['pack', ...args], { env });
}

test('--remote packs a repository in place of the working folder, or beside a path', () => {
  const root = onMain({ 'a.ts': 'a\n', 'b.md': 'b\n', 'gen/c.ts': 'c\n' });
  const names = (...args: string[]) =>
    [...blocksOf(pack('--remote', uriOfPath(root), ...args).out).keys()]
      .map((name) => name.replace(basename(root), 'r'))
      .sort();
  expect(names('--include', '*.ts', '--exclude', 'gen/')).toEqual(['(r)/a.ts']);
  expect(names('own.ts')).toEqual(['(r)/a.ts', '(r)/b.md', '(r)/gen/c.ts', 'own.ts']);
});

test('a bad address is wrong usage, and a failure gives the cause', () => {
  expect(pack('--remote=--upload-pack=x').code).toBe(2);
  expect(pack('--remote', uriOfPath(folderWith()))).toMatchObject({
    code: 1,
    err: expect.stringContaining('does not appear to be a git repository'),
  });
});

test('--since takes a range, whose files are as they were then', () => {
  const root = onMain({ 'a.txt': 'one\n' });
  for (const text of ['two\n', 'three\n']) commit(root, { 'a.txt': text });
  const { out } = cli(root, [
    'pack',
    '--since',
    'HEAD~2..HEAD~1',
    '--changed',
    '--diff',
    '--prompt',
    'review',
  ]);
  expect(Object.fromEntries(blocksOf(out))).toEqual({
    '(diff of HEAD~2..HEAD~1)/a.txt.diff': expect.stringContaining('\n-one\n+two\n'),
    '(files after HEAD~2..HEAD~1)/a.txt': '1|two\n',
  });
});
