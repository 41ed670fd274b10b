// Each API's stream for the same replies, after its vendor's reference.

import type { Connection } from '../../src/providers/connection';

export interface Format {
  /** Chunks that begin a reply of 120 prompt tokens, 100 of them cached. */
  start: object[];
  thought(text: string): object[];
  text(text: string): object[];
  /** Two calls at once: `read` of a.ts and `diff` without arguments. */
  calls: object[];
  end(reason: 'stop' | 'length' | 'tools'): object[];
}

export const choice = (delta: object, reason: string | null = null) => ({
  id: 'chatcmpl-1',
  object: 'chat.completion.chunk',
  choices: [{ index: 0, delta, finish_reason: reason }],
});

export const block = (index: number, start: object, ...deltas: object[]) => [
  { type: 'content_block_start', index, content_block: start },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];

const candidate = (parts: object[], finishReason?: string) => ({
  candidates: [{ content: { role: 'model', parts }, finishReason, index: 0 }],
  usageMetadata: { promptTokenCount: 120, cachedContentTokenCount: 100, totalTokenCount: 125 },
});

const line = (message: object) => ({
  model: 'model',
  message: { role: 'assistant', content: '', ...message },
  done: false,
});

export const FORMATS: Record<Connection['api'], Format> = {
  openai: {
    start: [choice({ role: 'assistant', content: '' })],
    thought: (text) => [choice({ reasoning_content: text })],
    text: (content) => [choice({ content })],
    calls: [
      { index: 0, id: 'call_1', type: 'function', function: { name: 'read', arguments: '' } },
      { index: 0, function: { arguments: '{"path":' } },
      { index: 0, function: { arguments: '"a.ts"}' } },
      { index: 1, id: 'call_2', type: 'function', function: { name: 'diff', arguments: '' } },
    ].map((call) => choice({ tool_calls: [call] })),
    end: (reason) => [
      choice({}, reason === 'tools' ? 'tool_calls' : reason),
      {
        choices: [],
        usage: { prompt_tokens: 120, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 100 } },
      },
    ],
  },
  anthropic: {
    start: [
      {
        type: 'message_start',
        message: {
          id: 'msg_1',
          role: 'assistant',
          content: [],
          usage: { input_tokens: 20, cache_read_input_tokens: 100, output_tokens: 1 },
        },
      },
      { type: 'ping' },
    ],
    thought: (thinking) => block(0, { type: 'thinking', thinking: '' }, { type: 'thinking_delta', thinking }),
    text: (text) => block(1, { type: 'text', text: '' }, { type: 'text_delta', text }),
    calls: [
      ...block(
        2,
        { type: 'tool_use', id: 'call_1', name: 'read', input: {} },
        ...['{"path":', '"a.ts"}'].map((part) => ({ type: 'input_json_delta', partial_json: part })),
      ),
      ...block(3, { type: 'tool_use', id: 'call_2', name: 'diff', input: {} }),
    ],
    end: (reason) => [
      {
        type: 'message_delta',
        delta: { stop_reason: { stop: 'end_turn', length: 'max_tokens', tools: 'tool_use' }[reason] },
        usage: { output_tokens: 5 },
      },
      { type: 'message_stop' },
    ],
  },
  gemini: {
    start: [],
    thought: (text) => [candidate([{ text, thought: true }])],
    text: (text) => [candidate([{ text }])],
    calls: [
      candidate([
        { functionCall: { id: 'call_1', name: 'read', args: { path: 'a.ts' } }, thoughtSignature: 'c2ln' },
        { functionCall: { id: 'call_2', name: 'diff', args: {} } },
      ]),
    ],
    end: (reason) => [candidate([{ text: '' }], reason === 'length' ? 'MAX_TOKENS' : 'STOP')],
  },
  ollama: {
    start: [],
    thought: (thinking) => [line({ thinking })],
    text: (content) => [line({ content })],
    calls: [
      line({ tool_calls: [{ id: 'call_1', function: { name: 'read', arguments: { path: 'a.ts' } } }] }),
      line({ tool_calls: [{ id: 'call_2', function: { name: 'diff', arguments: {} } }] }),
    ],
    end: (reason) => [
      {
        ...line({}),
        done: true,
        done_reason: reason === 'length' ? 'length' : 'stop',
        prompt_eval_count: 120,
      },
    ],
  },
};
