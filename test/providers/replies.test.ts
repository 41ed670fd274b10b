import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { APIS } from '../../src/providers/connection';
import { backendFor } from '../../src/providers/main';
import { unusedPort } from '../support/loopback';
import { choice, FORMATS } from './formats';
import { hear, json, KEY, question, serving, stream, type Reply } from './wire';

describe.each(APIS)('%s', (api) => {
  const { start, thought, text, calls, end } = FORMATS[api];
  const begun = [...start, ...text('Half')];
  const hearing = async (reply: Reply) => hear((await serving(api, reply)).connection);

  test('the answer comes without the reasoning, and the usage includes cached tokens', async () => {
    const chunks = [...start, ...thought('Hm.'), ...text('日本語'.repeat(9)), ...text(' ok'), ...end('stop')];
    expect(await hearing(stream(api, chunks))).toMatchObject({
      error: undefined,
      events: [
        { type: 'thinking' },
        { type: 'text', text: '日本語'.repeat(9) },
        { type: 'text', text: ' ok' },
        { type: 'usage', promptTokens: 120, ...(api !== 'ollama' && { cachedTokens: 100 }) },
      ],
    });
  });

  test('an answer that reaches its limit says so', async () => {
    const { events } = await hearing(stream(api, [...begun, ...end('length')]));
    expect(events.at(-1)).toEqual({ type: 'length' });
  });

  test('tool calls come whole', async () => {
    expect((await hearing(stream(api, [...start, ...calls, ...end('tools')]))).calls).toMatchObject([
      { id: 'call_1', name: 'read', input: { path: 'a.ts' } },
      { id: 'call_2', name: 'diff', input: {} },
    ]);
  });

  test.each(['end', 'drop'] as const)(
    'a stream that stops early (%s) is a failure, and runs no tool',
    async (how) => {
      let onEvent = () => {};
      const firstEvent = new Promise<void>((resolve) => (onEvent = resolve));
      const { connection } = await serving(api, async (response, request) => {
        await stream(api, [...begun, ...calls], how === 'end' ? 'end' : 'hang')(response, request);
        // A broken connection discards what the client has not yet read.
        await firstEvent;
        if (how === 'drop') response.destroy();
      });
      expect(await hear(connection, question(), 'model', onEvent)).toMatchObject({
        text: 'Half',
        calls: [],
        error: { failure: { kind: 'cut-off' } },
      });
    },
  );

  test('an empty stream or a web page is no answer', async () => {
    expect((await hearing(stream(api, []))).error?.failure.kind).toBe('cut-off');
    const page = await hearing((response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hi'),
    );
    expect(page.error?.message).toContain('Check the address');
  });

  test('an error under HTTP 200 is an error', async () => {
    expect((await hearing(json({ error: { message: 'No such model' } }))).error?.message).toContain(
      'No such model',
    );
  });

  test('a server that is down is named', async () => {
    const host = `127.0.0.1:${await unusedPort()}`;
    expect((await hear({ api, url: host })).error).toMatchObject({
      failure: { kind: 'unreachable' },
      message: expect.stringContaining(`${host} cannot be reached (ECONNREFUSED)`),
    });
  });

  test('a redirect is not followed', async () => {
    const other = await serving(api, json({}));
    const { error } = await hearing(json({}, 307, { location: other.connection.url }));
    expect(error?.message).toContain('redirects are not followed');
    expect(other.heard).toEqual([]);
  });

  test('a failure is not retried, and its message has no key', async () => {
    const { connection, heard } = await serving(api, json({ error: { message: `Bad\nheader ${KEY}` } }, 500));
    expect((await hear(connection)).error?.message).toMatch(/ answered HTTP 500: Bad header …$/);
    expect((await hear({ ...connection, apiKey: 'two\nlines' })).error?.message).not.toContain('lines');
    expect(heard).toHaveLength(1);
  });

  test.each(['stops', 'leaves'])('the connection closes when the reader %s', async (how) => {
    let closed: Promise<unknown> | undefined;
    const { connection } = await serving(api, (response, request) => {
      closed = once(response, 'close');
      stream(api, begun, 'hang')(response, request);
    });
    const stop = new AbortController();
    const backend = backendFor(connection, { id: 'model', window: 8_192 });
    const events = backend.stream(question(), stop.signal)[Symbol.asyncIterator]();
    expect((await events.next()).value).toEqual({ type: 'text', text: 'Half' });
    if (how === 'stops') {
      stop.abort();
      await expect(events.next()).rejects.toBe(stop.signal.reason);
    } else {
      await events.return?.();
    }
    await closed;
  });
});

const hearOpenAi = async (...chunks: object[]) =>
  hear((await serving('openai', stream('openai', chunks))).connection);

test.each([
  ['\n<think>a < b</think>\n\nYes.', 'Yes.'],
  ['<think>never ends', ''],
  ['Use <think>x</think>.', 'Use <think>x</think>.'],
  ['  <thing>', '  <thing>'],
  ['<th', '<th'],
])('of %j, letter by letter, the answer is %j', async (written, answer) => {
  const chunks = [...written].map((content) => choice({ content }));
  expect((await hearOpenAi(...chunks, choice({}, 'stop'))).text).toBe(answer);
});

test('arguments that are not JSON reach the tool as text, unless the limit cut them', async () => {
  const call = choice({ tool_calls: [{ index: 0, id: 'c', function: { name: 'read', arguments: '{"pa' } }] });
  expect((await hearOpenAi(call, choice({}, 'tool_calls'))).calls).toEqual([
    { id: 'c', name: 'read', input: '{"pa' },
  ]);
  expect((await hearOpenAi(call, choice({}, 'length'))).events).toEqual([{ type: 'length' }]);
});

test.each([
  ['openai', choice({}, 'content_filter'), 'content_filter'],
  ['openai', choice({}, 'error'), 'failed'],
  ['gemini', { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } }, 'PROHIBITED_CONTENT'],
  ['gemini', { candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }, 'MALFORMED_FUNCTION_CALL'],
  ['gemini', { candidates: [{ finishReason: 'OTHER' }] }, 'OTHER'],
] as const)('%s: %j is no success', async (api, chunk, cause) => {
  const { error } = await hear((await serving(api, stream(api, [chunk]))).connection);
  expect(error).toMatchObject({ failure: { kind: 'other' }, message: expect.stringContaining(cause) });
});
