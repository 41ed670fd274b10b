import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModelV3, LanguageModelV3StreamPart, LanguageModelV3ToolCall } from '@ai-sdk/provider';
import { BackendError, type ChatRequest, type ReplyEvent } from '../engine/chat/backend';
import type { ToolCall } from '../engine/chat/conversation';
import { baseUrlOf, type Connection } from './connection';
import type { Dialect } from './dialect';
import { cutOffError, serverError, wrongApiError } from './errors';
import { send } from './http';
import { countAt, stringAt, tryParseJson, valueAt } from './json';
import { ReasoningCollector } from './reasoning';
import { callOptionsFor } from './sdkPrompt';

type Finish = Extract<LanguageModelV3StreamPart, { type: 'finish' }>;

const FAILED_FINISH_REASONS = ['error', 'abort', 'insufficient_system_resource'];

/** Calls the AI SDK's providers directly, below its layer of retries, telemetry and the gateway. */
export async function* streamWithSdk(
  connection: Connection,
  { id, dialect }: { readonly id: string; readonly dialect: Dialect },
  request: ChatRequest,
  abortSignal: AbortSignal,
): AsyncGenerator<ReplyEvent> {
  const model = sdkModel(connection, id, dialect);
  const calls: ToolCall[] = [];
  const collector = new ReasoningCollector(dialect);
  let hasText = false;
  let isCompleted = false;
  let finish: Finish | undefined;
  try {
    const { stream } = await model.doStream({
      ...callOptionsFor(request, dialect),
      abortSignal,
      includeRawChunks: true,
    });
    for await (const part of stream) {
      collector.add(part, Number(hasText) + calls.length);
      // The raw error is used because the SDK drops fields that matter, such as llama.cpp's token counts.
      if (part.type === 'raw' && isError(part.rawValue))
        throw serverError(connection, { body: part.rawValue });
      if (part.type === 'raw') isCompleted ||= valueAt(part.rawValue, 'type') === 'response.completed';
      if (part.type === 'error') throw part.error;
      if (part.type === 'reasoning-start') yield { type: 'thinking' };
      if (part.type === 'text-delta' && part.delta !== '') {
        hasText ||= part.delta.trim() !== '';
        yield { type: 'text', text: part.delta };
      }
      if (part.type === 'tool-call') calls.push(toolCallOf(part));
      if (part.type === 'finish') finish = part;
    }
  } catch (error) {
    if (error instanceof BackendError) throw error;
    // When Anthropic's or OpenAI's stream starts with an error, the SDK throws it and emits no part.
    const body = tryParseJson(stringAt(error, 'responseBody') ?? '');
    throw body === undefined ? cutOffError(connection) : serverError(connection, { body });
  }
  // The Responses API gives a reason only for an answer that is incomplete.
  if (!finish || (finish.finishReason.raw === undefined && !isCompleted)) throw cutOffError(connection);
  const reasoning = collector.result(finish.usage.outputTokens.reasoning);
  if (reasoning && calls.length > 0) yield { type: 'reasoning', reasoning };
  yield* finalEvents(connection, finish, calls);
}

function isError(chunk: unknown): boolean {
  return (
    Boolean(valueAt(chunk, 'error') ?? valueAt(chunk, 'response', 'error')) ||
    valueAt(chunk, 'type') === 'error'
  );
}

function* finalEvents(connection: Connection, finish: Finish, calls: ToolCall[]): Generator<ReplyEvent> {
  const { unified, raw = '' } = finish.finishReason;
  const { inputTokens, outputTokens, raw: usage } = finish.usage;
  // Gemini shows that it has thought only here.
  if (outputTokens.reasoning) yield { type: 'thinking' };
  // DeepSeek and Kimi have names of their own. The SDK gives 0 for a server that tells nothing.
  const cachedTokens =
    countAt(inputTokens.cacheRead) ??
    countAt(usage, 'prompt_cache_hit_tokens') ??
    countAt(usage, 'cached_tokens');
  if (inputTokens.total) yield { type: 'usage', promptTokens: inputTokens.total, cachedTokens };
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

function sdkModel(connection: Connection, id: string, dialect: Dialect): LanguageModelV3 {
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
  if (dialect.usesResponses) return createOpenAI(settings).responses(id);
  return createOpenAICompatible({
    ...settings,
    name: 'server',
    includeUsage: true,
    transformRequestBody: ({ max_tokens: limit, ...body }: Record<string, unknown>) => ({
      ...body,
      [dialect.replyLimitField]: limit,
    }),
  })(id);
}
