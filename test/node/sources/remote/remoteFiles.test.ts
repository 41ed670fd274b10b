import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { add, type Selection } from '../../../../src/engine/selection/selection';
import { cacheFolder, sizeOnDisk } from '../../../../src/node/platform/cacheFolder';
import { uriOfPath } from '../../../../src/node/platform/disk';
import { isOrigin } from '../../../../src/node/sources/registry';
import { parseRemoteAddress } from '../../../../src/node/sources/remote/remoteAddress';
import { fetchRemote } from '../../../../src/node/sources/remote/remoteFiles';
import { docxOf, paragraph } from '../../../support/documents';
import { folderWith, runGit } from '../../../support/folders';
import { localPacker, requestFor } from '../../../support/product';
import { fakeGithubToken } from '../../../support/secrets';
import { commit, onMain, textsOf } from '../git/repositories';

beforeEach(() => {
  vi.stubEnv('XDG_CACHE_HOME', folderWith());
  vi.stubEnv('GIT_ALLOW_PROTOCOL', 'file');
});
afterEach(() => void vi.unstubAllEnvs());

function fetched(address: string, options: Partial<Parameters<typeof fetchRemote>[1]> = {}) {
  return fetchRemote(parseRemoteAddress(address), { trusted: true, ...options });
}
async function requestOf(address: string) {
  return { ...requestFor(folderWith(), { picks: [] }), selection: (await fetched(address)).addTo({}) };
}
const textsAt = async (address: string) => textsOf(await requestOf(address));
const cached = async () => readdirSync(await cacheFolder('remotes'));

test('its files are skipped and redacted by our rules, and not by its own', async () => {
  const token = fakeGithubToken();
  const root = onMain({
    'a.txt': `${token}\n`,
    'yarn.lock': 'l',
    id_rsa: 'k',
    'b.bin': '\0\0\0\0',
    '.contextfitignore': 'a.txt\n!id_rsa\n',
  });
  symlinkSync(join(folderWith({ 'private.txt': 'private' }), 'private.txt'), join(root, 'link'));
  commit(root);
  const texts = await textsAt(uriOfPath(root));
  expect(texts).toMatchObject({
    'yarn.lock': 'lock-file',
    id_rsa: 'key-file',
    'b.bin': 'binary',
    link: 'special-file',
  });
  expect(texts['a.txt']).toContain('REDACTED');
  expect(texts['a.txt']).not.toContain(token);
});

test('takes a branch with a slash, a tag or a commit, and a path in it', async () => {
  const root = onMain({ 'src/a.txt': 'one', 'src2/b.txt': 'b' });
  const url = uriOfPath(root);
  const first = runGit(root, 'rev-parse', 'HEAD').trim();
  commit(root, { 'src/a.txt': 'two' });
  runGit(root, 'tag', '-a', '-m', 'Release', 'v2');
  commit(root, { 'src/a.txt': 'three' });
  runGit(root, 'branch', 'fix/menu');
  commit(root, { 'src/a.txt': 'four' });
  expect(await textsAt(`${url}#${first}/src`)).toEqual({ 'src/a.txt': 'one' });
  expect(await textsAt(`${url}#v2/src/a.txt`)).toEqual({ 'src/a.txt': 'two' });
  expect(await textsAt(`${url}#fix/menu/src`)).toEqual({ 'src/a.txt': 'three' });
  await expect(fetched(`${url}#main/nope`)).rejects.toThrow('has no folder or file "nope"');
  await expect(fetched(`${url}#--all`)).rejects.toThrow('It has no branch or tag "--all".');
  await expect(fetched(`${url}#${first.slice(0, 8)}`)).rejects.toThrow('needs its whole id');
});

