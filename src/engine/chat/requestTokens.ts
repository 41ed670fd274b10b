import { memoize } from '../model/memoize';
import { sum } from '../model/numbers';
import type { Counter } from '../model/tokenizer';
import type { ChatRequest, ToolSchema } from './backend';
import type { Message } from './conversation';

/** What chat templates put around each thing: role markers, ids and separators. All err high. */
const MESSAGE_OVERHEAD = 6;
const TOOL_CALL_OVERHEAD = 20;
const TOOL_SCHEMA_OVERHEAD = 12;
/** Providers explain tools to the model in a preamble of their own. */
const TOOLS_PREAMBLE = 120;
export const REQUEST_OVERHEAD = MESSAGE_OVERHEAD * 2;

export function requestTokens({ system, messages, tools }: ChatRequest, counter: Counter): number {
  return (
    REQUEST_OVERHEAD + counter.count(system) + toolTokens(tools, counter) + messagesTokens(messages, counter)
  );
}

export function messagesTokens(messages: readonly Message[], counter: Counter): number {
  return sum(messages.map(tokensOfMessage(counter)));
}

export function toolTokens(tools: readonly ToolSchema[], counter: Counter): number {
  if (tools.length === 0) return 0;
  return (
    TOOLS_PREAMBLE + sum(tools.map((tool) => TOOL_SCHEMA_OVERHEAD + counter.count(JSON.stringify(tool))))
  );
}

const tokensOfMessage = memoize((counter: Counter) =>
  memoize((message: Message): number => {
    const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
    const callTokens = calls.map(
      ({ name, input }) => TOOL_CALL_OVERHEAD + counter.count(name + JSON.stringify(input)),
    );
    const overhead = message.role === 'tool' ? TOOL_CALL_OVERHEAD : MESSAGE_OVERHEAD;
    return overhead + counter.count(message.text) + sum(callTokens);
  }),
);
