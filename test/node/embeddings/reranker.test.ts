import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { RunOptions } from '../../../src/node/platform/yieldToEventLoop';
import { type Files, folderWith, writeFiles } from '../../support/folders';
import { type Answer, type Heard, serve } from '../../support/loopback';
import { localPacker, requestFor } from '../../support/product';
import { fakeGithubToken } from '../../support/secrets';

const TASK_AND_PROBE = 2;

const notes = (count: number): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`note${index}.txt`, `note ${index}\n`]));

/** A model that knows one thing: a spaniel is a dog. */
const knowsDogs = ({ body }: Heard): Answer => ({
  body: { embeddings: body.input.map((text) => (/dog|spaniel/.test(text) ? [1, 0] : [0, 1])) },
});

async function project(files: Files, answer: (heard: Heard) => Answer | undefined = knowsDogs) {
  const root = folderWith(files);
  const { url, heard } = await serve(answer);
  const endpoint = { api: 'ollama' as const, url, model: 'small', cacheFolder: folderWith() };
  const packer = localPacker();
  const request = (task: string) => ({ ...requestFor(root, { settings: { task } }), embeddings: endpoint });
  return {
    root,
    endpoint,
    request,
    suggest: (task: string, options?: RunOptions) => packer.suggest(request(task), options),
    /** Takes what has been sent since the last call. */
    sent: () => heard.splice(0).flatMap(({ body }) => body.input),
  };
}

test('finds what shares no word with the task, beside what does', async () => {
  const { suggest } = await project({ ...notes(5), 'a.txt': 'a spaniel\n', 'b.txt': 'a leash\n' });
  const { files, notices } = await suggest('dog leash');
  expect(files.map(({ path }) => path)).toEqual(['b.txt', 'a.txt']);
  expect(files[1].why).toBe('close in meaning to the task');
  expect(notices).toEqual([]);
});

test('sends no secret and no path', async () => {
  const token = fakeGithubToken();
  const { suggest, sent } = await project({ 'private-name.js': `login('${token}');\n` });
  await suggest(`why is ${token} refused?`);
  const texts = sent().join('\n');
  expect(texts).toMatch(/why is \[REDACTED[^]*login\('\[REDACTED/);
  expect(texts).not.toContain(token);
  expect(texts).not.toContain('private-name');
});

test('sends nothing without a task, or when everything fits', async () => {
  const { request, sent } = await project(notes(3));
  await localPacker().pack(request('dog'));
  await localPacker().suggest(request(''));
  expect(sent()).toEqual([]);
});

test('sends only what is new', async () => {
  const { root, suggest, sent } = await project(notes(3));
  await suggest('dog');
  expect(sent()).toContain('note 2');
  await suggest('dog');
  expect(sent()).toEqual([]);
  writeFiles(root, { 'note1.txt': 'changed\n', 'copy.txt': 'note 2\n' });
  await suggest('dog');
  expect(sent().slice(TASK_AND_PROBE)).toEqual(['changed']);
});

test('never mixes the vectors of two models under one name', async () => {
  let answer = knowsDogs;
  const { root, suggest } = await project({ ...notes(3), 'a.txt': 'a spaniel\n' }, (heard) => answer(heard));
  await suggest('dog');
  answer = ({ body }) => ({
    body: { embeddings: body.input.map((text) => (/dog|spaniel/.test(text) ? [0, 1] : [1, 0])) },
  });
  writeFiles(root, { 'note1.txt': 'changed\n' });
  expect((await suggest('dog')).files.map(({ path }) => path)).toEqual(['a.txt']);
});

test('shows progress, and resumes after a cancellation', async () => {
  const controller = new AbortController();
  let requests = 0;
  const { suggest, sent } = await project(notes(40), (heard) =>
    ++requests === 3 ? void controller.abort(new Error('stale')) : knowsDogs(heard),
  );
  await expect(suggest('dog', { signal: controller.signal })).rejects.toThrow('stale');
  sent();
  const onProgress = vi.fn();
  expect((await suggest('dog', { onProgress })).notices).toEqual([]);
  expect(sent()).toHaveLength(TASK_AND_PROBE + 8);
  expect(onProgress).toHaveBeenCalledWith({ activity: 'Embedding passages', done: 32, total: 40 });
});

test('ranks by words while the endpoint fails, and leaves it alone for a while', async () => {
  let isUp = false;
  const { endpoint, suggest, sent } = await project({ ...notes(3), 'b.txt': 'a leash\n' }, (heard) =>
    isUp ? knowsDogs(heard) : { status: 404, body: { error: 'no model' } },
  );
  const notice = `Ranked by words alone, as the embeddings endpoint at ${endpoint.url}/api/embed failed: it answered HTTP 404 (no model).`;
  expect(await suggest('leash')).toMatchObject({ files: [{ path: 'b.txt' }], notices: [notice] });
  sent();
  isUp = true;
  expect((await suggest('a leash')).notices).toEqual([notice]);
  expect(sent()).toEqual([]);

  vi.setSystemTime(Date.now() + 300_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await suggest('a leash')).notices).toEqual([]);
});

test('still ranks by meaning when the cache cannot be written', async () => {
  const { root, endpoint, suggest } = await project({ ...notes(3), 'a.txt': 'a spaniel\n' });
  endpoint.cacheFolder = join(root, 'a.txt');
  expect(await suggest('dog')).toMatchObject({
    files: [{ path: 'a.txt' }],
    notices: [expect.stringContaining('Embeddings cannot be saved')],
  });
});

test('bounds the work on a huge selection, favouring files that match by words', async () => {
  const paragraph = `${'many words '.repeat(50)}\n\n`;
  const files = Array.from({ length: 51 }, (_, index) => [`a${index}.txt`, paragraph.repeat(100)]);
  const { suggest, sent } = await project({
    ...Object.fromEntries(files),
    'z/far.txt': 'far away\n',
    'z/match.txt': 'a leash\n',
  });
  expect((await suggest('leash')).notices).toEqual([expect.stringContaining('Only the 5,000')]);
  expect(sent().filter((text) => /far away|a leash/.test(text))).toEqual(['a leash']);
});
