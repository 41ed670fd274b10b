import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
  LanguageModelV3ToolCall,
} from '@ai-sdk/provider';
import { BackendError, type ChatRequest, type ReplyEvent } from '../engine/chat/backend';
import type { Message, ToolCall } from '../engine/chat/conversation';
import { baseUrlOf, type Connection, serverUrlOf } from './connection';
import { cutOffError, serverError, wrongApiError } from './errors';
import { send } from './http';
import { objectOrEmpty, stringAt, tryParseJson, valueAt } from './json';

type Finish = Extract<LanguageModelV3StreamPart, { type: 'finish' }>;
type AssistantPart = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'][number];

/** OpenAI's reasoning models reject `max_tokens`, but it is the only limit that many other servers read. */
const OPENAI_HOST = /(^|\.)(api\.openai\.com|openai\.azure\.com)$/;
const FAILED_FINISH_REASONS = ['error', 'abort', 'insufficient_system_resource'];

/** Calls the AI SDK's providers directly, below its layer of retries, telemetry and the gateway. */
export async function* streamWithSdk(
  connection: Connection,
  { id }: { readonly id: string },
  request: ChatRequest,
  abortSignal: AbortSignal,
): AsyncGenerator<ReplyEvent> {
  const model = sdkModel(connection, id);
  const calls: ToolCall[] = [];
  let finish: Finish | undefined;
  try {
    const { stream } = await model.doStream({
      ...callOptionsFor(request),
      abortSignal,
      includeRawChunks: true,
    });
    for await (const part of stream) {
      // The raw error is used because the SDK drops fields that matter, such as llama.cpp's token counts.
      if (part.type === 'raw' && valueAt(part.rawValue, 'error'))
        throw serverError(connection, { body: part.rawValue });
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta' && part.delta !== '') yield { type: 'text', text: part.delta };
      if (part.type === 'tool-call') calls.push(toolCallOf(part));
      if (part.type === 'finish') finish = part;
    }
  } catch (error) {
    if (error instanceof BackendError) throw error;
    // When Anthropic's stream starts with an error, the SDK throws it and emits no part.
    const body = tryParseJson(stringAt(error, 'responseBody') ?? '');
    throw body === undefined ? cutOffError(connection) : serverError(connection, { body });
  }
  yield* finalEvents(connection, finish, calls);
}

function* finalEvents(
  connection: Connection,
  finish: Finish | undefined,
  calls: ToolCall[],
): Generator<ReplyEvent> {
  if (finish?.finishReason.raw === undefined) throw cutOffError(connection);
  const { unified, raw } = finish.finishReason;
  const promptTokens = finish.usage.inputTokens.total;
  if (promptTokens) yield { type: 'usage', promptTokens };
  // OpenAI-compatible servers have many names for a normal finish, but for Gemini any unknown one is a failure.
  const failed =
    unified === 'error' ||
    (unified === 'other' && (connection.api === 'gemini' || FAILED_FINISH_REASONS.includes(raw)));
  if (failed || unified === 'content-filter') {
    const cause =
      unified === 'content-filter'
        ? 'The model declined, or a content filter stopped it'
        : 'The model failed';
    throw serverError(connection, { body: `${cause} (${raw}).` });
  }
  for (const call of calls) {
    const halfWritten = unified === 'length' && typeof call.input === 'string';
    if (!halfWritten) yield { type: 'toolCall', call };
  }
  if (unified === 'length') yield { type: 'length' };
}

function toolCallOf({
  toolCallId,
  toolName,
  input,
  providerMetadata = {},
}: LanguageModelV3ToolCall): ToolCall {
  const thoughtSignature = stringAt(Object.values(providerMetadata)[0], 'thoughtSignature');
  return {
    id: toolCallId,
    name: toolName,
    // Invalid JSON is passed on as a string, so that the tool can tell the model what was wrong.
    input: tryParseJson(input.trim() || '{}') ?? input,
    ...(thoughtSignature && { echo: { thoughtSignature } }),
  };
}

function sdkModel(connection: Connection, id: string): LanguageModelV3 {
  const settings = {
    baseURL: baseUrlOf(connection),
    // `send` adds the key. Given none at all, the SDK would take one from the environment.
    apiKey: '',
    fetch: async (url: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
      const response = await send(connection, url instanceof Request ? url.url : String(url), init);
      if (!/html|application\/json/.test(response.headers.get('content-type') ?? '')) return response;
      // Some servers report an error with a 200, and some send a stream under the wrong type.
      const text = await response.text();
      if (/^data:/m.test(text)) return new Response(text);
      throw valueAt(tryParseJson(text), 'error')
        ? serverError(connection, { body: text })
        : wrongApiError(connection);
    },
  };
  if (connection.api === 'anthropic') return createAnthropic(settings)(id);
  if (connection.api === 'gemini') return createGoogleGenerativeAI(settings)(id);
  const limitField = OPENAI_HOST.test(serverUrlOf(connection).hostname)
    ? 'max_completion_tokens'
    : 'max_tokens';
  return createOpenAICompatible({
    ...settings,
    name: 'server',
    includeUsage: true,
    transformRequestBody: ({ max_tokens: limit, ...body }: Record<string, unknown>) => ({
      ...body,
      [limitField]: limit,
    }),
  })(id);
}

function callOptionsFor(request: ChatRequest): LanguageModelV3CallOptions {
  const prompt: LanguageModelV3Message[] = request.system
    ? [{ role: 'system', content: request.system }]
    : [];
  for (const message of request.messages.map(sdkMessage)) {
    const last = prompt.at(-1);
    // Gemini wants the results of parallel calls in one turn.
    if (message.role === 'tool' && last?.role === 'tool') last.content.push(...message.content);
    else prompt.push(message);
  }
  const tools = request.tools.map(({ name, description, inputSchema }) => {
    return { type: 'function', name, description, inputSchema } as const;
  });
  return { prompt, tools, maxOutputTokens: request.maxReplyTokens };
}

function sdkMessage(message: Message): LanguageModelV3Message {
  const { text } = message;
  switch (message.role) {
    case 'user':
      return { role: 'user', content: [{ type: 'text', text }] };
    case 'assistant': {
      // Anthropic rejects a blank text block.
      const textParts: AssistantPart[] = text.trim() === '' ? [] : [{ type: 'text', text }];
      return { role: 'assistant', content: [...textParts, ...(message.toolCalls ?? []).map(callPart)] };
    }
    case 'tool': {
      const call = { toolCallId: message.callId, toolName: message.name };
      return {
        role: 'tool',
        content: [{ type: 'tool-result', ...call, output: { type: 'text', value: text } }],
      };
    }
  }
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
