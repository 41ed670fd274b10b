import { randomUUID } from 'node:crypto';
import { BackendError, type ChatRequest, type ReplyEvent } from '../engine/chat/backend';
import type { Message, ToolCall } from '../engine/chat/conversation';
import { baseOf } from './address';
import type { Connection } from './connection';
import { cutOff, refusal, wrongApi } from './errors';
import { send } from './http';
import { at, countAt, listAt, parsed, textAt } from './json';
import { argumentsOf } from './messages';

/** The native API, because on the OpenAI-compatible route Ollama silently drops what does not fit. */
export async function* streamOllama(
  connection: Connection,
  model: { readonly id: string; readonly window: number },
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
  const response = await send(connection, `${baseOf(connection)}/chat`, { method: 'POST', body, signal });
  if (response.headers.get('content-type')?.includes('html')) throw wrongApi(connection);
  try {
    yield* eventsIn(response, connection);
  } catch (error) {
    throw error instanceof BackendError ? error : cutOff(connection);
  }
}

async function* eventsIn(response: Response, connection: Connection): AsyncGenerator<ReplyEvent> {
  const calls: ToolCall[] = [];
  for await (const line of linesIn(response)) {
    const chunk = parsed(line);
    if (chunk === undefined) break;
    if (at(chunk, 'error')) throw refusal(connection, { body: chunk });
    const text = textAt(chunk, 'message', 'content');
    if (text !== undefined) yield { type: 'text', text };
    calls.push(...(listAt(chunk, 'message', 'tool_calls') ?? []).map(toolCallOf));
    if (at(chunk, 'done') !== true) continue;

    const promptTokens = countAt(chunk, 'prompt_eval_count');
    if (promptTokens) yield { type: 'usage', promptTokens };
    for (const call of calls) yield { type: 'toolCall', call };
    if (at(chunk, 'done_reason') === 'length') yield { type: 'length' };
    return;
  }
  throw cutOff(connection);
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
    return { id: call.id, function: { name: call.name, arguments: argumentsOf(call) } };
  });
  return { ...common, tool_calls: calls };
}

function toolCallOf(call: unknown): ToolCall {
  return {
    id: textAt(call, 'id') ?? `call_${randomUUID().slice(0, 8)}`,
    name: textAt(call, 'function', 'name') ?? '',
    input: at(call, 'function', 'arguments') ?? {},
  };
}
