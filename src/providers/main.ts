import {
  type ChatRequest,
  isBackendError,
  type ReplyEvent,
  type RequestMessage,
} from '../engine/chat/backend';
import type { Connection, Providers } from './connection';
import { type Dialect, dialectOf } from './dialect';
import { streamOllama } from './ollama';
import { reasoningIn } from './reasoning';
import { streamWithSdk } from './sdk';

export { discoverModels } from './discovery';

const THINK_OPEN = '<think>';
const THINK_CLOSE = '</think>';
const NO_SUCH_ROUTE = /HTTP 404|HTTP 400.*(not supported|unsupported|not enabled)/i;

export const backendFor: Providers['backendFor'] = (connection, model) => ({
  async *stream(request, signal) {
    // If the caller stops reading early, the server must stop generating, and billing.
    const done = new AbortController();
    try {
      yield* withoutThinkBlock(
        streamFrom(connection, model, request, AbortSignal.any([signal, done.signal])),
      );
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    } finally {
      done.abort();
    }
  },
});

async function* streamFrom(
  connection: Connection,
  model: { readonly id: string; readonly window: number },
  original: ChatRequest,
  signal: AbortSignal,
): AsyncGenerator<ReplyEvent> {
  const dialect = { ...dialectOf(connection, model.id) };
  const request = normaliseRequest(original, model.id, dialect);
  // Other hosts of these models may reject the field, unless they have sent it themselves.
  dialect.needsReasoningContent ||=
    /deepseek|kimi/i.test(model.id) && request.messages.some((message) => reasoningIn(message).text);
  const stream = connection.api === 'ollama' ? streamOllama : streamWithSdk;
  try {
    yield* stream(connection, { ...model, dialect }, request, signal);
  } catch (error) {
    const lacksRoute =
      isBackendError(error) && error.failure.kind === 'other' && NO_SUCH_ROUTE.test(error.message);
    if (!dialect.usesResponses || !lacksRoute) throw error;
    // Some models, such as other vendors' on Azure, have only `/chat/completions`.
    yield* stream(connection, { ...model, dialect: { ...dialect, usesResponses: false } }, request, signal);
  }
}

/** Drops the `<think>` block that some servers leave at the start of an answer. A later one is part of the answer. */
async function* withoutThinkBlock(events: AsyncIterable<ReplyEvent>): AsyncGenerator<ReplyEvent> {
  let state: 'start' | 'inside' | 'after' | 'answer' = 'start';
  let buffered = '';
  for await (const event of events) {
    if (event.type !== 'text' || state === 'answer') {
      yield event;
      continue;
    }
    buffered += event.text;
    if (state === 'start') {
      if (buffered.trimStart().startsWith(THINK_OPEN)) state = 'inside';
      else if (!THINK_OPEN.startsWith(buffered.trimStart())) state = 'answer';
    }
    if (state === 'inside') {
      yield { type: 'thinking' };
      const end = buffered.indexOf(THINK_CLOSE);
      buffered = buffered.slice(end < 0 ? -THINK_CLOSE.length : end + THINK_CLOSE.length);
      if (end >= 0) state = 'after';
    }
    if (state === 'after') {
      buffered = buffered.trimStart();
      if (buffered !== '') state = 'answer';
    }
    if (state === 'answer') yield { type: 'text', text: buffered };
  }
  if (state === 'start' && buffered.trim() !== '') yield { type: 'text', text: buffered };
}

/** Rewrites a request so that strict servers accept it too. */
function normaliseRequest(request: ChatRequest, modelId: string, dialect: Dialect): ChatRequest {
  const messages: RequestMessage[] = [];
  // Claude needs its thinking only within a turn, and rejects a block once the text before it has changed.
  const reasoningFrom = /claude/i.test(modelId)
    ? request.messages.findLastIndex(({ role }) => role === 'user')
    : 0;
  for (const [index, message] of request.messages.entries()) {
    const last = messages.at(-1);
    const text = wellFormed(message.text);
    const endsCachedPart = dialect.needsCacheControl && last?.cacheBreakpoint;
    // A failed turn leaves a question unanswered, and many chat templates insist that roles alternate.
    if (message.role === 'user' && last?.role === 'user' && !endsCachedPart) {
      messages[messages.length - 1] = { ...message, text: `${last.text}\n\n${text}` };
    } else if (
      message.role === 'assistant' &&
      (index < reasoningFrom || message.reasoning?.source !== dialect.source)
    ) {
      messages.push({ ...message, text, reasoning: undefined });
    } else {
      messages.push({ ...message, text });
    }
  }
  return { ...request, system: wellFormed(request.system), messages };
}

/** JSON parsers such as llama.cpp's reject half of a surrogate pair. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}
