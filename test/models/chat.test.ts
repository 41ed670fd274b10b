import { afterAll, beforeAll, expect, test } from 'vitest';
import type { ChatBackend } from '../../src/engine/chat/backend';
import { NEW_CONVERSATION, withUserMessage } from '../../src/engine/chat/conversation';
import type { ChatEnvironment } from '../../src/engine/chat/environment';
import { FileMemory } from '../../src/engine/chat/fileMemory';
import { MessageTokenCache } from '../../src/engine/chat/requestTokens';
import { takeTurn } from '../../src/engine/chat/turn';
import { backendFor, discoverModels } from '../../src/providers/main';
import { hear, question, signal } from '../providers/wire';
import { counterFor } from '../support/counters';
import { type LlamaServer, startLlamaServer } from '../support/llamaServer';

const KEY = 'key-that-stays-private';
const WINDOW = 2_048;
let server: LlamaServer;

beforeAll(async () => {
  server = await startLlamaServer({ serves: 'chat', window: WINDOW, apiKey: KEY });
});
afterAll(() => server?.stop());

const connection = (apiKey = KEY) => ({ api: 'openai', url: server.url, apiKey }) as const;

test('discovery finds the model and the window in force', async () => {
  expect(await discoverModels(connection(), signal)).toEqual([{ id: 'tiny.gguf', window: WINDOW }]);
});

test("an answer streams, and the server's count of the prompt comes with it", async () => {
  const short = await hear(connection(), question('x'.repeat(100)));
  const long = await hear(connection(), question('x'.repeat(300)));
  expect(long.error).toBeUndefined();
  expect(long.events.filter(({ type }) => type === 'text').length).toBeGreaterThan(1);
  // One token for each byte, whether or not the server had it cached.
  expect(long.promptTokens! - short.promptTokens!).toBe(200);
});

test('a prompt beyond the window is refused with both figures', async () => {
  const { promptTokens } = await hear(connection(), question('x'.repeat(100)));
  const { error } = await hear(connection(), question('x'.repeat(3_100)));
  expect(error?.failure).toEqual({ kind: 'too-long', promptTokens: promptTokens! + 3_000, limit: WINDOW });
});

test('half of a surrogate pair does not fail the request', async () => {
  expect((await hear(connection(), question('cut \ud83d here'))).error).toBeUndefined();
});

test('a wrong key fails discovery and chat alike', async () => {
  const refused = { failure: { kind: 'bad-key' }, message: expect.stringMatching(/refused the key\.$/) };
  await expect(discoverModels(connection('wrong'), signal)).rejects.toMatchObject(refused);
  expect((await hear(connection('wrong'))).error).toMatchObject(refused);
});

test('a dozen turns go through although the server counts several times our tokens', async () => {
  const real = backendFor(connection(), { id: 'tiny.gguf', window: WINDOW });
  const answered: string[] = [];
  let sent = 0;
  const backend: ChatBackend = {
    async *stream(request, stop) {
      sent++;
      yield* real.stream(request, stop);
      answered.push(request.system);
    },
  };
  const limits = { window: WINDOW, inputLimit: WINDOW, outputLimit: 64 };
  const model = { id: 'tiny', name: 'Tiny', vendor: 'Test', family: 'o200k', ...limits } as const;
  const environment: ChatEnvironment = {
    chatModel: { model, backend, counter: counterFor('o200k_base'), calibration: {} },
    settings: { standing: [], concise: false, metadataFirst: false, contextShare: 0.3 },
    context: async ({ budget, tokenizer }) => ({ text: ' file'.repeat(budget / tokenizer.factor) }),
    fileMemory: new FileMemory(),
    tokenCache: new MessageTokenCache(),
    sleep: () => Promise.reject(new Error('Nothing should wait.')),
  };

  const rule = 'Never touch production.';
  let conversation = NEW_CONVERSATION;
  for (let turn = 1; turn <= 12; turn++) {
    const text = turn === 3 ? rule : `What does step ${turn} do?${' It reads the cart.'.repeat(6)}`;
    const result = await takeTurn(withUserMessage(conversation, text), environment, { signal, onEvent() {} });
    expect(result.error).toBeUndefined();
    conversation = result.conversation;
  }
  expect(conversation.messages).toHaveLength(24);
  expect(conversation.summary?.covers).toBeGreaterThan(6);
  expect(answered.at(-1)).toContain(rule);
  expect(environment.chatModel.calibration.ratio).toBeGreaterThan(3);
  // The first refusal teaches the ratio, so few follow.
  expect(sent - answered.length).toBeGreaterThan(0);
  expect(sent - answered.length).toBeLessThan(4);
});
