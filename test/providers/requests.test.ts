import { expect, onTestFinished, test, vi } from 'vitest';
import { APIS, baseUrlOf, type Connection } from '../../src/providers/connection';
import { FORMATS } from './formats';
import { hear, KEY, question, serving, stream } from './wire';

const SCHEMA = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] };
const READ = { name: 'read', description: 'Reads.' };
const FUNCTIONS = [{ type: 'function', function: { ...READ, parameters: SCHEMA } }];
const OPENING = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: 'One\n\nTwo' },
];

function callingServer(api: Connection['api']) {
  const { start, calls, end } = FORMATS[api];
  return serving(api, stream(api, [...start, ...calls, ...end('tools')]));
}

/** The second request of a tool loop, with the calls that the server made, as they come back from disk. */
async function secondStep(api: Connection['api']) {
  const { connection, heard } = await callingServer(api);
  const { calls } = await hear(connection);
  await hear(connection, {
    ...question(),
    tools: [{ ...READ, inputSchema: SCHEMA }],
    messages: [
      { role: 'user', text: 'One' },
      { role: 'user', text: 'Two' },
      { role: 'assistant', text: '', toolCalls: JSON.parse(JSON.stringify(calls)) },
      ...calls.map(({ id, name }) => ({ role: 'tool', callId: id, name, text: `of ${name}` }) as const),
    ],
  });
  expect(heard[0].body).not.toHaveProperty('tools');
  return heard[1];
}

test('OpenAI-compatible', async () => {
  const { path, headers, body } = await secondStep('openai');
  expect([path, headers.authorization]).toEqual(['/v1/chat/completions', `Bearer ${KEY}`]);
  expect(body).toEqual({
    model: 'model',
    max_tokens: 50,
    stream: true,
    stream_options: { include_usage: true },
    tools: FUNCTIONS,
    messages: [
      ...OPENING,
      {
        role: 'assistant',
        content: null,
        tool_calls: [
          { id: 'call_1', type: 'function', function: { name: 'read', arguments: '{"path":"a.ts"}' } },
          { id: 'call_2', type: 'function', function: { name: 'diff', arguments: '{}' } },
        ],
      },
      { role: 'tool', tool_call_id: 'call_1', content: 'of read' },
      { role: 'tool', tool_call_id: 'call_2', content: 'of diff' },
    ],
  });
});

test('Anthropic', async () => {
  const { path, headers, body } = await secondStep('anthropic');
  expect([path, headers['x-api-key'], headers['anthropic-version']]).toEqual([
    '/v1/messages',
    KEY,
    '2023-06-01',
  ]);
  expect(body).toEqual({
    model: 'model',
    max_tokens: 50,
    stream: true,
    system: [{ type: 'text', text: 'Be brief.', cache_control: { type: 'ephemeral' } }],
    tools: [expect.objectContaining({ ...READ, input_schema: SCHEMA })],
    messages: [
      { role: 'user', content: [{ type: 'text', text: 'One\n\nTwo' }] },
      {
        role: 'assistant',
        content: [
          { type: 'tool_use', id: 'call_1', name: 'read', input: { path: 'a.ts' } },
          { type: 'tool_use', id: 'call_2', name: 'diff', input: {} },
        ],
      },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'call_1', content: 'of read' },
          { type: 'tool_result', tool_use_id: 'call_2', content: 'of diff' },
        ],
      },
    ],
  });
});

test('Gemini, which gets its thought signature back', async () => {
  const { path, headers, body } = await secondStep('gemini');
  expect([path, headers['x-goog-api-key']]).toEqual([
    '/v1beta/models/model:streamGenerateContent?alt=sse',
    KEY,
  ]);
  expect(body?.generationConfig).toEqual({ maxOutputTokens: 50 });
  expect(body).toMatchObject({
    systemInstruction: { parts: [{ text: 'Be brief.' }] },
    tools: [{ functionDeclarations: [READ] }],
    contents: [
      { role: 'user', parts: [{ text: 'One\n\nTwo' }] },
      {
        role: 'model',
        parts: [
          { functionCall: { name: 'read', args: { path: 'a.ts' } }, thoughtSignature: 'c2ln' },
          { functionCall: { name: 'diff', args: {} } },
        ],
      },
      {
        role: 'user',
        parts: ['read', 'diff'].map((name) => ({
          functionResponse: { name, response: { content: `of ${name}` } },
        })),
      },
    ],
  });
});

test('Ollama, which is told the window and to drop nothing', async () => {
  const { path, body } = await secondStep('ollama');
  expect(path).toBe('/api/chat');
  expect(body).toEqual({
    model: 'model',
    stream: true,
    truncate: false,
    shift: false,
    options: { num_ctx: 8_192, num_predict: 50 },
    tools: FUNCTIONS,
    messages: [
      ...OPENING,
      {
        role: 'assistant',
        content: '',
        tool_calls: [
          { id: 'call_1', function: { name: 'read', arguments: { path: 'a.ts' } } },
          { id: 'call_2', function: { name: 'diff', arguments: {} } },
        ],
      },
      { role: 'tool', tool_call_id: 'call_1', tool_name: 'read', content: 'of read' },
      { role: 'tool', tool_call_id: 'call_2', tool_name: 'diff', content: 'of diff' },
    ],
  });
});

test.each(APIS)('%s: without a key none is sent, whatever the environment holds', async (api) => {
  for (const name of ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'])
    vi.stubEnv(name, KEY);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { connection, heard } = await callingServer(api);
  await hear({ api, url: connection.url });
  expect(Object.keys(heard[0].headers).filter((name) => /key|authorization/.test(name))).toEqual([]);
});

test.each([
  ['openai', 'localhost:8080', 'http://localhost:8080/v1'],
  ['openai', ' example.test/openai/v1/ ', 'https://example.test/openai/v1'],
  ['openai', 'https://example.test/api/v1/chat/completions', 'https://example.test/api/v1'],
  ['ollama', 'http://localhost:11434/v1', 'http://localhost:11434/api'],
  ['ollama', 'http://localhost:11434/api/chat', 'http://localhost:11434/api'],
  ['anthropic', 'https://example.test/v1', 'https://example.test/v1'],
  ['anthropic', 'https://example.test/anthropic', 'https://example.test/anthropic/v1'],
  ['gemini', 'https://example.test/v1beta/', 'https://example.test/v1beta'],
] as const)('%s at %j has the base %s', (api, url, base) => {
  expect(baseUrlOf({ api, url })).toBe(base);
});

test.each(['', 'ftp://localhost', 'http://me:secret@localhost'])('%j is no address', (url) => {
  expect(() => baseUrlOf({ api: 'openai', url })).toThrow('HTTP or HTTPS');
});
