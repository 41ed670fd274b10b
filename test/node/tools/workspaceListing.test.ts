import { execFileSync } from 'node:child_process';
import { renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DISK } from '../../../src/node/platform/disk';
import { folderWith, writeFiles } from '../../support/folders';
import { fakeGithubToken } from '../../support/secrets';
import { toolsIn } from './call';

const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, stdio: 'pipe' });
const PASSWORD = 'k8Xq2mZr7Tw4Lp9v';

/** Each alters what the tools give. `outside` is a folder with git's settings. */
const CHANGES: Record<string, (root: string, outside: string) => unknown> = {
  'an edit that keeps the size and the time'(root) {
    const { atime, mtime } = statSync(join(root, 'src/deep/a.txt'));
    writeFiles(root, { 'src/deep/a.txt': `HIT ${PASSWORD}\n` });
    utimesSync(join(root, 'src/deep/a.txt'), atime, mtime);
  },
  'a new file': (root) => writeFiles(root, { 'src/deep/b.txt': 'hit\n' }),
  'a deletion': (root) => rmSync(join(root, 'src/deep/a.txt')),
  'a renamed folder': (root) => renameSync(join(root, 'src/deep'), join(root, 'src/other')),
  'an edited .gitignore': (root) => writeFiles(root, { '.gitignore': '*.o\na.txt\n' }),
  'a new .gitignore': (root) => writeFiles(root, { 'src/.gitignore': 'deep/\n' }),
  'a new .contextfitignore': (root) => writeFiles(root, { 'src/deep/.contextfitignore': 'a.txt\n' }),
  'info/exclude': (root) => writeFiles(root, { '.git/info/exclude': 'a.txt\n' }),
  'an excludes file that an included file names': (_, outside) =>
    writeFiles(outside, { excludes: 'a.txt\n' }),
  'an included file that names another excludes file': (_, outside) =>
    writeFiles(outside, { included: `[core]\nexcludesFile = ${JSON.stringify(join(outside, 'strict'))}\n` }),
  'an ignored file that is no longer tracked': (root) => git(root, 'rm', '--cached', '-f', 'kept.o'),
  'a new file deep among ignored ones': (root) => writeFiles(root, { 'objects/deep/c.txt': 'hit\n' }),
  'a new secret in another file': (root) =>
    writeFiles(root, { 'config.py': `password = "${PASSWORD}"\ntoken = "${fakeGithubToken()}"\n` }),
};

test.each(Object.keys(CHANGES))('the list is kept between calls, yet follows %s', async (change) => {
  const outside = folderWith({ excludes: '', strict: 'a.txt\n' });
  writeFiles(outside, { included: `[core]\nexcludesFile = ${JSON.stringify(join(outside, 'excludes'))}\n` });
  const root = folderWith({
    '.gitignore': '*.o\n',
    'config.py': 'debug = True\n',
    'src/deep/a.txt': `hit ${PASSWORD}\n`,
    'kept.o': 'hit\n',
    'objects/a.o': 'hit\n',
    'objects/deep/b.o': 'hit\n',
  });
  git(root, 'init');
  git(root, 'config', 'include.path', join(outside, 'included'));
  git(root, 'add', '-f', 'kept.o');
  const results = async (call: ReturnType<typeof toolsIn>) => [
    await call('read', { path: 'src/deep/a.txt' }),
    await call('search', { query: 'hit' }),
  ];
  const warm = toolsIn(root);
  const before = await results(warm);

  const list = vi.spyOn(DISK, 'list');
  onTestFinished(() => list.mockRestore());
  // A list is not kept while its files are new.
  await vi.waitFor(
    async () => {
      list.mockClear();
      expect(await results(warm)).toEqual(before);
      expect(list).not.toHaveBeenCalled();
    },
    { timeout: 10_000 },
  );

  CHANGES[change](root, outside);
  const after = await results(warm);
  expect(after).not.toEqual(before);
  expect(after).toEqual(await results(toolsIn(root)));
});
