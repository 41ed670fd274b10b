import fc from 'fast-check';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add } from '../../../../src/engine/selection/selection';
import { StoredSummary } from '../../../../src/node/documents/cache/storedSummary';
import { SummaryCache } from '../../../../src/node/documents/cache/summaryCache';
import { LocalPacker } from '../../../../src/node/packer/localPacker';
import { DISK, uriOfPath } from '../../../../src/node/platform/disk';
import { LIMITS } from '../../../../src/node/platform/limits';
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
  'src/app.ts': 'export function total(rows) {\n  if (rows) {\n    return parse_x(rows);\n  }\n}\n'.repeat(
    60,
  ),
  'logo.bin': '\0\0\0\x01\x02\0\0',
};
const cachedFiles = (folder) => fs.readdirSync(folder).map((name) => join(folder, name));

function summaryWith(words) {
  const summary = new StoredSummary();
  summary.set('words', words);
  return summary;
}

/** Waits until the clock has moved on, as a file is not cached within one tick of its last change. */
async function settled() {
  const later = Date.now() + 40;
  await eventually(() => expect(Date.now()).toBeGreaterThan(later));
}

/** A new packer, as in a new process. */
async function packWith(cacheFolder, request, { assets = DIST, limits = LIMITS } = {}) {
  const packer = new LocalPacker({ fileSystem: DISK, assets, cacheFolder, limits });
  const packed = await packer.pack({ ...request, workspace: { ...request.workspace, usesCache: true } });
  await packer.flush();
  return packed;
}

test('an edit between a stat that was taken ahead and its use is counted', async () => {
  const [root, cacheFolder] = [folderWith({ 'b.txt': 'old\n' }), folderWith({})];
  const [gone, edited] = ['a.txt', 'b.txt'].map((name) => uriOfPath(join(root, name)));
  const request = {
    ...requestFor(root, { workspace: { usesCache: true } }),
    selection: add({}, [gone, edited]),
  };
  await settled();
  await packWith(cacheFolder, request);
  // Only the missing file has no stat from ahead, so this runs just before the next file is opened.
  const statNow = (uri) => {
    if (uri === gone) {
      writeFiles(root, { 'b.txt': 'one two three\n' });
      packer.notify([{ uri: edited, kind: 'changed' }]);
    }
    return DISK.statNow(uri);
  };
  const limits = { ...LIMITS, serialStatFiles: 0 };
  const packer = new LocalPacker({ fileSystem: { ...DISK, statNow }, assets: DIST, cacheFolder, limits });
  const { files } = await packer.count(request, request.settings.tokenizer);
  expect(files).toMatchObject([{ path: 'b.txt', tokens: 4 }]);
});

test('a warm pack is a cold one, whatever has changed', { timeout: 240_000 }, async () => {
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
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 8, maxLength: 10 }),
    fc.boolean(),
    async (steps, isLarge) => {
      const limits = isLarge ? { ...LIMITS, heldBytes: 0, serialStatFiles: 0 } : LIMITS;
      const [root, cache, assets] = [repositoryWith(), folderWith(), folderWith({ 'commands.js': '' })];
      for (const name of ['vocab', 'syntax', 'stat.js']) fs.symlinkSync(join(DIST, name), join(assets, name));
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
        else if ('version' in one) writeFiles(assets, { 'commands.js': `${one.version}` });
        else if ('encoding' in one) {
          settings = { ...settings, tokenizer: { encoding: one.encoding, factor: 1, exact: true } };
          workspace = { encodings: { [uriOfPath(root)]: one.charset } };
        }
        await settled();
        const request = requestFor(root, { settings, workspace });
        expect(await packWith(cache, request, { assets, limits })).toEqual(await localPacker().pack(request));
      }
    },
  );
  await fc.assert(property, { seed: 16, numRuns: Number(process.env.PROPERTY_RUNS ?? 6) });
});

test.each([[[false, true]], [[true, false, true]]])(
  'after the cache was turned %j, the next start reads nothing that was counted meanwhile',
  async (turns) => {
    const [root, cacheFolder] = [folderWith({ 'a.txt': 'one\n', 'b.txt': 'two\n' }), folderWith()];
    const read: string[] = [];
    const fileSystem = { ...DISK, read: (uri) => (read.push(uri), DISK.read(uri)) };
    const start = () => new LocalPacker({ fileSystem, assets: DIST, cacheFolder });
    const requestWith = (usesCache) => requestFor(root, { workspace: { usesCache } });
    const packer = start();
    for (const isOn of turns) {
      if (!isOn) {
        writeFiles(root, { 'b.txt': 'two and three\n' });
        packer.notify([{ uri: uriOfPath(join(root, 'b.txt')), kind: 'changed' }]);
      }
      await settled();
      await packer.overview(requestWith(isOn));
    }
    await packer.flush();
    read.length = 0;
    const { files } = await start().count(requestWith(true), requestWith(true).settings.tokenizer);
    expect([files.map(({ tokens }) => tokens), read]).toEqual([[2, 4], []]);
  },
);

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
  expect([files.length, read]).toEqual([15, [uriOfPath(join(root, 'src/a/mod.py'))]]);
});

