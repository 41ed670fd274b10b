import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { cosine } from '../../src/engine/rank/fuse';
import { embed } from '../../src/providers/embeddings';
import { folderWith } from '../support/folders';
import { startLlamaServer, type LlamaServer } from '../support/llamaServer';
import { unusedPort } from '../support/loopback';
import { cli, localPacker, requestFor } from '../support/product';

const KEY = 'key-that-stays-private';
let server: LlamaServer;

beforeAll(async () => {
  server = await startLlamaServer({ serves: 'embeddings', window: 512, apiKey: KEY });
});
afterAll(() => server?.stop());

// To the tiny model, texts with the same letters mean the same. The task shares no word with its file.
const TASK = 'zqzq qzzq';
const NEEDLE = 'qqzz zzqq zqqz';
const filler = (word: string) => `${word} and so on\n`.repeat(18) + '\n';
const project = () =>
  folderWith({
    'a.txt': `${filler('apple').repeat(30)}${`${NEEDLE}\n`.repeat(66)}\n${filler('melon').repeat(30)}`,
    'b.txt': filler('berry').repeat(60),
  });

function pack(folder: string, flags: string[], { key = KEY, cache = folderWith() } = {}) {
  const env = { ...process.env, XDG_CACHE_HOME: cache, CONTEXT_FIT_EMBEDDINGS_KEY: key };
  return cli(folder, ['pack', '--budget', '1500', '--task', TASK, ...flags], { env });
}
const flagsFor = (url: string) => ['--embeddings-url', url, '--embeddings-model', 'tiny'];

test('the command line keeps what is close in meaning, and the same again from its cache', () => {
  const [folder, cache] = [project(), folderWith()];
  expect(pack(folder, []).out).not.toContain(NEEDLE);
  const first = pack(folder, flagsFor(server.url), { cache });
  expect(first.err).toMatch(/^Packed [^\n]*\n$/);
  expect(first.out).toContain(NEEDLE);
  expect(readdirSync(join(cache, 'context-fit/embeddings'))).toEqual(['vectors-v1']);
  expect(pack(folder, flagsFor(`${server.url}/v1/`), { cache })).toEqual(first);
});

test('with the server down or a wrong key, the pack is the one by words, with a notice', async () => {
  const folder = project();
  const { out } = pack(folder, []);
  expect(pack(folder, flagsFor(`http://127.0.0.1:${await unusedPort()}`))).toEqual({
    code: 0,
    out,
    err: expect.stringContaining('failed: it cannot be reached (ECONNREFUSED).\n'),
  });
  expect(pack(folder, flagsFor(server.url), { key: 'wrong' })).toEqual({
    code: 0,
    out,
    err: expect.stringContaining('failed: it refused the key (HTTP 401).\n'),
  });
});

test('incomplete flags are wrong usage', () => {
  const folder = project();
  for (const flags of [
    ['--embeddings-url', server.url],
    ['--embeddings-api', 'ollama'],
    flagsFor('not a url'),
  ]) {
    expect(pack(folder, flags)).toMatchObject({ code: 2, err: expect.stringContaining('--embeddings-url') });
  }
});

test("a text beyond the model's window is embedded by its start, and its neighbours whole", async () => {
  const endpoint = { api: 'openai', url: server.url, model: 'tiny', apiKey: KEY } as const;
  const texts = ['apple', 'z'.repeat(1_000) + 'a'.repeat(1_000), 'z'.repeat(250), 'apple'];
  const [apple, long, short, again] = await embed(endpoint, texts, { timeoutMs: 30_000 });
  expect(cosine(long, short)).toBeGreaterThan(0.99);
  expect(cosine(apple, again)).toBeGreaterThan(0.99);
  expect(cosine(apple, long)).toBeLessThan(0.9);
});

test('a new process reuses the vectors on disk, unless another model has taken the name', async () => {
  const other = await startLlamaServer({ serves: 'embeddings', seed: 2 });
  onTestFinished(other.stop);
  const [folder, cache] = [project(), folderWith()];
  pack(folder, flagsFor(server.url), { cache });

  async function embedsAnything(url: string) {
    const cacheFolder = join(cache, 'context-fit/embeddings');
    const embeddings = { api: 'openai', url, model: 'tiny', apiKey: KEY, cacheFolder } as const;
    const onProgress = vi.fn();
    const request = { ...requestFor(folder, { settings: { task: TASK } }), embeddings };
    expect((await localPacker().suggest(request, { onProgress })).files[0].snippet).toContain(NEEDLE);
    return onProgress.mock.calls.some(([{ activity }]) => activity === 'Embedding passages');
  }
  expect(await embedsAnything(server.url)).toBe(false);
  expect(await embedsAnything(other.url)).toBe(true);
});

test('a chat server is no embeddings endpoint, and the error says so', async () => {
  const chat = await startLlamaServer({ serves: 'chat' });
  onTestFinished(chat.stop);
  const asked = embed({ api: 'openai', url: chat.url, model: 'tiny' }, ['a'], { timeoutMs: 30_000 });
  await expect(asked).rejects.toThrow('does not support embeddings');
});
