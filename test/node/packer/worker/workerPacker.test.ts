import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { add } from '../../../../src/engine/selection/selection';
import { WorkerPacker, type WorkerPackerOptions } from '../../../../src/node/packer/worker/workerPacker';
import { uriOfPath } from '../../../../src/node/platform/disk';
import type { FileSystem } from '../../../../src/node/platform/fileSystem';
import { folderWith, writeFiles } from '../../../support/folders';
import { listen } from '../../../support/listen';
import { blocksOf, settingsWith, textOfTokens } from '../../../support/packs';
import { DIST, localPacker, requestFor } from '../../../support/product';

const VIRTUAL_FILES: Record<string, string> = {
  'memory:/root/.gitignore': 'b.ts',
  'memory:/root/a.ts': 'let a;\n',
  'memory:/root/b.ts': 'let b;\n',
};

const VIRTUAL: FileSystem = {
  async stat(uri) {
    if (uri === 'memory:/root') return { kind: 'folder', size: 0, stamp: '' };
    if (uri in VIRTUAL_FILES) return { kind: 'file', size: 1, stamp: '1' };
    throw Object.assign(new Error('Not found'), { code: 'ENOENT' });
  },
  list: async () => ['.gitignore', 'a.ts', 'b.ts', 'gone.ts'].map((name) => ({ name, kind: 'file' })),
  read: async (uri) => new TextEncoder().encode(VIRTUAL_FILES[uri]),
};

const VIRTUAL_REQUEST = {
  selection: add({}, ['memory:/root']),
  workspace: { roots: [{ uri: 'memory:/root', name: 'root' }], trusted: true, unsaved: {} },
  settings: settingsWith({}),
};

function workerPacker(fileSystem = VIRTUAL, options: Partial<WorkerPackerOptions> = {}) {
  const packer = new WorkerPacker({ workerPath: join(DIST, 'worker.js'), fileSystem, ...options });
  onTestFinished(() => packer.dispose());
  return packer;
}

test.each([true, false])(
  'the worker packs as this thread does, where a process may start: %s',
  async (mayFork) => {
    const request = requestFor(folderWith({ 'a.ts': 'let a;\n', 'b/c.md': '# C\n' }));
    const packer = workerPacker(VIRTUAL, { mayFork: () => mayFork });
    expect(await packer.pack(request)).toEqual(await localPacker().pack(request));
    expect(packer.pid !== undefined).toBe(mayFork);
  },
);

test('requests that overlap, or follow a cancelled one or a rest, each get their own selection', async () => {
  const root = folderWith({ 'a.ts': 'a', 'b.ts': 'b' });
  const [a, b] = ['a.ts', 'b.ts'].map((pick) => requestFor(root, { picks: [pick] }));
  const packer = workerPacker();
  const packed = async (request: typeof a) => (await packer.pack(request)).report.files[0]?.path;
  expect(await Promise.all([a, b, b, a].map(packed))).toEqual(['a.ts', 'b.ts', 'b.ts', 'a.ts']);
  await expect(packer.pack(b, { signal: AbortSignal.abort(new Error('late')) })).rejects.toThrow('late');
  expect(await packed(b)).toBe('b.ts');
  packer.release();
  expect(await packed(b)).toBe('b.ts');
});

test('it reads other schemes through the host', async () => {
  const { text, report } = await workerPacker().pack(VIRTUAL_REQUEST);
  expect(blocksOf(text).get('a.ts')).toBe('let a;\n');
  expect(report.skipped).toMatchObject([
    { path: 'b.ts', reason: 'ignored' },
    { path: 'gone.ts', reason: 'missing' },
  ]);
});