test('after a handover, only the files that had an event are checked', async () => {
  const [root, cacheFolder] = [folderWith(FILES), folderWith()];
  await settled();
  const request = requestFor(root, { workspace: { usesCache: true } });
  const first = new LocalPacker({ fileSystem: DISK, assets: DIST, cacheFolder });
  await first.overview(request);
  await first.flush();

  const checked: string[] = [];
  const fileSystem = { ...DISK, statNow: (uri) => (checked.push(uri), DISK.statNow(uri)) };
  const next = new LocalPacker({ fileSystem, assets: DIST, cacheFolder });
  next.takeOver(first.handOver());
  writeFiles(root, { 'src/a/mod.py': 'changed\n' });
  const uri = uriOfPath(join(root, 'src/a/mod.py'));
  next.notify([{ uri, kind: 'changed' }]);
  expect(await next.overview(request)).toEqual(await localPacker().overview(requestFor(root)));
  expect(checked).toEqual([uri]);
});

test('after a handover, a file that was ignored is not taken on trust', async () => {
  const root = folderWith({ '.gitignore': 'a.txt\n', 'a.txt': 'one', 'b.txt': 'one' });
  const [first, next] = [localPacker(), localPacker()];
  await first.overview(requestFor(root));
  next.takeOver(first.handOver());
  await next.read(requestFor(root, { picks: ['a.txt'] }));
  writeFiles(root, { 'a.txt': 'one two three', '.gitignore': '' });
  next.notify([{ uri: uriOfPath(join(root, '.gitignore')), kind: 'changed' }]);
  expect(await next.overview(requestFor(root))).toEqual(await localPacker().overview(requestFor(root)));
});

test('rows without counts are spared only where the cache has the files', async () => {
  const [root, cacheFolder] = [folderWith(FILES), folderWith()];
  await settled();
  const request = requestFor(root, { workspace: { usesCache: true } });
  const rows = async (unlessCached) => {
    const packer = new LocalPacker({ fileSystem: DISK, assets: DIST, cacheFolder });
    return (await packer.partialOverview({ ...request, unlessCached })).pending?.length;
  };
  expect(await rows(true)).toBe(15);
  await packWith(cacheFolder, request);
  expect([await rows(true), await rows(false)]).toEqual([undefined, 15]);
});

test('a second pack cuts by the sections that the first one parsed', async () => {
  // The line scan is misled by a line at the margin.
  const method = (n) =>
    `  run${n}(\n    a,\n  ) {\n    if (a)\nreturn ${n};\n${'    work(a);\n'.repeat(12)}  }\n`;
  const root = folderWith({
    'a.ts': `class A {\n${Array.from({ length: 30 }, (_, n) => method(n)).join('')}}\n`,
  });
  const [cache, assets] = [folderWith(), folderWith()];
  for (const name of ['vocab', 'syntax']) fs.symlinkSync(join(DIST, name), join(assets, name));
  const bare = folderWith();
  fs.symlinkSync(join(DIST, 'vocab'), join(bare, 'vocab'));
  await settled();
  const request = requestFor(root, { settings: { budget: 900 } });
  const parsed = await packWith(cache, request, { assets });
  expect((await packWith(folderWith(), request, { assets: bare })).text).not.toBe(parsed.text);
  expect(await packWith(cache, request, { assets: bare })).toEqual(parsed);
});

