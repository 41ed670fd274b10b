import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { originUri } from '../../../../src/engine/selection/origin';
import { add, setAllowedSecrets, setTicked } from '../../../../src/engine/selection/selection';
import { LocalPacker } from '../../../../src/node/packer/localPacker';
import { DISK, uriOfPath } from '../../../../src/node/platform/disk';
import { LIMITS } from '../../../../src/node/platform/limits';
import { addGitLog, type GitLogRange } from '../../../../src/node/sources/git/gitLog';
import { folderWith, runGit, writeFiles } from '../../../support/folders';
import { DIST, localPacker, requestFor } from '../../../support/product';
import { fakeCharacters, fakeGithubToken, fakePrivateKey } from '../../../support/secrets';
import { commit, diffRequest, onMain, SINCE_MAIN, STAGED, textsOf, WORKING } from './repositories';

const PICK = originUri('uncommitted diff');

function logRequest(root: string, range: GitLogRange) {
  return { ...requestFor(root), selection: addGitLog({}, uriOfPath(root), range) };
}

test('gives each changed file its own diff', async () => {
  const root = onMain({
    'src/a.txt': 'one\ntwo\n',
    'gone.txt': 'bye\n',
    'old.txt': 'moved\n',
    'run.sh': 'go\n',
  });
  writeFiles(root, { 'src/a.txt': 'one\n2\n', 'new.txt': 'hello', 'empty.txt': '' });
  rmSync(join(root, 'gone.txt'));
  runGit(root, 'mv', 'old.txt', 'moved.txt');
  chmodSync(join(root, 'run.sh'), 0o755);
  expect(await textsOf(diffRequest(root))).toEqual({
    'empty.txt.diff': '--- /dev/null\n+++ b/empty.txt\nThe file is empty.\n',
    'gone.txt.diff': '--- a/gone.txt\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-bye\n',
    'moved.txt.diff': '--- a/old.txt\n+++ b/moved.txt\nOnly renamed.\n',
    'new.txt.diff': '--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1,1 @@\n+hello\n\\ No newline at end of file\n',
    'run.sh.diff': 'old mode 100644\nnew mode 100755\n--- a/run.sh\n+++ b/run.sh\n',
    'src/a.txt.diff': '--- a/src/a.txt\n+++ b/src/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n',
  });
});

test('compares the index, the disk or unsaved text, as the scope says', async () => {
  const root = onMain({ 'a.txt': 'main\n', 'b.txt': 'saved\n', '.gitignore': '*.log' });
  runGit(root, 'switch', '--quiet', '-c', 'feature');
  commit(root, { 'a.txt': 'committed\n' });
  writeFiles(root, { 'a.txt': 'staged\n', 'c.log': '' });
  runGit(root, 'add', 'a.txt');
  writeFiles(root, { 'a.txt': 'working\n' });
  const unsaved = Object.fromEntries(
    ['b.txt', 'c.log'].map((name) => [uriOfPath(join(root, name)), 'typed\n']),
  );
  const ends = async (scope: Parameters<typeof diffRequest>[1]) =>
    Object.values<string>(await textsOf(diffRequest(root, scope, { workspace: { unsaved } }))).map((text) =>
      text.split('@@\n').at(-1),
    );
  expect(await ends(STAGED)).toEqual(['-committed\n+staged\n']);
  expect(await ends(WORKING)).toEqual(['-committed\n+working\n', '-saved\n+typed\n']);
  expect(await ends(SINCE_MAIN)).toEqual(['-main\n+working\n', '-saved\n+typed\n']);
});

test('skips what the rules or the user keep out, also when deleted or renamed, until it is picked', async () => {
  const names = ['yarn.lock', 'a.pem', 'id_rsa', 'private/a.txt', 'off/a.txt', 'private/moved.txt'];
  const root = onMain({
    '.contextfitignore': 'private/\n',
    ...Object.fromEntries(names.map((name) => [name, `marmalade ${name}\n`])),
  });
  writeFiles(root, {
    'yarn.lock': 'jam\n',
    'a.pem': 'jam\n',
    'private/a.txt': 'jam\n',
    'off/a.txt': 'jam\n',
  });
  writeFiles(root, { 'logo.png': new Uint8Array([137, 80, 0, 0]), 'api.go': '// @generated\n' });
  rmSync(join(root, 'id_rsa'));
  runGit(root, 'mv', 'private/moved.txt', 'public.txt');
  symlinkSync(join(folderWith({ 'outside.txt': 'marmalade' }), 'outside.txt'), join(root, 'link.txt'));
  const request = diffRequest(root);
  const selection = setTicked(request.selection, [uriOfPath(join(root, 'off'))], false);
  expect(await textsOf({ ...request, selection })).toEqual({
    'a.pem.diff': 'key-file',
    'api.go.diff': 'generated',
    'id_rsa.diff': 'key-file',
    'link.txt.diff': 'special-file',
    'logo.png.diff': 'binary',
    'off/a.txt.diff': 'excluded',
    'private/a.txt.diff': 'excluded',
    'public.txt.diff': 'excluded',
    'yarn.lock.diff': 'lock-file',
    'Other changes': `These files changed too, and their diffs are not shown.
a.pem: modified (key file)
api.go: added (generated)
id_rsa: deleted (key file)
link.txt: added (not a regular file)
logo.png: added (binary file)
yarn.lock: modified (lock file)
`,
  });
  const picked = add(selection, [`${PICK}/yarn.lock.diff`, uriOfPath(join(root, 'api.go'))]);
  expect(await textsOf({ ...request, selection: picked })).toMatchObject({
    'yarn.lock.diff': expect.stringContaining('+jam'),
    'api.go.diff': expect.stringContaining('+// @generated'),
  });
});

