import fc from 'fast-check';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { StoredSummary } from '../../../../src/node/documents/cache/shard';
import { SummaryCache } from '../../../../src/node/documents/cache/summaryCache';
import { LocalPacker } from '../../../../src/node/packer/localPacker';
import { DISK, uriOfPath } from '../../../../src/node/platform/disk';
import { eventually } from '../../../support/eventually';
import { folderWith, repositoryWith, runGit, writeFiles } from '../../../support/folders';
import { CLI, cli, DIST, localPacker, requestFor } from '../../../support/product';
import { fakeGithubToken } from '../../../support/secrets';
import { commit } from '../../sources/git/repositories';

const TOKEN = fakeGithubToken();
const PASSWORD = 'vK83hq0Zt7mWx';
const python = (name) =>
  `def ${name}(row):\n    """Reads the quartz ledger."""\n    return row.split()\n\n`.repeat(20);
const FILES = {
  'README.md': '# Shop\n\nSells things.\n',
  ...Object.fromEntries([...'abcdefghijkl'].map((name) => [`src/${name}/mod.py`, python(`parse_${name}`)])),
  'logo.bin': '\0\0\0\x01\x02\0\0',
};
const cachedFiles = (folder) => fs.readdirSync(folder).map((name) => join(folder, name));

/** Waits until the clock has moved on, as a file is not cached within one tick of its last change. */
async function settled() {
  const later = Date.now() + 40;
  await eventually(() => expect(Date.now()).toBeGreaterThan(later));
}

/** A new packer, as in a new process. */
async function packWith(cacheFolder, request, { assets = DIST, fileSystem = DISK } = {}) {
  const packer = new LocalPacker({ fileSystem, assets, cacheFolder });
  const packed = await packer.pack({ ...request, workspace: { ...request.workspace, usesCache: true } });
  await packer.flush();
  return packed;
}

test('a warm pack is a cold one, whatever has changed', async () => {
  const file = fc.constantFrom('src/a/mod.py', 'src/b/mod.py', 'src/c/mod.md', '.env');
  const texts = [
    python('parse_x'),
    python('parse_y'),
    `PASSWORD=${PASSWORD}\n`,
    `use(${PASSWORD})\n`,
    `// ${TOKEN}\n`,
    'caf\xe9\r\n',
    '</file>\n',
  ];
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.record({ write: file, text: fc.constantFrom(...texts) }) },
    fc.record({ rename: file, to: file }),
    fc.record({ ignore: fc.constantFrom('', 'src/a/\n', '.env\n') }),
    fc.record({ branch: fc.constantFrom('one', 'two') }),
    fc.record({
      task: fc.constantFrom(undefined, 'Why does parse_x fail?', 'ledger lesen'),
      lineNumbers: fc.boolean(),
    }),
    fc.record({
      encoding: fc.constantFrom('cl100k_base', 'o200k_base'),
      charset: fc.constantFrom('utf8', 'koi8-r'),
    }),
    fc.record({ version: fc.nat() }),
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 10 }), async (steps) => {
    const [root, cache, assets] = [repositoryWith(), folderWith(), folderWith({ 'cli.js': '' })];
    for (const name of ['vocab', 'syntax']) fs.symlinkSync(join(DIST, name), join(assets, name));
    commit(root, FILES);
    runGit(root, 'branch', 'one');
    commit(root, { 'src/d/mod.py': python('parse_z') });
    runGit(root, 'branch', 'two');
    let [settings, workspace] = [{ budget: 1_300 } as object, {}];
    for (const one of [{}, ...steps]) {
      if ('write' in one) {
        // The same size and time stamp, as after `touch -r`.
        writeFiles(root, { [one.write]: Buffer.from(one.text, 'latin1') });
        fs.utimesSync(join(root, one.write), 1e9, 1e9);
      } else if ('rename' in one && fs.existsSync(join(root, one.rename)))
        fs.renameSync(join(root, one.rename), join(root, one.to));
      else if ('ignore' in one) writeFiles(root, { '.gitignore': one.ignore });
      else if ('branch' in one) runGit(root, 'checkout', '--quiet', '--force', one.branch);
      else if ('task' in one) settings = { ...settings, ...one };
      else if ('version' in one) writeFiles(assets, { 'cli.js': `${one.version}` });
      else if ('encoding' in one) {
        settings = { ...settings, tokenizer: { encoding: one.encoding, factor: 1, exact: true } };
        workspace = { encodings: { [uriOfPath(root)]: one.charset } };
      }
      await settled();
      const request = requestFor(root, { settings, workspace });
      expect(await packWith(cache, request, { assets })).toEqual(await localPacker().pack(request));
    }
  });
  await fc.assert(property, { seed: 16, numRuns: Number(process.env.PROPERTY_RUNS ?? 6) });
});

test('a second count opens only what has changed', async () => {
  const [root, cache] = [folderWith({ ...FILES, '.env': `PASSWORD=${PASSWORD}\n` }), folderWith()];
  await settled();
  await packWith(cache, requestFor(root));
  writeFiles(root, { 'src/a/mod.py': 'changed\n' });
  const read: string[] = [];
  const fileSystem = { ...DISK, read: (uri) => (read.push(uri), DISK.read(uri)) };
  const packer = new LocalPacker({ fileSystem, assets: DIST, cacheFolder: cache });
  const request = requestFor(root, { workspace: { usesCache: true } });
  const { files } = await packer.count(request, request.settings.tokenizer);
  expect([files.length, read]).toEqual([14, [uriOfPath(join(root, 'src/a/mod.py'))]]);
});

