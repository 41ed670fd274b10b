import { describe, expect, test } from 'vitest';
import { embed, embeddingsUrl, type EmbeddingsServer } from '../../src/providers/embeddings';
import { serve, type Answer } from '../support/loopback';

const KEY = 'key-that-stays-private';
const call = (url: string, texts: string[], more: Partial<EmbeddingsServer> = {}, options = {}) =>
  embed({ api: 'openai', url, model: 'small', ...more }, texts, { timeoutMs: 20_000, ...options });
const data = (...vectors: unknown[]) => ({ body: { data: vectors.map((embedding) => ({ embedding })) } });
const plain = (vectors: Float32Array[]) => vectors.map((vector) => [...vector]);

test.each([
  ['openai', 'http://localhost:8080', 'http://localhost:8080/v1/embeddings'],
  ['openai', ' localhost:8080/v1/ ', 'http://localhost:8080/v1/embeddings'],
  ['openai', 'example.com/v1/embeddings', 'https://example.com/v1/embeddings'],
  ['openai', 'https://example.com/v1beta/openai?v=2', 'https://example.com/v1beta/openai/embeddings?v=2'],
  ['ollama', '127.0.0.1:11434', 'http://127.0.0.1:11434/api/embed'],
  ['ollama', 'http://localhost:11434/v1', 'http://localhost:11434/api/embed'],
  ['ollama', 'https://example.com/ollama/api/embeddings', 'https://example.com/ollama/api/embed'],
  ['openai', 'file:///tmp', undefined],
  ['openai', 'https://me:word@example.com', undefined],
  ['openai', 'not a url', undefined],
] as const)('the %s route of %j', (api, url, expected) => {
  expect(embeddingsUrl({ api, url })?.href).toBe(expected);
});

test("speaks Ollama's format", async () => {
  const { url, heard } = await serve(() => ({ body: { embeddings: [[1], [2]] } }));
  expect(plain(await call(url, ['a', 'b\ud83d'], { api: 'ollama' }))).toEqual([[1], [2]]);
  expect(heard).toMatchObject([{ path: '/api/embed', body: { model: 'small', input: ['a', 'b'] } }]);
  expect(heard[0].headers.authorization).toBeUndefined();
});

test("puts OpenAI's vectors in the order of their indexes, and sends the key", async () => {
  const rows = [1, 0].map((index) => ({ index, embedding: [index + 1] }));
  const { url, heard } = await serve(() => ({ body: { data: rows } }));
  expect(plain(await call(url, ['a', 'b'], { apiKey: `${KEY}\n` }))).toEqual([[1], [2]]);
  expect(heard[0].headers.authorization).toBe(`Bearer ${KEY}`);
});

test('tries a busy server three times', async () => {
  const busy = { status: 429, headers: { 'retry-after': '0' } };
  const { url, heard } = await serve(() => (heard.length === 6 ? data([1]) : busy));
  await expect(call(url, ['a'])).rejects.toThrow('HTTP 429');
  expect(plain(await call(url, ['a']))).toEqual([[1]]);
});

describe('says what is wrong', () => {
  const UNSOUND = 'its answer is not one vector for each text';
  test.each<[Answer, string]>([
    [{ body: '<html>' }, UNSOUND],
    [data([1]), UNSOUND],
    [data([1], [1, 2]), UNSOUND],
    [data([1], ['1']), UNSOUND],
    [data([1], [0]), UNSOUND],
    [data([1], [1e300]), UNSOUND],
    [{ body: { data: [0, 0].map((index) => ({ index, embedding: [1] })) } }, UNSOUND],
    [{ status: 404, body: { error: 'no such\nmodel' } }, 'it answered HTTP 404 (no such model)'],
    [{ status: 400, body: { error: { message: `bad ${KEY}` } } }, 'it answered HTTP 400 (bad …)'],
    [{ status: 401, body: { error: KEY.slice(0, 9) } }, 'it refused the key (HTTP 401)'],
  ])('%j', async (answer, message) => {
    const { url } = await serve(() => answer);
    await expect(call(url, ['a', 'b'], { apiKey: KEY })).rejects.toHaveProperty('message', message);
  });

  test('a redirect', async () => {
    const other = await serve(() => data([1]));
    const { url } = await serve(() => ({ status: 307, headers: { location: other.url } }));
    await expect(call(url, ['a'])).rejects.toThrow('redirects are not followed');
    expect(other.heard).toEqual([]);
  });

  test('a key that is no header', async () => {
    const { url } = await serve(() => data([1]));
    await expect(call(url, ['a'], { apiKey: 'a\nb' })).rejects.toThrow('its key has characters');
  });

  test('silence', async () => {
    const { url } = await serve(() => undefined);
    await expect(call(url, ['a'], {}, { timeoutMs: 50 })).rejects.toThrow('did not answer in 0.05 s');
  });
});