test('the cache is private, and holds no secret and no text', async () => {
  const root = folderWith({
    ...FILES,
    '.env': `PASSWORD=${PASSWORD}\n`,
    'src/key.py': `def ${PASSWORD}():\n    return "${TOKEN}"\n`,
    'src/a.test.js': "it('Sells for parse_a', () => {\n  check(1);\n  check(2);\n});\n".repeat(200),
  });
  const cache = join(folderWith(), 'summaries');
  await settled();
  for (const task of [undefined, 'Why does parse_a fail?'])
    await packWith(cache, requestFor(root, { settings: { budget: 1_300, task } }));
  await packWith(cache, requestFor(root, { picks: ['src/a.test.js'], settings: { budget: 2_000 } }));
  const stored = cachedFiles(cache)
    .map((path) => fs.readFileSync(path, 'latin1'))
    .join();
  expect(stored).toContain('parse_b');
  expect(stored).toContain('"name":{"start":4,');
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

test('in a selection too large to hold, a file that keeps changing is still packed', async () => {
  const root = folderWith({ 'busy.log': 'one\n', 'z.txt': 'z\n' });
  let lines = 'one\n';
  const stat = async (uri) => {
    await settled();
    return DISK.stat(uri);
  };
  const read = async (uri) => {
    const bytes = await DISK.read(uri);
    if (uri.endsWith('busy.log')) writeFiles(root, { 'busy.log': (lines += 'more\n') });
    return bytes;
  };
  const fileSystem = { ...DISK, statNow: undefined, stat, read };
  const packer = new LocalPacker({ fileSystem, assets: DIST, limits: { ...LIMITS, heldBytes: 0 } });
  expect((await packer.pack(requestFor(root))).text).toContain('one\nmore\n</file>');
});

test.each([
  ['cut short', (path) => fs.truncateSync(path, fs.statSync(path).size >> 1)],
  ['empty', (path) => fs.truncateSync(path)],
  [
    'changed in one figure',
    (path) =>
      fs.writeFileSync(path, fs.readFileSync(path, 'latin1').replace(/.(?=.{27}\[\[")/s, '9'), 'latin1'),
  ],
  [
    'overwritten in its large values',
    (path) => fs.writeFileSync(path, fs.readFileSync(path).fill(7, 20, 120)),
  ],
  ['a folder, so that it can be neither read nor written', (path) => (fs.rmSync(path), fs.mkdirSync(path))],
])('a cache file that is %s changes nothing', async (_, damage) => {
  const [root, cache] = [folderWith(FILES), folderWith()];
  await settled();
  const request = requestFor(root, { settings: { budget: 1_300, task: 'Why does parse_c fail?' } });
  const first = await packWith(cache, request);
  const bytes = () => cachedFiles(cache).map((path) => fs.statSync(path).isFile() && fs.readFileSync(path));
  const whole = bytes();
  cachedFiles(cache).forEach(damage);
  expect(bytes()).not.toEqual(whole);
  expect(await packWith(cache, request)).toEqual(first);
});

test("once another process has rewritten a shard, a value there is lost, and never another version's", async () => {
  const root = uriOfPath(folderWith({ a: '' }));
  const folder = folderWith();
  const write = async (key, word) => {
    const cache = new SummaryCache(folder, DIST);
    cache.set(root, `${root}/a`, key, summaryWith(new Uint32Array(50_000).fill(word)));
    await cache.flush();
  };
  await write(1, 11);
  const opened = () => new SummaryCache(folder, DIST).get(root, `${root}/a`, 1)!;
  const [before, after] = [opened(), opened()];
  expect(before.get('words')?.[9_999]).toBe(11);
  await write(2, 22);
  expect(after.get('words')).toBeUndefined();
  expect(opened()).toBeUndefined();
});

test('every kind of value comes back as it was set, before and after it is written', async () => {
  const numbers = fc.uint32Array({ maxLength: 50 });
  const steps = fc.array(fc.oneof(fc.nat(300), fc.nat(20_000_000)), { maxLength: 100 });
  const property = fc.asyncProperty(
    numbers,
    steps,
    fc.string({ unit: 'binary' }),
    async (uses, byLine, defines) => {
      let total = 0;
      const values = {
        uses,
        words: new Uint32Array(40_000).fill(uses.length),
        defines,
        'o200k_base by line': Uint32Array.from([0, ...byLine], (step) => (total += step)),
      };
      const [root, folder] = ['file:///root', folderWith()];
      const [cache, summary] = [new SummaryCache(folder, DIST), new StoredSummary()];
      cache.set(root, `${root}/a`, 1, summary);
      for (const [name, value] of Object.entries(values)) summary.set(name as never, value);
      const read = (from) => Object.keys(values).map((name) => String(from.get(name)));
      const expected = Object.values(values).map(String);
      expect(read(summary)).toEqual(expected);
      await cache.flush();
      expect(read(summary)).toEqual(expected);
      expect(read(new SummaryCache(folder, DIST).get(root, `${root}/a`, 1))).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 16, numRuns: 15 });
});

test('past its size, the cache drops the workspace that was used longest ago', async () => {
  const folder = folderWith();
  const open = () => new SummaryCache(folder, DIST, 25_000);
  const has = (root) => open().get(root, `${root}/a`, 'key') !== undefined;
  for (const root of ['file:///one', 'file:///two', 'file:///three']) {
    await settled();
    has('file:///one');
    const cache = open();
    cache.set(root, `${root}/a`, 'key', summaryWith(new Uint32Array(2_500)));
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
