import { randomUUID } from 'node:crypto';
import { BackendError, type ChatRequest, type ReplyEvent } from '../engine/chat/backend';
import type { Message, ToolCall } from '../engine/chat/conversation';
import { baseUrlOf, type Connection } from './connection';
import type { Dialect } from './dialect';
import { cutOffError, serverError, wrongApiError } from './errors';
import { send } from './http';
import { arrayAt, countAt, objectOrEmpty, stringAt, tryParseJson, valueAt } from './json';
import { reasoningIn, reasoningOf } from './reasoning';

/** Uses Ollama's native API, because its OpenAI-compatible route silently drops what does not fit. */
export async function* streamOllama(
  connection: Connection,
  model: { readonly id: string; readonly window: number; readonly dialect: Dialect },
  { system, messages, tools, maxReplyTokens }: ChatRequest,
  signal: AbortSignal,
): AsyncGenerator<ReplyEvent> {
  const body = JSON.stringify({
    model: model.id,
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.map(ollamaMessage)],
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema: parameters }) => {
        return { type: 'function', function: { name, description, parameters } };
      }),
    }),
    stream: true,
    truncate: false,
    shift: false,
    options: { num_ctx: model.window, num_predict: maxReplyTokens },
  });
  const response = await send(connection, `${baseUrlOf(connection)}/chat`, { method: 'POST', body, signal });
  if (response.headers.get('content-type')?.includes('html')) throw wrongApiError(connection);
  try {
    yield* eventsIn(response, connection, model.dialect);
  } catch (error) {
    throw error instanceof BackendError ? error : cutOffError(connection);
  }
}

async function* eventsIn(
  response: Response,
  connection: Connection,
  dialect: Dialect,
): AsyncGenerator<ReplyEvent> {
  const calls: ToolCall[] = [];
  let thoughts = '';
  for await (const line of linesIn(response)) {
    const chunk = tryParseJson(line);
    if (chunk === undefined) break;
    if (valueAt(chunk, 'error')) throw serverError(connection, { body: chunk });
    const thought = stringAt(chunk, 'message', 'thinking');
    if (thought !== undefined) yield { type: 'thinking' };
    thoughts += thought ?? '';
    const text = stringAt(chunk, 'message', 'content');
    if (text !== undefined) yield { type: 'text', text };
    calls.push(...(arrayAt(chunk, 'message', 'tool_calls') ?? []).map(toolCallOf));
    if (valueAt(chunk, 'done') !== true) continue;

    const promptTokens = countAt(chunk, 'prompt_eval_count');
    if (promptTokens) yield { type: 'usage', promptTokens };
    if (thoughts !== '' && calls.length > 0)
      yield { type: 'reasoning', reasoning: reasoningOf(dialect, { text: thoughts }, thoughts.length) };
    for (const call of calls) yield { type: 'toolCall', call };
    if (valueAt(chunk, 'done_reason') === 'length') yield { type: 'length' };
    return;
  }
  throw cutOffError(connection);
}

async function* linesIn({ body }: Response): AsyncGenerator<string> {
  let rest = '';
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    yield* lines.filter((line) => line.trim() !== '');
  }
  yield rest;
}

function ollamaMessage(message: Message): object {
  const common = { role: message.role, content: message.text };
  if (message.role === 'tool') return { ...common, tool_name: message.name, tool_call_id: message.callId };
  if (message.role === 'user' || !message.toolCalls) return common;
  const calls = message.toolCalls.map((call) => {
    return { id: call.id, function: { name: call.name, arguments: objectOrEmpty(call.input) } };
  });
  return { ...common, thinking: reasoningIn(message).text, tool_calls: calls };
}

function toolCallOf(call: unknown): ToolCall {
  return {
    id: stringAt(call, 'id') ?? `call_${randomUUID().slice(0, 8)}`,
    name: stringAt(call, 'function', 'name') ?? '',
    input: valueAt(call, 'function', 'arguments') ?? {},
  };
}
