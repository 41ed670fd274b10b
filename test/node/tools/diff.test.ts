import { readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setTicked } from '../../../src/engine/selection/selection';
import { uriOfPath } from '../../../src/node/platform/disk';
import { type Files, folderWith, repositoryWith, runGit, writeFiles } from '../../support/folders';
import { requestFor } from '../../support/product';
import { fakeGithubToken, fakePrivateKey } from '../../support/secrets';
import { toolsIn } from './call';

function committed(files: Files, root = repositoryWith()) {
  writeFiles(root, files);
  runGit(root, 'add', '--all', '--force');
  runGit(root, 'commit', '--quiet', '-m', 'Work');
  return root;
}

test('lists the changed files, then shows one, and leaves the index alone', async () => {
  const root = committed({ 'src/a b.txt': 'one\ntwo\n', 'gone.txt': 'bye\n', 'touched.txt': 'same\n' });
  writeFiles(root, { 'src/a b.txt': 'one\n2\n', 'new[1].txt': 'hello\n' });
  rmSync(join(root, 'gone.txt'));
  utimesSync(join(root, 'touched.txt'), 1, 1);
  const index = readFileSync(join(root, '.git/index'));
  const call = toolsIn(root);
  expect(await call('diff')).toBe(
    'Changed since "HEAD". Give a path for its diff.\ngone.txt (deleted, +0 -1)\nnew[1].txt (untracked)\nsrc/a b.txt (modified, +1 -1)',
  );
  expect(await call('diff', { path: 'src/a b.txt' })).toBe(
    'src/a b.txt (modified, +1 -1)\n@@ -1,2 +1,2 @@\n one\n-two\n+2',
  );
  expect(await call('diff', { path: 'new[1].txt' })).toBe('new[1].txt (untracked)\n@@ -0,0 +1,1 @@\n+hello');
  expect(await call('diff', { path: 'gone.txt' })).toContain('@@ -1,1 +0,0 @@\n-bye');
  expect(await call('diff', { path: 'touched.txt' })).toBe('No changes since "HEAD".');
  expect(readFileSync(join(root, '.git/index'))).toEqual(index);
});

test('compares with a ref, and stays within a root below the top of the repository', async () => {
  const root = committed({ 'app/a.txt': 'first\n', 'other.txt': 'first\n' });
  committed({ 'app/a.txt': 'second\n', 'other.txt': 'second\n' }, root);
  const call = toolsIn(join(root, 'app'));
  expect(await call('diff', { ref: 'HEAD~1' })).toMatch(/diff\.\na.txt \(modified, \+1 -1\)$/);
  expect(await call('diff', { ref: 'HEAD~1', path: 'a.txt' })).toContain('-first\n+second');
});

test('asks the nested repository that a path lies in, but none behind a link to elsewhere', async () => {
  const root = repositoryWith({ 'lib/a.txt': 'first\n' });
  runGit(join(root, 'lib'), 'init', '--quiet');
  committed({}, join(root, 'lib'));
  writeFiles(root, { 'lib/a.txt': 'second\n' });
  const elsewhere = committed({ 'gone.txt': 'marmalade\n' });
  rmSync(join(elsewhere, 'gone.txt'));
  symlinkSync(elsewhere, join(root, 'link'));
  const call = toolsIn(root);
  expect(await call('diff', { path: 'lib/a.txt' })).toContain('-first\n+second');
  expect(await call('diff', { path: 'link/gone.txt' })).toMatch(/^! .*link-outside/);
});

test('shows unsaved text', async () => {
  const root = committed({ 'a.txt': 'saved\n' });
  const { workspace } = requestFor(root, {
    workspace: { unsaved: { [uriOfPath(join(root, 'a.txt'))]: 'typed\n' } },
  });
  expect(await toolsIn(root, { workspace })('diff', { path: 'a.txt' })).toBe(
    'a.txt (unsaved)\n@@ -1,1 +1,1 @@\n-saved\n+typed',
  );
});

test('redacts both sides, also where a hunk would start inside a private key', async () => {
  const [key, token] = [fakePrivateKey(), fakeGithubToken()];
  const utf16 = Buffer.from(`\uFEFF${token}\n`, 'utf16le');
  const root = committed({ 'a.txt': `${key}\nold\n${token}\n`, 'wide.txt': utf16 });
  writeFiles(root, { 'a.txt': `${key}\nnew\n`, 'wide.txt': 'plain\n' });
  const call = toolsIn(root);
  const text = await call('diff', { path: 'a.txt' });
  expect(text).toContain('-old\n-[REDACTED: GitHub token]\n+new');
  for (const line of key.split('\n').slice(1, -1)) expect(text).not.toContain(line);
  expect(await call('diff', { path: 'wide.txt' })).toContain('-[REDACTED: GitHub token]\n+plain');
});