test('the cache is private, and holds no secret and no text', async () => {
  const root = folderWith({
    ...FILES,
    '.env': `PASSWORD=${PASSWORD}\n`,
    'src/key.py': `def ${PASSWORD}():\n    return "${TOKEN}"\n`,
  });
  const cache = join(folderWith(), 'summaries');
  await settled();
  for (const task of [undefined, 'Why does parse_a fail?'])
    await packWith(cache, requestFor(root, { settings: { budget: 1_300, task } }));
  const stored = cachedFiles(cache)
    .map((path) => fs.readFileSync(path, 'latin1'))
    .join();
  expect(stored).toContain('parse_b');
  for (const text of [PASSWORD, TOKEN, 'quartz', 'split', 'Sells']) expect(stored).not.toContain(text);
  expect(new Set([cache, ...cachedFiles(cache)].map((path) => fs.statSync(path).mode & 0o777))).toEqual(
    new Set([0o700, 0o600]),
  );
});

test("a name that another file shows to be a secret stays out of the cache, also in that file's absence", async () => {
  const root = folderWith({ ...FILES, 'src/key.py': `def ${PASSWORD}():\n    pass\n` });
  const cache = folderWith();
  const isStoredAfterPack = async () => {
    await settled();
    await packWith(cache, requestFor(root, { settings: { budget: 1_300, task: 'Why does parse_a fail?' } }));
    return cachedFiles(cache).some((path) => fs.readFileSync(path, 'latin1').includes(PASSWORD));
  };
  expect(await isStoredAfterPack()).toBe(true);
  writeFiles(root, { '.env': `PASSWORD=${PASSWORD}\n` });
  expect(await isStoredAfterPack()).toBe(false);
  fs.rmSync(join(root, '.env'));
  expect(await isStoredAfterPack()).toBe(false);
});

test('a file that changes with no event before its text is needed is read anew', async () => {
  const [root, cache] = [folderWith(FILES), folderWith()];
  await settled();
  const request = requestFor(root, { workspace: { usesCache: true } });
  await packWith(cache, request);
  const packer = new LocalPacker({ fileSystem: DISK, assets: DIST, cacheFolder: cache });
  await packer.overview({ ...request, settings: { ...request.settings, budget: 100 } });
  writeFiles(root, { 'src/l/mod.py': 'changed\n' });
  expect(await packer.overview(request)).toEqual(await localPacker().overview(requestFor(root)));
});

test.each([
  ['cut short', (path) => fs.truncateSync(path, fs.statSync(path).size >> 1)],
  ['empty', (path) => fs.truncateSync(path)],
  [
    'changed in one figure',
    (path) =>
      fs.writeFileSync(path, fs.readFileSync(path, 'latin1').replace(/(?<="o200k_base":)\d/, '9'), 'latin1'),
  ],
  ['a folder, so that it can be neither read nor written', (path) => (fs.rmSync(path), fs.mkdirSync(path))],
])('a cache file that is %s changes nothing', async (_, damage) => {
  const [root, cache] = [folderWith(FILES), folderWith()];
  await settled();
  const first = await packWith(cache, requestFor(root));
  cachedFiles(cache).forEach(damage);
  expect(await packWith(cache, requestFor(root))).toEqual(first);
});

test('past its size, the cache drops the workspace that was used longest ago', async () => {
  const folder = folderWith();
  const open = () => new SummaryCache(folder, DIST, 25_000);
  const has = (root) => open().get(root, `${root}/a`, 'key') !== undefined;
  for (const root of ['file:///one', 'file:///two', 'file:///three']) {
    await settled();
    has('file:///one');
    const cache = open();
    cache.set(root, `${root}/a`, 'key', new StoredSummary({ words: new Uint32Array(2_500) }));
    await cache.flush();
  }
  expect(['file:///one', 'file:///two', 'file:///three'].map(has)).toEqual([true, false, true]);
});

test('on the command line: two at once, a kill in mid-write, a full disk, --no-cache and clearing', async () => {
  const [root, home] = [folderWith(FILES), folderWith()];
  const env = { ...process.env, XDG_CACHE_HOME: home };
  const args = ['pack', '--budget', '1300', '--task', 'Why does parse_c fail?'];
  await settled();
  const { out } = cli(root, [...args, '--no-cache'], { env });
  expect(fs.readdirSync(home)).toEqual([]);
  // No file may grow beyond nothing, and the signal for that is ignored, as on a full disk.
  expect(
    cli(root, args, { env, wrapper: ['sh', '-c', 'trap "" XFSZ; ulimit -f 0; exec "$@"', 'sh'] }),
  ).toMatchObject({ code: 0, out });

  const summaries = join(home, 'context-fit/summaries');
  const [killed, other] = [0, 1].map(() =>
    spawn(process.execPath, [CLI, ...args], { cwd: root, env, stdio: 'ignore' }),
  );
  const watcher = fs.watch(summaries, () => killed.kill('SIGKILL'));
  const exits = await Promise.all([killed, other].map((child) => once(child, 'exit')));
  watcher.close();
  expect(exits[1][0]).toBe(0);
  expect(cli(root, args, { env }).out).toBe(out);
  expect(cli(root, ['cache', 'clear'], { env }).code).toBe(0);
  expect(fs.existsSync(summaries)).toBe(false);
});
