import type { ChatRequest, ReplyEvent } from '../engine/chat/backend';
import type { Message } from '../engine/chat/conversation';
import type { Providers } from './connection';
import { streamOllama } from './ollama';
import { streamWithSdk } from './sdk';

export { discoverModels } from './discovery';

const THINK_OPEN = '<think>';
const THINK_CLOSE = '</think>';

export const backendFor: Providers['backendFor'] = (connection, model) => ({
  async *stream(request, signal) {
    // If the caller stops reading early, the server must stop generating, and billing.
    const done = new AbortController();
    const stream = connection.api === 'ollama' ? streamOllama : streamWithSdk;
    try {
      yield* withoutReasoning(
        stream(connection, model, normaliseRequest(request), AbortSignal.any([signal, done.signal])),
      );
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    } finally {
      done.abort();
    }
  },
});

/** Drops the `<think>` block that some servers leave at the start of an answer. A later one is part of the answer. */
async function* withoutReasoning(events: AsyncIterable<ReplyEvent>): AsyncGenerator<ReplyEvent> {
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
function normaliseRequest(request: ChatRequest): ChatRequest {
  const messages: Message[] = [];
  for (const message of request.messages) {
    const last = messages.at(-1);
    const text = wellFormed(message.text);
    // A failed turn leaves a question unanswered, and many chat templates insist that roles alternate.
    if (message.role === 'user' && last?.role === 'user') {
      messages[messages.length - 1] = { role: 'user', text: `${last.text}\n\n${text}` };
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
