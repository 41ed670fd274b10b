import { describe, expect, test } from 'vitest';
import type { ChatRequest } from '../../src/engine/chat/backend';
import { conversationSchema } from '../../src/engine/chat/conversation';
import type { Connection } from '../../src/providers/connection';
import { backendFor } from '../../src/providers/main';
import { chatWith, MODEL } from '../engine/chat/fixtures';
import { choice, FORMATS } from './formats';
import {
  anthropic,
  deepSeek,
  DETAILS,
  groq,
  hosting,
  ollama,
  openAi,
  openRouter,
  RESPONSES,
} from './vendors';
import { hear, type Heard, json, question, type Reply, serving, stream } from './wire';

const OPENAI = 'https://api.openai.com/v1';
const OPENROUTER = 'https://openrouter.ai/api/v1';
const toolbox = {
  schemas: [{ name: 'read', description: 'Reads.', inputSchema: { type: 'object', properties: {} } }],
  call: async () => 'The file.',
};

function chatOn(connection: Connection, id: string, context = async () => 'The files.') {
  const backend = backendFor(connection, { id, window: MODEL.window });
  const chat = chatWith(() => [], { toolbox, context });
  Object.assign(chat.environment.chatModel, { backend });
  return chat;
}

/** Two questions with a tool call each. In between, the chat is stored and opened. */
async function converse(api: Connection['api'], url: string, id: string, reply: Reply) {
  const { connection, heard } = await hosting(api, url, reply);
  const chat = chatOn(connection, id);
  for (const text of ['One?', 'Two?']) {
    expect(await chat.say(text)).toBeUndefined();
    expect(chat.conversation.messages.at(-1)).toEqual({ role: 'assistant', text: 'Done.' });
    chat.conversation = conversationSchema.parse(JSON.parse(JSON.stringify(chat.conversation)));
  }
  expect(heard).toHaveLength(4);
  expect(chat.events).toContainEqual({ type: 'status', text: 'Thinking' });
  return { chat, heard };
}

const answersIn = ({ body }: Heard) =>
  (body!.messages as Record<string, unknown>[]).filter(({ role }) => role === 'assistant');

describe('the Responses API', () => {
  test.each([
    [OPENAI, '/v1/responses'],
    ['eu.api.openai.com', '/v1/responses'],
    ['https://shop.openai.azure.com', '/openai/v1/responses'],
    ['https://shop.cognitiveservices.azure.com/openai/v1/', '/openai/v1/responses'],
    ['https://shop.services.ai.azure.com/openai/responses?api-version=preview', '/openai/v1/responses'],
    ['https://gateway.test/v1/responses', '/v1/responses'],
  ])('serves %s, stores nothing, and gets its reasoning back', async (url, path) => {
    const { chat, heard } = await converse('openai', url, 'gpt-6.2-sol', openAi);
    for (const request of heard)
      expect(request).toMatchObject({ path, body: { store: false, tools: [{ strict: false }] } });
    expect((heard[3].body!.input as object[]).slice(2, 5)).toMatchObject([
      { type: 'reasoning', encrypted_content: 'sealed' },
      { type: 'function_call' },
      { type: 'function_call_output' },
    ]);
    expect(chat.events).toContainEqual({ type: 'usage', inputTokens: 120, cachedTokens: 100 });
  });

  test('serves an Azure deployment of any name, and a tiny reply limit', async () => {
    await converse('openai', 'https://shop.openai.azure.com', 'production', openAi);
    const { connection } = await hosting('openai', OPENAI, openAi);
    expect((await hear(connection, { ...question(), maxReplyTokens: 5 })).error).toBeUndefined();
  });

  test('gives way to /chat/completions for a model that lacks it', async () => {
    const { text, end } = FORMATS.openai;
    const refusal = json({ error: { message: 'The requested operation is unsupported.' } }, 400);
    const answer = stream('openai', [...text('Yes.'), ...end('stop')]);
    const { connection, heard } = await hosting(
      'openai',
      'https://shop.services.ai.azure.com',
      (response, request) => (request.path.endsWith('/responses') ? refusal : answer)(response, request),
    );
    expect((await hear(connection)).text).toBe('Yes.');
    expect(heard[1].body).toHaveProperty('max_completion_tokens', 50);
    expect(heard[1].body).not.toHaveProperty('max_tokens');
  });

  const tooLong = {
    code: 'context_length_exceeded',
    message: 'Your input exceeds the context window of this model.',
  };
  const failed = (error: object) => ({ type: 'response.failed', sequence_number: 2, response: { error } });
  test.each([
    [[], 'cut-off'],
    [[{ type: 'error', sequence_number: 2, ...tooLong }], 'too-long'],
    [
      [{ type: 'error', sequence_number: 2, error: { type: 'invalid_request_error', ...tooLong } }],
      'too-long',
    ],
    [[failed(tooLong)], 'too-long'],
    [[failed({ code: 'server_error', message: 'Sorry.' })], 'server-fault'],
  ])('a stream that ends in %j is %s', async (last, kind) => {
    for (const before of [[], RESPONSES.text('Half')]) {
      const { connection } = await hosting(
        'openai',
        OPENAI,
        stream('openai', [RESPONSES.start, ...before, ...last]),
      );
      expect((await hear(connection)).error?.failure.kind).toBe(kind);
    }
  });

  test('an answer that reaches its limit says so', async () => {
    const { start, text, incomplete } = RESPONSES;
    const { connection } = await hosting(
      'openai',
      OPENAI,
      stream('openai', [start, ...text('Half'), incomplete]),
    );
    expect((await hear(connection)).events.at(-1)).toEqual({ type: 'length' });
  });
});

