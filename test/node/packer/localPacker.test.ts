import fc from 'fast-check';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { remove, setPinned, setTicked } from '../../../src/engine/selection/selection';
import { LocalPacker } from '../../../src/node/packer/localPacker';
import { DISK, uriOfPath } from '../../../src/node/platform/disk';
import { folderWith, repositoryWith, writeFiles } from '../../support/folders';
import { blocksOf, textOfTokens } from '../../support/packs';
import { DIST, localPacker, outcomes, requestFor } from '../../support/product';

test('ignored files and binaries stay out, and an ignored folder is reported once', async () => {
  const root = repositoryWith({
    '.gitignore': 'build/\n*.tmp\n',
    'a.ts': 'a',
    'a.tmp': 'x',
    'build/one.js': 'x',
    'build/deep/two.js': 'x',
    'logo.png': Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0, 0, 0, 0x0d),
  });
  expect(await outcomes(root)).toEqual({
    '.gitignore': 'packed',
    'a.ts': 'packed',
    'a.tmp': 'ignored',
    'build/': 'ignored',
    'logo.png': 'binary',
  });
});

test('unticked, removed and pinned files', async () => {
  const root = folderWith({ 'a.ts': 'a', 'b.ts': 'b', 'lib/c.ts': 'c' });
  const at = (path: string) => [uriOfPath(join(root, path))];
  const request = requestFor(root);
  const selection = setPinned(
    remove(setTicked(request.selection, at('a.ts'), false), at('b.ts')),
    at('lib'),
    true,
  );
  const { report, unticked } = await localPacker().pack({ ...request, selection });
  expect(report.files).toMatchObject([{ path: 'lib/c.ts', pinned: true }]);
  expect(unticked.map((file) => file.path)).toEqual(['a.ts']);
});

test('unsaved text stands in for the file, until it is dropped', async () => {
  const root = folderWith({ 'a.ts': 'saved\n' });
  const packer = localPacker();
  const text = async (unsaved: Record<string, string>) =>
    blocksOf((await packer.pack(requestFor(root, { workspace: { unsaved } }))).text).get('a.ts');
  expect(await text({})).toBe('saved\n');
  expect(await text({ [uriOfPath(join(root, 'a.ts'))]: 'typed\r\n' })).toBe('typed\n');
  expect(await text({})).toBe('saved\n');
});

test('the overview follows changes that it is told of, and a pack sees them untold', async () => {
  const root = folderWith({ 'a.ts': textOfTokens(10), 'old/b.ts': textOfTokens(20) });
  const uri = (path: string) => uriOfPath(join(root, path));
  const packer = localPacker();
  const counts = async (method: 'overview' | 'pack') =>
    (await packer[method](requestFor(root))).report.files.map((file) => `${file.path} ${file.tokens}`);
  expect(await counts('overview')).toEqual(['a.ts 10', 'old/b.ts 20']);

  writeFiles(root, { 'a.ts': textOfTokens(30) });
  renameSync(join(root, 'old'), join(root, 'new'));
  expect(await counts('overview')).toEqual(['a.ts 10', 'old/b.ts 20']);
  packer.notify([
    { uri: uri('a.ts'), kind: 'changed' },
    { uri: uri('old'), kind: 'deleted' },
    { uri: uri('new'), kind: 'created' },
  ]);
  expect(await counts('overview')).toEqual(['a.ts 30', 'new/b.ts 20']);

  writeFiles(root, { 'a.ts': textOfTokens(40), 'c.ts': textOfTokens(50) });
  rmSync(join(root, 'new'), { recursive: true });
  expect(await counts('pack')).toEqual(['a.ts 40', 'c.ts 50']);
});

test('a change makes a live view list again just the picks that it can alter', async () => {
  const root = folderWith({ '.gitignore': 'out', 'a/x.ts': 'x', 'a/out/y.js': 'y', 'b/c/z.ts': 'z' });
  const listed: string[] = [];
  const list = (uri: string) => (listed.push(uri.slice(uriOfPath(root).length + 1)), DISK.list(uri));
  const packer = new LocalPacker({ fileSystem: { ...DISK, list }, assets: DIST });
  const request = requestFor(root, { picks: ['a', 'b/c'] });
  await packer.overview(request);
  const listedAfter = async (path: string, kind: 'created' | 'changed' | 'deleted') => {
    listed.length = 0;
    packer.notify([{ uri: uriOfPath(join(root, path)), kind }]);
    await packer.overview(request);
    return listed.filter((folder) => ['a', 'b/c'].includes(folder));
  };
  expect(await listedAfter('a/x.ts', 'changed')).toEqual([]);
  expect(await listedAfter('a/new.ts', 'created')).toEqual(['a']);
  expect(await listedAfter('a/out/new.js', 'created')).toEqual([]);
  expect(await listedAfter('a/out', 'deleted')).toEqual(['a']);
  expect(await listedAfter('b', 'deleted')).toEqual(['b/c']);
  expect(await listedAfter('b/other.ts', 'created')).toEqual([]);
  expect(await listedAfter('.gitignore', 'changed')).toEqual(['a', 'b/c']);
  expect(await listedAfter('a/out/.gitignore', 'changed')).toEqual(['b/c']);
});

test('files that cannot be read are rows in the report, never a failed pack', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const root = folderWith({ good: 'good', ...Object.fromEntries(names.map((name) => [name, name])) });
  const fault = fc.record({
    step: fc.constantFrom('stat', 'read'),
    code: fc.constantFrom('EACCES', 'EIO', 'ENOENT'),
  });
  const property = fc.asyncProperty(fc.subarray(names), fault, async (broken, { step, code }) => {
    const failing = (uri: string) =>
      broken.includes(uri.slice(uri.lastIndexOf('/') + 1))
        ? Promise.reject(Object.assign(new Error(uri), { code }))
        : DISK[step](uri);
    const packer = new LocalPacker({
      fileSystem: { ...DISK, statNow: undefined, [step]: failing },
      assets: DIST,
    });
    const { text, report } = await packer.pack(requestFor(root));
    expect(report.skipped.map((file) => file.path)).toEqual(broken);
    expect([...blocksOf(text).keys()]).toEqual([...names.filter((name) => !broken.includes(name)), 'good']);
  });
  await fc.assert(property, { seed: 8, numRuns: 30 });
});

test('a link that comes to lead to a .env file is redacted as one, though its text is the same', async () => {
  const text = 'DB_PASSWORD=hunter two\n';
  const root = folderWith({ 'a.txt': text, '.env': text });
  const [packer, request] = [localPacker(), requestFor(root, { picks: ['link.txt'] })];
  symlinkSync('a.txt', join(root, 'link.txt'));
  expect((await packer.pack(request)).text).toContain('hunter two');
  rmSync(join(root, 'link.txt'));
  symlinkSync('.env', join(root, 'link.txt'));
  expect((await packer.pack(request)).text).not.toContain('hunter two');
});

test('a comparison has the original and what the pack keeps', async () => {
  const root = folderWith({ 'a.txt': textOfTokens(5_000) });
  const request = requestFor(root, { settings: { budget: 1_000 } });
  const packer = localPacker();
  expect(await packer.compare(request, uriOfPath(join(root, 'a.txt')))).toEqual({
    original: textOfTokens(5_000),
    kept: blocksOf((await packer.pack(request)).text).get('a.txt'),
  });
});