test('redacts both sides, reports what the diff shows, and can allow it', async () => {
  const [key, token, old, now] = [
    fakePrivateKey(),
    fakeGithubToken(),
    fakeCharacters(24, 1),
    fakeCharacters(24, 2),
  ];
  const root = onMain({ '.env': `SESSION=${old}\n`, 'a.txt': `${key}\nold\n${token}\n` });
  writeFiles(root, { '.env': `SESSION=${now}\n`, 'a.txt': `${key}\nnew\n` });
  const request = diffRequest(root);
  const { text, report } = await localPacker().pack(request);
  for (const secret of [token, old, now, ...key.split('\n').slice(1, -1)]) expect(text).not.toContain(secret);
  expect(text).toMatch(/^-SESSION=\[REDACTED.*\n\+SESSION=\[REDACTED/m);

  const { uri, secrets = [] } = report.files.find(({ path }) => path.endsWith('a.txt.diff'))!;
  expect(secrets.map(({ kind }) => kind)).toEqual(['GitHub token']);
  const lines = (await textsOf(request))['a.txt.diff'].split('\n');
  expect(lines[secrets[0].line - 1]).toBe('-[REDACTED: GitHub token]');
  const selection = setAllowedSecrets(request.selection, uri, [secrets[0].id]);
  expect((await localPacker().pack({ ...request, selection })).text).toContain(`-${token}`);
});

test('a removed row is not named among the other changes, and a long list is cut by lines', async () => {
  const root = onMain();
  writeFiles(root, Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`p${n}.lock`, 'a'])));
  const request = diffRequest(root);
  const selection = { ...request.selection, [`${PICK}/p0.lock.diff`]: { state: 'removed' as const } };
  const { text } = await localPacker().pack({
    ...request,
    selection,
    settings: { ...request.settings, budget: 1000 },
  });
  expect(text).toMatch(/not shown\.\np1\.lock: added \(lock file\)\n[^]*omitted/);
});

test('has the diff of a file outside a sparse checkout', async () => {
  const root = onMain({ 'far/a.txt': 'one\n' });
  runGit(root, 'switch', '--quiet', '-c', 'feature');
  commit(root, { 'far/a.txt': 'two\n' });
  runGit(root, 'sparse-checkout', 'set', 'near');
  expect(existsSync(join(root, 'far'))).toBe(false);
  expect((await textsOf(diffRequest(root, SINCE_MAIN)))['far/a.txt.diff']).toContain('-one\n+two\n');
});

test('calls an LFS pointer one, and knows a file that still matches its pointer', async () => {
  const pointer = (text: string) =>
    `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash('sha256').update(text).digest('hex')}\nsize ${text.length}\n`;
  const names = ['same.csv', 'edited.csv', 'unfetched.csv'];
  const root = onMain(Object.fromEntries(names.map((name) => [name, pointer('a,b\n')])));
  commit(root, { '.gitattributes': '*.csv filter=lfs\n' });
  writeFiles(root, { 'same.csv': 'a,b\n', 'edited.csv': 'a,c\n' });
  const request = diffRequest(root);
  const selection = add(request.selection, [uriOfPath(join(root, 'edited.csv'))]);
  expect(await textsOf({ ...request, selection })).toEqual({
    'edited.csv': 'a,c\n',
    'edited.csv.diff': 'lfs-pointer',
    'Other changes': expect.stringMatching(/\.\nedited\.csv: modified \(Git LFS pointer\)\n$/),
  });
  expect((await textsOf(requestFor(root)))['unfetched.csv']).toBe('lfs-pointer');
});

test('shows where a submodule has moved', async () => {
  const root = onMain();
  runGit(root, 'submodule', '--quiet', 'add', onMain(), 'lib');
  commit(root);
  commit(join(root, 'lib'));
  expect((await textsOf(diffRequest(root)))['lib.diff']).toMatch(/^-Subproject commit \w+\n\+Subproject/m);
});