test('fetches a commit once, follows the branch when added again, and bounds the cache', async () => {
  const root = onMain({ 'a.txt': 'one' });
  const onProgress = vi.fn();
  const first = await fetched(uriOfPath(root), { onProgress });
  expect(onProgress).toHaveBeenCalledWith({
    activity: expect.stringMatching(/ objects$/),
    done: 3,
    total: 3,
  });
  onProgress.mockClear();
  await fetched(uriOfPath(root), { onProgress });
  expect(onProgress).not.toHaveBeenCalled();

  const maxCacheBytes = 1.5 * sizeOnDisk(await cacheFolder('remotes'));
  commit(root, { 'a.txt': 'two' });
  const second = await fetched(uriOfPath(root), { maxCacheBytes });
  const request = requestFor(folderWith(), { picks: [] });
  expect(await textsOf({ ...request, selection: second.addTo(first.addTo({})) })).toEqual({ 'a.txt': 'two' });
  expect(await cached()).toHaveLength(1);
  const { problem } = await localPacker().pack({ ...request, selection: first.addTo({}) });
  expect(problem?.message).toContain('Add it again');

  commit(root, { 'a.txt': 'three' });
  await expect(fetched(uriOfPath(root), { maxCacheBytes: 10 })).rejects.toThrow('larger than');
});

test('two fetches at once share one entry', async () => {
  const url = uriOfPath(onMain({ 'a.txt': 'one' }));
  await Promise.all([fetched(url), fetched(url)]);
  expect(await cached()).toHaveLength(1);
});

test('credentials are in no message, selection or file of the cache', async () => {
  const root = onMain({ 'a.txt': 'one' });
  const address = uriOfPath(root).replace('//', '//ann:hunter2@localhost');
  const remote = await fetched(address);
  const selection = remote.addTo({});
  expect(isOrigin(Object.values(selection)[0].origin)).toBe(true);
  const files = readdirSync(await cacheFolder('remotes'), { recursive: true, withFileTypes: true });
  const stored = files
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'));
  rmSync(join(root, '.git'), { recursive: true });
  const failure = await fetched(address).catch((error) => error.stack);
  expect(failure).toMatch(/Cannot fetch file:.*does not appear to be a git repository/);
  expect(JSON.stringify([remote, selection, stored, failure])).not.toContain('hunter2');
});

test("a password in the address does not reach the user's credential helper", async () => {
  const server = createServer((request, response) =>
    response.writeHead(request.headers.authorization ? 200 : 401, { 'www-authenticate': 'Basic' }).end(),
  );
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const home = folderWith({ '.gitconfig': '[credential]\nhelper = store\n' });
  vi.stubEnv('HOME', home);
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(home, '.gitconfig'));
  vi.stubEnv('GIT_ALLOW_PROTOCOL', 'http');
  vi.stubEnv('no_proxy', '127.0.0.1');
  const { port } = server.address() as AddressInfo;
  await expect(fetched(`http://ann:hunter2@127.0.0.1:${port}/shop`)).rejects.toThrow('It is empty');
  expect(readdirSync(home)).toEqual(['.gitconfig']);
});

test('a document becomes text when the address, a glob or Include Anyway names it', async () => {
  const url = uriOfPath(onMain({ 'spec.docx': docxOf(paragraph('Totals')) }));
  const request = await requestOf(url);
  const textsIn = (selection: Selection) => textsOf({ ...request, selection });
  const asText = { 'spec.docx': 'Totals\n' };
  expect(await textsOf(request)).toEqual({ 'spec.docx': 'binary' });
  expect(await textsAt(`${url}#main/spec.docx`)).toEqual(asText);
  expect(await textsIn((await fetched(url, { globs: ['*.docx'] })).addTo({}))).toEqual(asText);
  const [pick] = Object.keys(request.selection);
  expect(await textsIn(add(request.selection, [`${pick}/spec.docx`]))).toEqual(asText);
});

test('Cancel leaves nothing behind', async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort(new Error('Cancelled')) };
  await expect(fetched(uriOfPath(onMain({ 'a.txt': 'one' })), options)).rejects.toThrow('Cancelled');
  expect(await cached()).toEqual([]);
});

test('nothing is fetched or read in Restricted Mode', async () => {
  const url = uriOfPath(onMain({ 'a.txt': 'one' }));
  await expect(fetched(url, { trusted: false })).rejects.toThrow('Restricted Mode');
  const request = await requestOf(url);
  const { problem } = await localPacker().pack({
    ...request,
    workspace: { ...request.workspace, trusted: false },
  });
  expect(problem?.message).toContain('Restricted Mode');
});
