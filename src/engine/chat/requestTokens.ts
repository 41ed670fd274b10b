import { sum } from '../model/numbers';
import type { Counter, Encoding } from '../model/tokenizer';
import type { ChatRequest, ToolSchema } from './backend';
import type { Message } from './conversation';

export interface ChatCounter extends Counter {
  /** Includes tool calls, and what a chat template puts around each message. */
  countMessages(messages: readonly Message[]): number;
}

/** Tokens for a chat template's role markers, ids and separators. All err high. */
const MESSAGE_OVERHEAD = 6;
const TOOL_CALL_OVERHEAD = 20;
const TOOL_SCHEMA_OVERHEAD = 12;
/** Providers explain tools to the model in a preamble of their own. */
const TOOLS_PREAMBLE = 120;
export const REQUEST_OVERHEAD = MESSAGE_OVERHEAD * 2;

export function requestTokens({ system, messages, tools }: ChatRequest, counter: ChatCounter): number {
  return (
    REQUEST_OVERHEAD + counter.count(system) + toolTokens(tools, counter) + counter.countMessages(messages)
  );
}

export function toolTokens(tools: readonly ToolSchema[], counter: Counter): number {
  if (tools.length === 0) return 0;
  return (
    TOOLS_PREAMBLE + sum(tools.map((tool) => TOOL_SCHEMA_OVERHEAD + counter.count(JSON.stringify(tool))))
  );
}

/** Each message's tokens. The history is measured for every request and after every pause in the typing. */
export class MessageTokenCache {
  private readonly byEncoding = new Map<Encoding, WeakMap<Message, number>>();

  wrap(counter: Counter): ChatCounter {
    const known = this.byEncoding.get(counter.encoding) ?? new WeakMap<Message, number>();
    this.byEncoding.set(counter.encoding, known);
    const countMessage = (message: Message): number => {
      const tokens = known.get(message) ?? messageTokens(message, counter);
      known.set(message, tokens);
      return tokens;
    };
    return { ...counter, countMessages: (messages) => sum(messages.map(countMessage)) };
  }
}

function messageTokens(message: Message, counter: Counter): number {
  const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
  const callTokens = calls.map(
    ({ name, input }) => TOOL_CALL_OVERHEAD + counter.count(name + JSON.stringify(input)),
  );
  const overhead = message.role === 'tool' ? TOOL_CALL_OVERHEAD : MESSAGE_OVERHEAD;
  const reasoning = message.role === 'assistant' ? (message.reasoning?.tokens ?? 0) : 0;
  return overhead + counter.count(message.text) + sum(callTokens) + reasoning;
}