test("embeddings go through the host's fetch, which has the editor's proxy, and so do their failures", async () => {
  const { url, close } = await listen(async (request, response) => {
    const { model, input } = (await json(request)) as { model: string; input: string[] };
    response
      .writeHead(model === 'known' ? 200 : 404)
      .end(JSON.stringify({ embeddings: input.map((text) => [1, text.length]) }));
  });
  const hostFetch = vi.spyOn(globalThis, 'fetch');
  onTestFinished(() => {
    hostFetch.mockRestore();
    close();
  });
  const request = {
    ...requestFor(folderWith({ 'a.txt': textOfTokens(3_000) })),
    settings: settingsWith({ task: 'why', budget: 1_000 }),
  };
  const packer = workerPacker();
  const packed = async (model: string) =>
    JSON.stringify(
      await packer.pack({
        ...request,
        embeddings: { api: 'ollama', url, model, cacheFolder: folderWith({}) },
      }),
    );
  expect(await packed('known')).not.toContain('words alone');
  expect(hostFetch).toHaveBeenCalledTimes(2);
  expect(await packed('other')).toContain('failed: it answered HTTP 404.');
});

test('a cancelled request reads no further, and the next one is served', async () => {
  const controller = new AbortController();
  const reads: string[] = [];
  const packer = workerPacker({
    ...VIRTUAL,
    list(uri) {
      controller.abort(new Error('superseded'));
      return VIRTUAL.list(uri);
    },
    read(uri) {
      reads.push(uri);
      return VIRTUAL.read(uri);
    },
  });
  await expect(packer.pack(VIRTUAL_REQUEST, { signal: controller.signal })).rejects.toThrow('superseded');
  const { report } = await packer.pack(requestFor(folderWith({ 'a.ts': 'a' })));
  expect(report.files).toHaveLength(1);
  expect(reads).not.toContain('memory:/root/a.ts');
});

describe('a worker that dies', () => {
  /** The real worker, except that its first `deaths` starts run `death`. */
  function dying(deaths: number, death = 'process.exit(3)') {
    const script = `
      const { appendFileSync, statSync } = require('node:fs');
      appendFileSync(__dirname + '/starts', '.');
      if (statSync(__dirname + '/starts').size > ${deaths}) require(${JSON.stringify(join(DIST, 'worker.js'))});
      else ${death};`;
    const restarts: string[] = [];
    const workerPath = join(folderWith({ 'worker.cjs': script }), 'worker.cjs');
    return {
      packer: workerPacker(VIRTUAL, { workerPath, onRestart: (cause) => restarts.push(cause) }),
      restarts,
    };
  }

  test.each([
    ['process.exit(3)', 'exit code 3'],
    ['throw new RangeError("too deep")', 'exit code 1, RangeError: too deep'],
  ])('of %s is replaced by a thread, which answers the request', async (death, cause) => {
    const { packer, restarts } = dying(1, death);
    expect((await packer.pack(VIRTUAL_REQUEST)).text).toContain('let a;');
    expect(restarts).toEqual([`The worker that counts stopped: ${cause}`]);
    expect([packer.isRunning, packer.pid]).toEqual([true, undefined]);
  });

  test('for want of memory, as a thread, is replaced by one that may take more', async () => {
    const script = `
      const { resourceLimits } = require('node:worker_threads');
      if (resourceLimits.maxOldGenerationSizeMb === 2000) throw new Error('out of memory');
      require(${JSON.stringify(join(DIST, 'worker.js'))});`;
    const workerPath = join(folderWith({ 'worker.cjs': script }), 'worker.cjs');
    const onRestart = vi.fn();
    const packer = workerPacker(VIRTUAL, { workerPath, mayFork: () => false, onRestart });
    expect((await packer.pack(VIRTUAL_REQUEST)).text).toContain('let a;');
    expect(onRestart.mock.calls).toEqual([['The worker that counts stopped: out of memory']]);
  });

  test('twice fails that request, but not the next', async () => {
    const { packer } = dying(2);
    await expect(packer.pack(VIRTUAL_REQUEST)).rejects.toThrow('exit code 3');
    expect((await packer.pack(VIRTUAL_REQUEST)).text).toContain('let a;');
    expect(packer.pid).toBeDefined();
  });
});