test('runs no program that the repository configures, and leaves the index alone', async () => {
  const root = onMain({ 'a.txt': 'one\n', '.gitattributes': '* diff=own filter=own\n' });
  const mark = join(folderWith(), 'ran');
  const keys = ['diff.external', 'diff.own.command', 'diff.own.textconv', 'core.fsmonitor', 'core.pager'];
  for (const key of [...keys, 'filter.own.clean', 'filter.own.smudge', 'filter.own.process'])
    runGit(root, 'config', key, `touch '${mark}'; true`);
  runGit(root, 'config', 'filter.own.required', 'true');
  writeFiles(root, { 'a.txt': 'two\n' });
  utimesSync(join(root, '.gitattributes'), 1, 1);
  const index = readFileSync(join(root, '.git/index'));
  const request = diffRequest(root);
  const { text } = await localPacker().pack({
    ...request,
    selection: addGitLog(request.selection, uriOfPath(root), { commits: 1 }),
  });
  expect(text).toContain('-one\n+two');
  expect(existsSync(mark)).toBe(false);
  expect(readFileSync(join(root, '.git/index'))).toEqual(index);
});

test('fetches nothing for a partial clone, and says what it lacks', async () => {
  const origin = onMain({ 'a.txt': 'one\n' });
  commit(origin, { 'a.txt': 'two\n' });
  runGit(origin, 'config', 'uploadpack.allowFilter', 'true');
  const root = folderWith();
  runGit(root, 'clone', '--quiet', '--filter=blob:none', uriOfPath(origin), '.');
  const { problem } = await localPacker().pack(diffRequest(root, { of: 'since', ref: 'HEAD~1' }));
  expect(problem?.message).toMatch(/partial clone lacks/);
});

test('trusts what it has until it is notified or asked for fresh texts, and keeps unchanged parts', async () => {
  const root = onMain();
  writeFiles(root, { 'a.txt': 'a\n' });
  const packer = localPacker();
  const request = diffRequest(root);
  const rows = async (method: 'overview' | 'pack' = 'overview') =>
    (await packer[method](request)).report.files;
  const [first] = await rows();
  writeFiles(root, { 'b.txt': 'b\n' });
  packer.notify([{ uri: uriOfPath(`${root}-other/b.txt`), kind: 'created' }]);
  expect(await rows()).toHaveLength(1);
  packer.notify([{ uri: uriOfPath(join(root, 'b.txt')), kind: 'created' }]);
  const both = await rows();
  expect(both).toHaveLength(2);
  expect(both[0]).toBe(first);

  writeFiles(root, { 'c.txt': 'c\n' });
  expect(await rows('pack')).toHaveLength(3);
  commit(root);
  packer.notify([{ uri: uriOfPath(join(root, '.git')), kind: 'changed' }]);
  expect((await packer.overview(request)).report).toMatchObject({
    files: [],
    skipped: [{ uri: PICK, reason: 'no-changes' }],
  });
});

test('skips a version that is too large', async () => {
  const root = onMain({ 'large.txt': 'a\n'.repeat(100), 'small.txt': 'a\n' });
  writeFiles(root, { 'large.txt': 'b\n', 'small.txt': 'b\n' });
  const packer = new LocalPacker({ fileSystem: DISK, assets: DIST, limits: { ...LIMITS, fileBytes: 100 } });
  const { files, skipped } = (await packer.pack(diffRequest(root))).report;
  expect(skipped).toMatchObject([{ uri: `${PICK}/large.txt.diff`, reason: 'too-large' }]);
  expect(files.map(({ path }) => path.split('/')[1]).sort()).toEqual(['Other changes', 'small.txt.diff']);
});

test('logs the newest commits of the folder, redacted and without addresses', async () => {
  const root = onMain({ 'app/a.txt': '1' });
  runGit(root, 'switch', '--quiet', '-c', 'feature');
  commit(root, { 'other.txt': '2' }, 'Elsewhere');
  commit(root, { 'app/a.txt': '3' }, `Rotate\n\ncommit of ${fakeGithubToken()}`);
  const log = async (folder: string, range: GitLogRange) =>
    Object.values<string>(await textsOf(logRequest(folder, range)))[0].replace(/^commit \w+ [\d-]+ /gm, '');
  const newest = 'Test\n  Rotate\n\n  commit of [REDACTED: GitHub token]\n';
  expect(await log(root, { commits: 1 })).toBe(newest);
  expect(await log(root, { commits: 9, since: 'main' })).toBe(`${newest}\nTest\n  Elsewhere\n`);
  expect(await log(join(root, 'app'), { commits: 9 })).toBe(`${newest}\nTest\n  Start\n`);
  expect(await log(root, { commits: 9, since: 'feature' })).toBe('no-changes');
});

test('a refusal names the pick', async () => {
  const root = onMain();
  const problem = async (request: ReturnType<typeof diffRequest>) =>
    (await localPacker().pack(request)).problem;
  expect(await problem(diffRequest(root, { of: 'since', ref: 'gone' }))).toEqual({
    kind: 'bad-source',
    message: expect.stringMatching(/^\(diff since gone\): Git knows no branch/),
  });
  expect((await problem(diffRequest(root, WORKING, { workspace: { trusted: false } })))?.message).toMatch(
    /Restricted/,
  );
  expect((await problem(logRequest(root, { commits: 1, since: '-p' })))?.message).toMatch(/start with "-"/);
  expect((await problem(logRequest(root, { commits: 0 })))?.message).toMatch(/above 0/);
});
