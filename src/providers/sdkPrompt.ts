import type {
  JSONObject,
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import type { ChatRequest, RequestMessage } from '../engine/chat/backend';
import type { AssistantMessage, ToolCall } from '../engine/chat/conversation';
import type { Dialect } from './dialect';
import { objectOrEmpty, stringAt } from './json';
import { reasoningIn } from './reasoning';

type AssistantPart = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'][number];

const EPHEMERAL = { type: 'ephemeral' };
const MIN_RESPONSES_OUTPUT_TOKENS = 16;

/** A request in the AI SDK's terms. */
export function callOptionsFor(request: ChatRequest, dialect: Dialect): LanguageModelV3CallOptions {
  const { system, messages, maxReplyTokens } = request;
  const { needsCacheControl, usesResponses } = dialect;
  const prompt: LanguageModelV3Message[] = system
    ? [
        {
          role: 'system',
          content: system,
          providerOptions: needsCacheControl ? cacheControl(system) : undefined,
        },
      ]
    : [];
  // Anthropic allows four, and the system prompt has one. The first and the last are the likeliest to be reused.
  const [first, ...later] = needsCacheControl ? messages.filter((message) => message.cacheBreakpoint) : [];
  const breakpoints = [first, ...later.slice(-2)];
  for (const message of messages) {
    const next = sdkMessage(
      message,
      dialect,
      breakpoints.includes(message) ? cacheControl(message.text) : undefined,
    );
    const last = prompt.at(-1);
    // Gemini wants the results of parallel calls in one turn.
    if (next.role === 'tool' && last?.role === 'tool') last.content.push(...next.content);
    else prompt.push(next);
  }
  const tools = request.tools.map(({ name, description, inputSchema }) => {
    // The Responses API is strict unless told otherwise, which makes every optional argument a required one.
    return {
      type: 'function',
      name,
      description,
      inputSchema,
      ...(usesResponses && { strict: false }),
    } as const;
  });
  if (!usesResponses) return { prompt, tools, maxOutputTokens: maxReplyTokens };
  const maxOutputTokens = Math.max(maxReplyTokens, MIN_RESPONSES_OUTPUT_TOKENS);
  return { prompt, tools, maxOutputTokens, providerOptions: { openai: { store: false } } };
}

/** Each provider reads its own entry. The OpenAI-compatible one lays its fields over the message's. */
function cacheControl(text: string): SharedV3ProviderOptions {
  return {
    anthropic: { cacheControl: EPHEMERAL },
    openaiCompatible:
      text.trim() === '' ? {} : { content: [{ type: 'text', text, cache_control: EPHEMERAL }] },
  };
}

function sdkMessage(
  message: RequestMessage,
  dialect: Dialect,
  providerOptions: SharedV3ProviderOptions | undefined,
): LanguageModelV3Message {
  const { text } = message;
  switch (message.role) {
    case 'user':
      return { role: 'user', content: [{ type: 'text', text, providerOptions }] };
    case 'assistant': {
      // A space is the least that is accepted, for an answer whose reasoning is not at hand.
      const { text: thought = dialect.needsReasoningContent ? ' ' : undefined, details } =
        reasoningIn(message);
      const openaiCompatible = {
        ...providerOptions?.openaiCompatible,
        reasoning_content: thought,
        reasoning_details: details as JSONObject[] | undefined,
      };
      return {
        role: 'assistant',
        content: assistantParts(message),
        providerOptions: { ...providerOptions, openaiCompatible },
      };
    }
    case 'tool': {
      const call = { toolCallId: message.callId, toolName: message.name };
      return {
        role: 'tool',
        content: [{ type: 'tool-result', ...call, output: { type: 'text', value: text }, providerOptions }],
      };
    }
  }
}

function assistantParts(message: AssistantMessage): AssistantPart[] {
  // Anthropic rejects a blank text block.
  const parts: AssistantPart[] = message.text.trim() === '' ? [] : [{ type: 'text', text: message.text }];
  parts.push(...(message.toolCalls ?? []).map(callPart));
  // Blocks go back where they came, but never last, as they would if the calls after them were not run.
  const lastPosition = parts.length - 1;
  for (const { text, metadata, position } of (reasoningIn(message).blocks ?? []).toReversed()) {
    parts.splice(Math.min(position, lastPosition), 0, { type: 'reasoning', text, providerOptions: metadata });
  }
  return parts;
}

function callPart(call: ToolCall): AssistantPart {
  const thoughtSignature = stringAt(call.echo, 'thoughtSignature');
  return {
    type: 'tool-call',
    toolCallId: call.id,
    toolName: call.name,
    input: objectOrEmpty(call.input),
    ...(thoughtSignature && { providerOptions: { google: { thoughtSignature } } }),
  };
}
