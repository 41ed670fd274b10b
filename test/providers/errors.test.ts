import { expect, test } from 'vitest';
import type { Failure } from '../../src/engine/chat/backend';
import { APIS, type Connection } from '../../src/providers/connection';
import { FORMATS } from './formats';
import { hear, json, serving, stream } from './wire';

type Row = [name: string, api: Connection['api'], status: number, error: object | string, failure: Failure];

const tooLong = (promptTokens?: number, limit?: number): Failure => ({
  kind: 'too-long',
  promptTokens,
  limit,
});
const replyLimit = (limit?: number): Failure => ({ kind: 'reply-limit', limit });
const busy = (retryAfterMs?: number): Failure => ({ kind: 'busy', retryAfterMs });
const [OTHER, NO_TOOLS, BAD_KEY]: Failure[] = [{ kind: 'other' }, { kind: 'no-tools' }, { kind: 'bad-key' }];
const openAi = (message: string, code: string | number | null = null) => ({ message, code });
const anthropic = (message: string, type = 'invalid_request_error') => ({ type, message });
const gemini = (code: number, message: string, ...details: object[]) => {
  return { code, message, status: code === 429 ? 'RESOURCE_EXHAUSTED' : 'INVALID_ARGUMENT', details };
};
const retryInfo = { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '34s' };
const LLAMA_CPP = {
  code: 400,
  message: 'Too much',
  type: 'exceed_context_size_error',
  n_prompt_tokens: 3000,
  n_ctx: 2048,
};

// prettier-ignore
const ROWS: Row[] = [
  ['llama.cpp, too long', 'openai', 400, LLAMA_CPP, tooLong(3_000, 2_048)],
  ['llama.cpp, loading', 'openai', 503, openAi('Loading model', 503), busy()],
  ['llama.cpp, no tools', 'openai', 500, openAi('tools param requires --jinja flag', 500), NO_TOOLS],
  ['OpenAI, too long', 'openai', 400, openAi("This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.", 'context_length_exceeded'), tooLong(9_000, 8_192)],
  ['OpenAI, too long with the reply', 'openai', 400, openAi("This model's maximum context length is 8192 tokens. However, you requested 9000 tokens (8000 in the messages, 1000 in the completion).", 'context_length_exceeded'), tooLong(8_000, 8_192)],
  ['OpenAI, over the input limit', 'openai', 400, openAi('Input tokens exceed the configured limit of 272000 tokens. Your messages resulted in 300000 tokens.', 'context_length_exceeded'), tooLong(300_000, 272_000)],
  ['OpenAI, too fast', 'openai', 429, openAi('Rate limit reached on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000. Please try again in 250ms.', 'rate_limit_exceeded'), busy(250)],
  ['OpenAI, too large', 'openai', 429, openAi('Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 45000.', 'rate_limit_exceeded'), tooLong(undefined, 30_000)],
  ['OpenAI, no credit', 'openai', 429, openAi('You exceeded your current quota.', 'insufficient_quota'), OTHER],
  ['OpenAI, bad key', 'openai', 401, openAi('Incorrect API key provided: key-th***vate.', 'invalid_api_key'), BAD_KEY],
  ['OpenAI, no tools', 'openai', 400, openAi("Unsupported parameter: 'tools' is not supported with this model."), NO_TOOLS],
  ['Groq, too long', 'openai', 400, openAi('Please reduce the length of the messages or completion.'), tooLong()],
  ['Groq, too large', 'openai', 413, openAi('Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 9000, please reduce your message size and try again.', 'rate_limit_exceeded'), tooLong(undefined, 6_000)],
  ['Groq, too fast', 'openai', 429, openAi('Rate limit reached. Please try again in 1m2.5s.', 'rate_limit_exceeded'), busy(62_500)],
  ['Groq, no tools', 'openai', 400, openAi('`tool calling` is not supported with this model'), NO_TOOLS],
  ['Groq, reply limit', 'openai', 400, openAi('`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the `context_window` for this model'), replyLimit(8_192)],
  ['OpenRouter, too long', 'openai', 400, openAi("This endpoint's maximum context length is 8192 tokens. However, you requested about 9000 tokens (8000 of text input, 1000 in the output).", 400), tooLong(8_000, 8_192)],
  ['OpenRouter, no tools', 'openai', 404, openAi('No endpoints found that support tool use.', 404), NO_TOOLS],
  ['OpenRouter, no credit', 'openai', 402, openAi('Insufficient credits.', 402), OTHER],
  ['OpenAI, reply limit', 'openai', 400, openAi('max_tokens is too large: 6000. This model supports at most 4096 completion tokens, whereas you provided 6000.'), replyLimit(4_096)],
  ['OpenAI, its own fault', 'openai', 500, { message: 'The server had an error.', type: 'server_error' }, { kind: 'server-fault' }],
  ['OpenAI, stale reasoning', 'openai', 400, openAi('The encrypted content could not be verified.', 'invalid_encrypted_content'), { kind: 'stale-reasoning' }],
  ['DeepSeek, reply limit', 'openai', 400, openAi('Invalid max_tokens value, the valid range of max_tokens is [1, 8192]'), replyLimit(8_192)],
  ['Doubao, reply limit', 'openai', 400, openAi('The parameter `max_completion_tokens` specified in the request are not valid: integer above maximum value, expected a value <= 12288, but got 32000 instead.'), replyLimit(12_288)],
  ['Qwen, reply limit', 'openai', 400, openAi('Range of max_tokens should be [1, 8192]'), replyLimit(8_192)],
  ['Qwen, too long', 'openai', 400, openAi('Range of input length should be [1, 30720]'), tooLong(undefined, 30_720)],
  ['Kimi, too long', 'openai', 400, openAi('Your request exceeded model token limit: 262144 (requested: 291351)'), tooLong(undefined, 262_144)],
  ['Z.ai, too long', 'openai', 400, openAi('Prompt exceeds max length', '1261'), tooLong()],
  ['MiniMax, too long', 'openai', 400, openAi('invalid params, context window exceeds limit'), tooLong()],
  ['Together, too long', 'openai', 400, openAi("The input (9000 tokens) is longer than the model's context length (8192 tokens)."), tooLong(undefined, 8_192)],
  ['vLLM, too long with the reply', 'openai', 400, openAi("'max_tokens' is too large: 4000. This model's maximum context length is 8192 tokens and your request has 5000 input tokens."), tooLong(5_000, 8_192)],
  ['OpenRouter, too long upstream', 'openai', 400, { code: 400, message: 'Provider returned error', metadata: { raw: JSON.stringify({ error: anthropic('prompt is too long: 210000 tokens > 200000 maximum') }) } }, tooLong(210_000, 200_000)],
  ['Anthropic, reply limit', 'anthropic', 400, anthropic('max_tokens: 90000 > 64000, which is the maximum allowed number of output tokens'), replyLimit(64_000)],
  ['Anthropic, its own fault', 'anthropic', 500, anthropic('Internal server error', 'api_error'), { kind: 'server-fault' }],
  ['LM Studio, too long', 'openai', 400, 'Trying to keep the first 5000 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens, which is not enough.', tooLong(undefined, 4_096)],
  ['Anthropic, too long', 'anthropic', 400, anthropic('prompt is too long: 210000 tokens > 200000 maximum'), tooLong(210_000, 200_000)],
  ['Anthropic, too long with the reply', 'anthropic', 400, anthropic('input length and `max_tokens` exceed context limit: 190000 + 20000 > 200000'), tooLong(190_000, 200_000)],
  ['Anthropic, too fast', 'anthropic', 429, anthropic('This request would exceed the rate limit. Reduce the prompt length or try again later.', 'rate_limit_error'), busy()],
  ['Anthropic, overloaded', 'anthropic', 529, anthropic('Overloaded', 'overloaded_error'), busy()],
  ['Anthropic, bad key', 'anthropic', 401, anthropic('invalid x-api-key', 'authentication_error'), BAD_KEY],
  ['Gemini, too long', 'gemini', 400, gemini(400, 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).'), tooLong(1_200_000, 1_048_576)],
  ['Gemini, too fast', 'gemini', 429, gemini(429, 'You exceeded your current quota.', retryInfo), busy(34_000)],
  ['Gemini, spent for the day', 'gemini', 429, gemini(429, 'You exceeded your current quota.', { violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }] }, retryInfo), OTHER],
  ['Gemini, not in the plan', 'gemini', 429, gemini(429, 'Quota exceeded for metric: free_tier_requests, limit: 0', retryInfo), OTHER],
  ['Gemini, bad key', 'gemini', 400, gemini(400, 'API key not valid. Please pass a valid API key.'), BAD_KEY],
  ['Gemini, no tools', 'gemini', 400, gemini(400, 'Function calling is not enabled for models/gemma-3-27b-it'), NO_TOOLS],
  ['Ollama, too long', 'ollama', 400, 'the input length exceeds the context length', tooLong()],
  ["Ollama, its runner's JSON", 'ollama', 400, JSON.stringify({ error: LLAMA_CPP }), tooLong(3_000, 2_048)],
  ['Ollama, no tools', 'ollama', 400, 'library/gemma:2b does not support tools', NO_TOOLS],
  ['Ollama, queue full', 'ollama', 503, 'server busy, please try again.  maximum pending requests exceeded', busy()],
  ['Ollama, no such model', 'ollama', 404, "model 'm' not found", OTHER],
];

