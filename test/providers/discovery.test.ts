import { expect, test } from 'vitest';
import { APIS, type Connection } from '../../src/providers/connection';
import { discoverModels } from '../../src/providers/main';
import { json, serving, signal } from './wire';

/** A route is a path, followed by the model's name if the request has a body. */
async function discover(api: Connection['api'], routes: Record<string, unknown>) {
  const { connection } = await serving(api, (response, request) => {
    const answer = routes[request.body ? `${request.path} ${request.body.model}` : request.path];
    json(answer ?? { error: 'Not found' }, answer ? 200 : 404)(response, request);
  });
  return discoverModels(connection, signal);
}

test('OpenAI tells no limits, and lists models that cannot chat', async () => {
  const ids = [
    'gpt-5',
    'text-embedding-3-small',
    'whisper-1',
    'tts-1',
    'dall-e-3',
    'gpt-image-1',
    'gpt-realtime',
  ];
  const data = ids.map((id) => ({ id, object: 'model', owned_by: 'system' }));
  expect(await discover('openai', { '/v1/models': { data } })).toEqual([{ id: 'gpt-5' }]);
});

test('Groq, OpenRouter and vLLM each have their own fields', async () => {
  const data = [
    { id: 'groq', active: true, context_window: 131_072, max_completion_tokens: 32_768 },
    { id: 'retired', active: false, context_window: 8_192 },
    {
      id: 'open/router',
      name: 'Routed',
      context_length: 200_000,
      top_provider: { context_length: 128_000, max_completion_tokens: null },
    },
    { id: 'painter', architecture: { output_modalities: ['image'] } },
    { id: 'vllm', max_model_len: 16_384 },
  ];
  expect(await discover('openai', { '/v1/models': { data } })).toEqual([
    { id: 'groq', window: 131_072, outputLimit: 32_768 },
    { id: 'open/router', name: 'Routed', window: 128_000 },
    { id: 'vllm', window: 16_384 },
  ]);
});

test('llama.cpp and LM Studio give the window that is loaded, never the trained one', async () => {
  expect(
    await discover('openai', {
      '/v1/models': {
        data: ['a', 'b'].map((id) => ({ id, owned_by: 'llamacpp', meta: { n_ctx_train: 32_768 } })),
      },
      '/props?model=a&autoload=false': { default_generation_settings: { n_ctx: 4_096 } },
    }),
  ).toEqual([{ id: 'a', window: 4_096 }, { id: 'b' }]);
  expect(
    await discover('openai', {
      '/v1/models': { data: ['a', 'b', 'c'].map((id) => ({ id, owned_by: 'organization_owner' })) },
      '/api/v0/models': {
        data: [
          { id: 'a', type: 'llm', state: 'loaded', max_context_length: 32_768, loaded_context_length: 4_096 },
          { id: 'b', type: 'llm', state: 'not-loaded', max_context_length: 32_768 },
          { id: 'c', type: 'embeddings' },
        ],
      },
    }),
  ).toEqual([{ id: 'a', window: 4_096 }, { id: 'b' }]);
});

test('Ollama gives the loaded or configured window, and the trained one apart', async () => {
  const shown = {
    capabilities: ['completion'],
    model_info: { 'general.architecture': 'qwen3', 'qwen3.context_length': 40_960 },
  };
  expect(
    await discover('ollama', {
      '/api/tags': { models: ['loaded', 'set', 'idle', 'vectors'].map((name) => ({ name })) },
      '/api/ps': { models: [{ name: 'loaded', context_length: 4_096 }] },
      '/api/show loaded': shown,
      '/api/show set': { ...shown, parameters: 'top_k   20\nnum_ctx    16384' },
      '/api/show idle': shown,
      '/api/show vectors': { capabilities: ['embedding'] },
    }),
  ).toEqual([
    { id: 'loaded', window: 4_096, largestWindow: 40_960 },
    { id: 'set', window: 16_384, largestWindow: 40_960 },
    { id: 'idle', largestWindow: 40_960 },
  ]);
});

test('Anthropic, page by page', async () => {
  const first = { id: 'a', display_name: 'A', max_input_tokens: 200_000, max_tokens: 64_000 };
  expect(
    await discover('anthropic', {
      '/v1/models?limit=1000': { data: [first], has_more: true, last_id: 'a' },
      '/v1/models?limit=1000&after_id=a': {
        data: [{ id: 'b', max_input_tokens: null }],
        has_more: false,
        last_id: 'b',
      },
    }),
  ).toEqual([{ id: 'a', name: 'A', window: 200_000, outputLimit: 64_000 }, { id: 'b' }]);
});

test('Gemini, page by page', async () => {
  const row = (id: string, method: string) => ({
    name: `models/${id}`,
    inputTokenLimit: 1_048_576,
    outputTokenLimit: 65_536,
    supportedGenerationMethods: [method],
  });
  expect(
    await discover('gemini', {
      '/v1beta/models?pageSize=1000': {
        models: [row('aqa', 'generateAnswer'), row('flash-tts', 'generateContent')],
        nextPageToken: 'p',
      },
      '/v1beta/models?pageSize=1000&pageToken=p': { models: [row('flash', 'generateContent')] },
    }),
  ).toEqual([{ id: 'flash', window: 1_048_576, outputLimit: 65_536 }]);
});

test.each(APIS)('%s: a refused key, another kind of server and a stop each fail as such', async (api) => {
  const from = async (reply: Parameters<typeof serving>[1], stop = signal) =>
    discoverModels((await serving(api, reply)).connection, stop);
  await expect(from(json({}, 401))).rejects.toMatchObject({ failure: { kind: 'bad-key' } });
  await expect(from((response) => response.end('<p>Hi'))).rejects.toThrow('Check the address');
  const stop = new AbortController();
  await expect(from(() => stop.abort(), stop.signal)).rejects.toMatchObject({ name: 'AbortError' });
});
