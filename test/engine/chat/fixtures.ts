import type { Model } from '../../../src/engine/budget/model';
import type { ChatRequest, ReplyEvent } from '../../../src/engine/chat/backend';
import { type Conversation, NEW_CONVERSATION, withUserMessage } from '../../../src/engine/chat/conversation';
import type { ChatEnvironment, ContextPack, TurnEvent } from '../../../src/engine/chat/environment';
import { FileMemory } from '../../../src/engine/chat/fileMemory';
import { MessageTokenCache } from '../../../src/engine/chat/requestTokens';
import { takeTurn } from '../../../src/engine/chat/turn';
import { chatPack } from '../../../src/engine/sent/chatPack';
import { counterFor, referenceCount } from '../../support/counters';
import { item, settingsWith, textOfTokens } from '../../support/packs';

export const MODEL: Model = {
  id: 'm',
  name: 'M',
  vendor: 'Test',
  window: 8_192,
  inputLimit: 8_192,
  outputLimit: 4_096,
  family: 'o200k',
};
export const SUMMARY = '[Project: shop | State: auth fixed | Remaining: 2]\n- Sessions live in Redis.';
export const isSummaryRequest = (request: ChatRequest) => request.system.startsWith('Update the summary');

const FILES = [item('big.txt', textOfTokens(9_000))];

export type Script = (request: ChatRequest) => Iterable<ReplyEvent>;

type Overrides = Partial<Omit<ChatEnvironment, 'context'>> & {
  /** A string is a pack that is never added to. */
  context?: (...args: Parameters<ChatEnvironment['context']>) => Promise<ContextPack | string>;
};

const packFiles: ChatEnvironment['context'] = ({ budget, tokenizer, mapOnly, seen }) =>
  chatPack(FILES, settingsWith({ budget, tokenizer, mapOnly }), { counter: counterFor('o200k_base') }, seen);

/** A chat with a scripted model, which records all that passes. */
export function chatWith(
  script: Script,
  { context = packFiles, ...overrides }: Overrides = {},
  model = MODEL,
) {
  const requests: ChatRequest[] = [];
  const events: TurnEvent[] = [];
  const sleeps: number[] = [];
  const backend = {
    async *stream(request: ChatRequest) {
      requests.push(request);
      yield* script(request);
    },
  };
  const environment: ChatEnvironment = {
    chatModel: { model, backend, counter: counterFor('o200k_base'), calibration: {} },
    settings: { standing: [], concise: false, metadataFirst: false, contextShare: 0.3 },
    async context(...args) {
      const pack = await context(...args);
      return typeof pack === 'string' ? { text: pack } : pack;
    },
    fileMemory: new FileMemory(),
    tokenCache: new MessageTokenCache(),
    sleep: async (milliseconds) => void sleeps.push(milliseconds),
    ...overrides,
  };
  const chat = {
    requests,
    events,
    sleeps,
    environment,
    conversation: NEW_CONVERSATION as Conversation,
    notices: () => events.flatMap((event) => (event.type === 'notice' ? event.text : [])),
    async say(text: string, signal = new AbortController().signal) {
      const options = { signal, onEvent: (event: TurnEvent) => events.push(event) };
      const { conversation, error } = await takeTurn(
        withUserMessage(chat.conversation, text),
        environment,
        options,
      );
      chat.conversation = conversation;
      return error;
    },
  };
  return chat;
}

/** A prompt as a ChatML server would see it, counted by `tiktoken`: three tokens around each message. */
export function promptTokens({ system, messages, tools }: ChatRequest): number {
  const turns = messages.map(
    ({ role, text, ...rest }) =>
      `${role}\n${text}${'toolCalls' in rest ? JSON.stringify(rest.toolCalls) : ''}`,
  );
  const all = [`system\n${system}${tools.length > 0 ? JSON.stringify(tools) : ''}`, ...turns, 'assistant\n'];
  return all.reduce((total, turn) => total + referenceCount(turn) + 3, 0);
}

export const says = (text: string): ReplyEvent[] => [{ type: 'text', text }];
