import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { baseName } from '../../../src/engine/model/uris';
import { TermIndex } from '../../../src/engine/rank/termIndex';
import { LocalPacker } from '../../../src/node/packer/localPacker';
import { DISK, uriOfPath } from '../../../src/node/platform/disk';
import { LIMITS } from '../../../src/node/platform/limits';
import { type Files, repositoryWith, writeFiles } from '../../support/folders';
import { DIST, requestFor, toolRequest } from '../../support/product';

/** A packer over real files, and the names of the `.txt` files that it has read since the last look. */
function project(files: Files, limits = LIMITS, onRead: (name: string) => void = () => {}) {
  const root = repositoryWith(files);
  const names: string[] = [];
  const read = async (uri: string) => {
    const bytes = await DISK.read(uri);
    if (uri.endsWith('.txt')) names.push(baseName(uri));
    onRead(baseName(uri));
    return bytes;
  };
  const packer = new LocalPacker({ fileSystem: { ...DISK, read }, assets: DIST, limits });
  const uriOf = (path: string) => uriOfPath(join(root, path));
  const request = requestFor(root);
  return {
    root,
    packer,
    request,
    uriOf,
    reads: () => names.splice(0).sort(),
    edit(path: string, text: string) {
      writeFiles(root, { [path]: text });
      packer.notify([{ uri: uriOf(path), kind: 'changed' }]);
    },
    async liveText(path: string) {
      await packer.overview(request);
      return (await packer.compare(request, uriOf(path)))?.original;
    },
  };
}

const numbered = (count: number, text = 'text\n'): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${100 + at}.txt`, text]));

test('a file that was edited while git ignored it comes back with its new text', async () => {
  const { root, edit, liveText } = project({ 'a.txt': 'old\n', '.gitignore': '' });
  expect(await liveText('a.txt')).toBe('old\n');
  edit('.gitignore', 'a.txt\n');
  expect(await liveText('a.txt')).toBeUndefined();
  writeFiles(root, { 'a.txt': 'new\n' });
  edit('.gitignore', '');
  expect(await liveText('a.txt')).toBe('new\n');
});

test('a file that a tool read before it was selected is checked when it is', async () => {
  const { root, packer, request, liveText } = project({ 'a.txt': 'old\n' });
  await packer.runTool(toolRequest(request, 'read', { path: 'a.txt' }));
  writeFiles(root, { 'a.txt': 'newer\n' });
  expect(await liveText('a.txt')).toBe('newer\n');
});

test('a link shows the edits of its target', async () => {
  const { root, edit, liveText } = project({ 'a.txt': 'old\n' });
  symlinkSync('a.txt', join(root, 'link.txt'));
  expect(await liveText('link.txt')).toBe('old\n');
  edit('a.txt', 'newer\n');
  expect(await liveText('link.txt')).toBe('newer\n');
});

test('a file in a linked folder shows the edits of its target', async () => {
  const { root, packer, uriOf, edit } = project({ 'app/b.txt': 'b\n', 'shared/a.txt': 'old\n' });
  symlinkSync('../shared', join(root, 'app/linked'));
  const request = requestFor(root, { picks: ['app'] });
  await packer.overview(request);
  edit('shared/a.txt', 'newer\n');
  expect((await packer.compare(request, uriOf('app/linked/a.txt')))?.original).toBe('newer\n');
});

test('an event during a count makes the next count read that file alone, even one that was being read', async () => {
  let isFirst = true;
  const { packer, request, reads, edit, liveText } = project(numbered(100), LIMITS, (name) => {
    if (name !== '102.txt' || !isFirst) return;
    isFirst = false;
    edit(name, 'edited\n');
  });
  await packer.overview(request);
  expect(reads()).toHaveLength(100);
  expect(await liveText('102.txt')).toBe('edited\n');
  expect(reads()).toEqual(['102.txt']);
});

test('the live view, Copy and the tools read a file once between them', async () => {
  const { packer, request, reads } = project(numbered(3));
  await packer.overview(request);
  expect((await packer.runTool(toolRequest(request, 'search', { query: 'text' }))).text).toContain('102.txt');
  await packer.pack(request);
  expect(reads()).toEqual(['100.txt', '101.txt', '102.txt']);
});

test('of what only tools have read, the least recently used goes once the bound is reached', async () => {
  const limits = { ...LIMITS, unwatchedBytes: 35_000 };
  const { root, packer, request, reads } = project(numbered(6, 'word\n'.repeat(2_000)), limits);
  const live = requestFor(root, { picks: ['100.txt'] });
  await packer.overview(live);
  const read = async (...names: number[]) => {
    for (const name of names) await packer.runTool(toolRequest(request, 'read', { path: `${name}.txt` }));
  };
  await read(101, 102, 103, 104, 105);
  reads();
  await read(100, 105, 101);
  await packer.overview(live);
  expect(reads()).toEqual(['101.txt']);
});

test("a chat turn and a tool call leave the live view's search alone", async () => {
  const { root, packer } = project(numbered(5, 'parse the invoice\nand the user\n'.repeat(100)));
  const request = requestFor(root, { settings: { budget: 600, task: 'invoice' } });
  await packer.overview(request);
  await packer.pack(requestFor(root, { settings: { budget: 600, task: 'user', omitTask: true } }));
  await packer.runTool(toolRequest(request, 'search', { query: 'parse' }));

  // A search pauses once for each file that it has to look through.
  const { search } = TermIndex.prototype;
  const checkpoint = vi.fn(async () => {});
  const spy = vi.spyOn(TermIndex.prototype, 'search').mockImplementation(function (this: TermIndex, files) {
    return search.call(this, files, checkpoint);
  });
  onTestFinished(() => spy.mockRestore());
  await packer.overview(request);
  expect(spy).toHaveBeenCalled();
  expect(checkpoint).not.toHaveBeenCalled();
  await packer.overview({ ...request, settings: { ...request.settings, task: 'user' } });
  expect(checkpoint).toHaveBeenCalledTimes(5);
});