describe('reasoning goes back', () => {
  test.each([
    ['https://api.deepseek.com', 'deepseek-v4-pro'],
    ['https://api.moonshot.ai/v1', 'kimi-k3'],
    ['https://gateway.test', 'deepseek-v4-pro'],
  ])('to %s as reasoning_content', async (url, id) => {
    const { heard } = await converse('openai', url, id, deepSeek);
    expect(answersIn(heard[3]).map((answer) => answer.reasoning_content)).toEqual([
      'Let me look.',
      ' ',
      'Let me look.',
    ]);
  });

  test.each(['google/gemini-4-neon', 'anthropic/claude-opus-5.5'])(
    'to %s on OpenRouter as reasoning_details',
    async (id) => {
      const { heard } = await converse('openai', OPENROUTER, id, openRouter);
      expect(answersIn(heard[3]).at(-1)?.reasoning_details).toEqual(DETAILS);
    },
  );

  test('to Anthropic in its order, within the turn', async () => {
    const { heard } = await converse('anthropic', 'api.anthropic.com', 'claude-opus-5-5', anthropic);
    expect(
      answersIn(heard[3]).map(({ content }) => (content as { type: string }[]).map(({ type }) => type)),
    ).toEqual([['text', 'tool_use'], ['text'], ['thinking', 'text', 'redacted_thinking', 'tool_use']]);
  });

  test('to Ollama as thinking', async () => {
    const { heard } = await converse('ollama', 'localhost:11434', 'qwen3', ollama);
    expect(answersIn(heard[1])[0].thinking).toBe('Let me look.');
  });

  test('but not to Groq, which refuses it', async () => {
    const { heard } = await converse('openai', 'https://api.groq.com/openai/v1', 'moonshotai/kimi-k2', groq);
    expect(Object.keys(answersIn(heard[3])[0])).toEqual(['role', 'content', 'tool_calls']);
  });

  test('nor to another model, so a chat can move between them', async () => {
    let { conversation } = (await converse('anthropic', 'api.anthropic.com', 'claude-opus-5-5', anthropic))
      .chat;
    for (const [url, reply] of [
      ['api.deepseek.com', deepSeek],
      ['api.groq.com', groq],
      [OPENAI, openAi],
    ] as const) {
      const { connection, heard } = await hosting('openai', url, reply);
      const chat = Object.assign(chatOn(connection, 'model'), { conversation });
      expect(await chat.say('And?')).toBeUndefined();
      expect(JSON.stringify(heard[0].body)).not.toContain('Let me look.');
      ({ conversation } = chat);
    }
  });

  test('and is left out once Anthropic refuses it, as after a change to the text before it', async () => {
    const { connection, heard } = await serving('anthropic', anthropic);
    const chat = chatOn(connection, 'claude-opus-5-5');
    const { backend } = chat.environment.chatModel;
    const changing: typeof backend = {
      stream: (request, signal) =>
        backend.stream({ ...request, system: `${request.messages.length}` }, signal),
    };
    Object.assign(chat.environment.chatModel, { backend: changing });
    expect(await chat.say('Why?')).toBeUndefined();
    expect(heard.map(({ body }) => JSON.stringify(body).includes('signature'))).toEqual([false, true, false]);
  });
});

describe('caching', () => {
  const cacheBreakpoint = true;
  const request: ChatRequest = {
    ...question(),
    messages: [
      { role: 'user', text: 'files', cacheBreakpoint },
      { role: 'user', text: 'one', cacheBreakpoint },
      { role: 'assistant', text: 'answer', cacheBreakpoint },
      { role: 'user', text: 'two' },
      { role: 'assistant', text: '', toolCalls: [{ id: 'c', name: 'read' }] },
      { role: 'tool', callId: 'c', name: 'read', text: 'result', cacheBreakpoint },
    ],
  };

  test.each([
    [
      'anthropic',
      'api.anthropic.com',
      'claude-opus-5-5',
      anthropic,
      ['Be brief.', 'files', 'answer', 'result'],
    ],
    ['openai', OPENROUTER, 'anthropic/claude-opus-5.5', groq, ['Be brief.', 'files', 'answer', 'result']],
    ['openai', OPENROUTER, 'openai/gpt-5', groq, []],
    ['openai', OPENAI, 'gpt-5', openAi, []],
    ['ollama', 'localhost', 'qwen3', ollama, []],
  ] as const)(
    '%s at %s marks the breakpoints that %s needs, four at most',
    async (api, url, id, reply, expected) => {
      const { connection, heard } = await hosting(api, url, reply);
      await hear(connection, request, id);
      const marked: string[] = [];
      const sent = JSON.stringify(heard[0].body, (_, value) => {
        if (value?.cache_control?.type === 'ephemeral') marked.push(value.text ?? value.content);
        return value;
      });
      expect(marked).toEqual(expected);
      expect(sent).not.toContain('cacheBreakpoint');
    },
  );

  test.each([
    [{ prompt_cache_hit_tokens: 64 }, 64],
    [{ cached_tokens: 64 }, 64],
    [{}, undefined],
  ])('a usage with %j has %s cached tokens', async (fields, cachedTokens) => {
    const usage = { prompt_tokens: 120, completion_tokens: 1, ...fields };
    const { connection } = await serving('openai', stream('openai', [{ ...choice({}, 'stop'), usage }]));
    expect((await hear(connection)).events).toEqual([{ type: 'usage', promptTokens: 120, cachedTokens }]);
  });
});

test("OpenRouter's error is the provider's own", async () => {
  const metadata = { provider_name: 'Google', raw: '{"error":{"code":400,"message":"No such region."}}' };
  const { connection } = await serving(
    'openai',
    json({ error: { message: 'Provider returned error', metadata } }, 400),
  );
  expect((await hear(connection)).error?.message).toMatch(
    / answered HTTP 400: Google says: No such region\.$/,
  );
});
