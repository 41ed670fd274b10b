// Servers that refuse what their vendors refuse. docs/back-ends.md has each rule's source. Each answers a question
// with some thinking and a call of `read`, and the call's result with "Done.".
import { createHash } from 'node:crypto';
import { onTestFinished, vi } from 'vitest';
import type { Connection } from '../../src/providers/connection';
import { block, choice, FORMATS } from './formats';
import { json, type Reply, serving, stream } from './wire';

/** Serves `url` from loopback: every request goes there instead, with its path. */
export async function hosting(api: Connection['api'], url: string, reply: Reply) {
  const { connection, heard } = await serving(api, reply);
  vi.unstubAllGlobals();
  const real = fetch;
  vi.stubGlobal('fetch', (to: string, init: RequestInit) =>
    real(connection.url + new URL(to).pathname, init),
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  return { connection: { ...connection, url }, heard };
}

/** `rule` gives the stream's chunks, or the message of an HTTP 400. */
const vendor =
  (api: Connection['api'], rule: (body, path: string) => string | object[]): Reply =>
  (response, request) => {
    const answer = rule(request.body, request.path);
    const reply =
      typeof answer === 'string' ? json({ error: { message: answer } }, 400) : stream(api, answer);
    reply(response, request);
  };

const item = (index: number, added: object, done: object, ...between: object[]) => [
  { type: 'response.output_item.added', output_index: index, item: added },
  ...between,
  { type: 'response.output_item.done', output_index: index, item: { ...added, ...done } },
];
const usage = { input_tokens: 120, input_tokens_details: { cached_tokens: 100 }, output_tokens: 40 };

export const RESPONSES = {
  start: { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'model' } },
  text: (delta: string) =>
    item(
      0,
      { type: 'message', id: 'msg_1' },
      {},
      { type: 'response.output_text.delta', item_id: 'msg_1', output_index: 0, delta },
    ),
  completed: { type: 'response.completed', response: { usage } },
  incomplete: {
    type: 'response.incomplete',
    response: { usage, incomplete_details: { reason: 'max_output_tokens' } },
  },
};

export const openAi = vendor('openai', (body, path) => {
  if (!path.endsWith('/v1/responses'))
    return 'Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. Please use /v1/responses instead.';
  if (body.max_output_tokens < 16) return "Invalid 'max_output_tokens': integer below minimum value.";
  const isStored = (entry) =>
    entry.type === 'item_reference' || (entry.type === 'reasoning' && entry.encrypted_content !== 'sealed');
  if (body.input.some(isStored))
    return "Item with id 'rs_1' not found. Items are not persisted when `store` is set to false.";
  const { start, text, completed } = RESPONSES;
  if (body.input.at(-1).type === 'function_call_output') return [start, ...text('Done.'), completed];
  const sealed = body.include?.includes('reasoning.encrypted_content') ? { encrypted_content: 'sealed' } : {};
  const call = {
    type: 'function_call',
    id: 'fc_1',
    call_id: `call_${body.input.length}`,
    name: 'read',
    arguments: '',
  };
  return [
    start,
    ...item(0, { type: 'reasoning', id: `rs_${body.input.length}` }, sealed),
    ...item(1, call, { arguments: '{}', status: 'completed' }),
    completed,
  ];
});

function chatReply(body, ...thinking: object[]): object[] {
  const { text, end } = FORMATS.openai;
  if (body.messages.at(-1).role === 'tool') return [...text('Done.'), ...end('stop')];
  const call = { index: 0, id: `call_${body.messages.length}`, function: { name: 'read', arguments: '{}' } };
  return [...thinking.map((delta) => choice(delta)), choice({ tool_calls: [call] }), ...end('tools')];
}

const answersIn = (body) => body.messages.filter(({ role }) => role === 'assistant');

/** Kimi's rule is the same, but only for answers with calls. */
export const deepSeek = vendor('openai', (body) =>
  answersIn(body).every((answer) => answer.reasoning_content)
    ? chatReply(body, { reasoning_content: 'Let me ' }, { reasoning_content: 'look.' })
    : 'The reasoning_content in the thinking mode must be passed back to the API.',
);

export const groq = vendor('openai', (body) =>
  /reasoning|cache_control/.test(JSON.stringify(body.messages))
    ? "'messages.2': property 'reasoning_content' is unsupported"
    : chatReply(body, { reasoning: 'Let me look.' }),
);

export const DETAILS = [
  { type: 'reasoning.text', index: 0, text: 'Let me look.', signature: 'signed' },
  { type: 'reasoning.encrypted', index: 1, data: 'c2ln' },
];

export const openRouter = vendor('openai', (body) => {
  const last = body.messages.at(-1).role === 'tool' ? answersIn(body).at(-1) : undefined;
  if (last && JSON.stringify(last.reasoning_details) !== JSON.stringify(DETAILS))
    return 'Function call is missing a thought_signature.';
  const piece = (fields: object) => ({
    reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }],
  });
  return chatReply(
    body,
    { reasoning: 'Let me ', ...piece({ text: 'Let me ' }) },
    { reasoning: 'look.', ...piece({ text: 'look.' }) },
    piece({ signature: 'signed' }),
    { reasoning_details: [DETAILS[1]] },
  );
});

/** A signature covers the thinking and all that came before it. */
export const anthropic = vendor('anthropic', (body) => {
  const sign = (thinking: string, index: number) => {
    const signed = [body.system, body.messages.slice(0, index), thinking];
    const text = JSON.stringify(signed, (key, value) => (key === 'cache_control' ? undefined : value));
    return createHash('sha256').update(text).digest('base64');
  };
  if (JSON.stringify(body).split('"cache_control"').length > 5)
    return 'A maximum of 4 blocks with cache_control may be provided.';
  const isForged = ({ content }, index: number) =>
    content.some((block) => block.type === 'thinking' && block.signature !== sign(block.thinking, index));
  if (body.messages.some(isForged))
    return 'messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.';
  const { start, text, end } = FORMATS.anthropic;
  if (body.messages.at(-1).content[0].type === 'tool_result')
    return [...start, ...text('Done.'), ...end('stop')];
  const signature = sign('Let me look.', body.messages.length);
  return [
    ...start,
    ...block(
      0,
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: 'Let me look.' },
      { type: 'signature_delta', signature },
    ),
    ...text('Looking.'),
    ...block(2, { type: 'redacted_thinking', data: 'hidden' }),
    ...block(3, { type: 'tool_use', id: `call_${body.messages.length}`, name: 'read', input: {} }),
    ...end('tools'),
  ];
});

export const ollama = vendor('ollama', (body) => {
  const { thought, text, calls, end } = FORMATS.ollama;
  return body.messages.at(-1).role === 'tool'
    ? [...text('Done.'), ...end('stop')]
    : [...thought('Let me look.'), calls[0], ...end('tools')];
});