test.each(ROWS)('%s, as a response and inside a stream', async (_, api, status, error, failure) => {
  const body = api === 'anthropic' ? { type: 'error', error } : { error };
  const { start, text } = FORMATS[api];
  for (const [reply, said] of [
    [json(body, status), ''],
    [stream(api, [body]), ''],
    [stream(api, [...start, ...text('Half'), body]), 'Half'],
  ] as const) {
    const heard = await hear((await serving(api, reply)).connection);
    expect([heard.error?.failure, heard.text]).toEqual([failure, said]);
    expect(heard.error?.message).toMatch(/^127\.0\.0\.1:\d+ [^{}*\n]+$/);
  }
});

test.each(APIS)('%s: the wait is the one in the headers', async (api) => {
  for (const [headers, wait] of [
    [{ 'retry-after': '7' }, 7_000],
    [{ 'retry-after': '1', 'retry-after-ms': '250' }, 250],
    [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, 0],
    [{ 'retry-after': 'soon' }, undefined],
  ] as const) {
    expect((await hear((await serving(api, json({}, 429, headers))).connection)).error?.failure).toEqual(
      busy(wait),
    );
  }
});

test("a proxy's error page is not quoted", async () => {
  const { connection } = await serving('openai', (response) =>
    response.writeHead(413).end('<h1>Too Large</h1>'),
  );
  expect((await hear(connection)).error).toMatchObject({
    failure: tooLong(),
    message: expect.stringMatching(/ found the request too long\.$/),
  });
});