test.runIf(process.platform === 'linux')(
  'where the system refuses a process, the worker is a thread',
  async () => {
    vi.stubEnv('TOO_LONG_TO_PASS_ON', 'x'.repeat(3_000_000));
    onTestFinished(() => void vi.unstubAllEnvs());
    const packer = workerPacker();
    expect((await packer.pack(VIRTUAL_REQUEST)).text).toContain('let a;');
    expect([packer.isRunning, packer.pid]).toEqual([true, undefined]);
  },
);

test('a worker with work left ends when its host is gone', async () => {
  const script = `require(${JSON.stringify(join(DIST, 'worker.js'))}); setInterval(() => {}, 1000); process.send({});`;
  const child = fork(join(folderWith({ 'worker.cjs': script }), 'worker.cjs'), { execArgv: [] });
  onTestFinished(() => void child.kill());
  await once(child, 'message');
  child.disconnect();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

describe('a worker at rest', () => {
  test('ends when idle, and the next one sees what changed unannounced', async () => {
    const packer = new WorkerPacker({ workerPath: join(DIST, 'worker.js'), fileSystem: VIRTUAL, idleMs: 1 });
    onTestFinished(() => packer.dispose());
    const root = folderWith({ 'a.txt': 'one' });
    await packer.overview(requestFor(root));
    await expect.poll(() => packer.isRunning).toBe(false);

    writeFiles(root, { 'a.txt': 'one two', 'b.txt': 'three' });
    packer.notify([]);
    expect(packer.isRunning).toBe(false);
    const { report } = await packer.overview(requestFor(root));
    expect(report.files.map(({ tokens }) => tokens)).toEqual([2, 1]);
  });

  test('hands over to the next, which heeds the events in between, and later checks what had none', async () => {
    const onOutdated = vi.fn();
    const options = { workerPath: join(DIST, 'worker.js'), fileSystem: VIRTUAL, trustMs: 3_000, onOutdated };
    const packer = new WorkerPacker(options);
    onTestFinished(() => packer.dispose());
    const root = folderWith({ 'a.txt': 'one', 'b.txt': 'one' });
    const tokens = async () =>
      (await packer.overview(requestFor(root))).report.files.map((file) => file.tokens);
    await tokens();
    const resting = packer.rest();
    writeFiles(root, { 'a.txt': 'one two', 'c.txt': 'one two three' });
    packer.notify([{ uri: uriOfPath(join(root, 'a.txt')), kind: 'changed' }]);
    await resting;
    expect(packer.isRunning).toBe(false);

    expect(await tokens()).toEqual([2, 1]);
    await expect.poll(() => onOutdated.mock.calls, { timeout: 10_000 }).toHaveLength(1);
    expect(await tokens()).toEqual([2, 1, 3]);
  });

  test('stays for a request that comes while it hands over', async () => {
    const packer = workerPacker();
    await packer.overview(VIRTUAL_REQUEST);
    const [, packed] = await Promise.all([packer.rest(), packer.pack(VIRTUAL_REQUEST)]);
    expect([packed.text.includes('let a;'), packer.isRunning]).toEqual([true, true]);
  });

  test('ends also if so many changes come that the handover is dropped', async () => {
    const packer = workerPacker();
    await packer.overview(VIRTUAL_REQUEST);
    const resting = packer.rest();
    packer.notify(Array.from({ length: 10_001 }, (_, n) => ({ uri: `memory:/root/${n}`, kind: 'created' })));
    await resting;
    expect(packer.isRunning).toBe(false);
  });

  test('is released only after the request in hand', async () => {
    const packer = workerPacker();
    const packed = packer.pack(VIRTUAL_REQUEST);
    packer.release();
    expect((await packed).text).toContain('let a;');
    expect(packer.isRunning).toBe(false);
  });
});