test('keeps out changed and deleted files that the rules or the user keep out', async () => {
  const deleted = ['id_rsa', 'private/a.txt', '.env', 'off.txt'];
  const hidden = [...deleted, 'changed.pem', 'untracked.log'];
  const rules = { '.contextfitignore': 'private/\n', '.gitignore': '.env\n*.log\n' };
  const root = committed({ ...rules, ...Object.fromEntries(hidden.map((path) => [path, 'marmalade\n'])) });
  for (const path of deleted) rmSync(join(root, path));
  rmSync(join(root, 'private'), { recursive: true });
  writeFiles(root, { 'changed.pem': 'jam\n' });
  runGit(root, 'rm', '--cached', 'untracked.log');
  const call = toolsIn(root, { selection: setTicked({}, [uriOfPath(join(root, 'off.txt'))], false) });
  expect(await call('diff')).toMatch(/diff\.\n\(6 changed files not available to tools\)$/);
  for (const path of hidden) expect(await call('diff', { path })).toMatch(/^! .*$/);
});

test('says why there is no diff', async () => {
  const root = committed({ 'a.txt': 'a\n' });
  const call = toolsIn(root);
  expect(await call('diff', { ref: '--output=x' })).toMatch(/^! .*cannot start with "-"/);
  for (const ref of ['nope', 'HEAD:a.txt', '^HEAD', 'a\0'])
    expect(await call('diff', { ref })).toMatch(/^! git knows no commit/);
  expect(await toolsIn(folderWith({ 'a.txt': 'a' }))('diff')).toMatch(/^! .*not in a git repository/);
  expect(await toolsIn(repositoryWith({ 'a.txt': 'a' }))('diff')).toMatch(
    /^There are no commits yet[^]*\na.txt \(added\)$/,
  );
  const { workspace } = requestFor(root, { workspace: { trusted: false } });
  expect(await toolsIn(root, { workspace })('diff')).toMatch(/^! .*untrusted/);

  vi.stubEnv('PATH', folderWith());
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await call('diff')).toBe('! There is no diff. Git is not installed, or not on PATH.');
});

test('shows a range or one commit as it was, under the same rules', async () => {
  const token = fakeGithubToken();
  const root = committed({ 'a.txt': 'one\n', 'gone.txt': 'bye\n' });
  rmSync(join(root, 'gone.txt'));
  committed({ 'a.txt': `two ${token}\n`, 'later-gone.txt': 'hi\n', id_rsa: 'k\n', '.env': 'A=b\n' }, root);
  runGit(root, 'rm', '--quiet', 'later-gone.txt', '.env');
  committed({ 'a.txt': 'three\n', '.gitignore': '.env\n' }, root);
  writeFiles(root, { 'a.txt': 'four\n', 'new.txt': 'new\n' });
  const call = toolsIn(root);
  expect((await call('diff', { ref: 'HEAD~2..HEAD~1' })).split('\n')).toEqual([
    'Changed in "HEAD~2..HEAD~1". Give a path for its diff.',
    'a.txt (modified, +1 -1)',
    'gone.txt (deleted, +0 -1)',
    'later-gone.txt (added, +1 -0)',
    '(2 changed files not available to tools)',
  ]);
  const hunks = await call('diff', { ref: 'HEAD~1^!', path: 'a.txt' });
  expect(hunks).toContain('\n-one\n+two ');
  expect(hunks).not.toContain(token);
  expect(await call('diff', { ref: 'HEAD~1^!', path: 'later-gone.txt' })).toContain('\n+hi');
  expect(await call('diff', { ref: 'HEAD~1^!', path: 'id_rsa' })).toMatch(/^! .*not available/);
  expect(await call('diff', { ref: 'HEAD..HEAD~1' })).toMatch(/^No changes in "HEAD..HEAD~1".\n.*older end/);
  expect(await call('diff', { ref: 'HEAD..--all' })).toMatch(/^! .*cannot start with "-"/);
  expect(await call('diff', { ref: 'nope..HEAD' })).toMatch(/^! .*no branch, tag or commit "nope"/);
});
