import type { ReplyEvent } from '../engine/chat/backend';
import type { Providers } from './connection';
import { tidied } from './messages';
import { streamOllama } from './ollama';
import { streamWithSdk } from './sdk';

export { discoverModels } from './discovery';

export const backendFor: Providers['backendFor'] = (connection, model) => ({
  async *stream(request, signal) {
    // A reader that leaves early must not leave the server writing, and billing.
    const done = new AbortController();
    const stream = connection.api === 'ollama' ? streamOllama : streamWithSdk;
    try {
      yield* withoutReasoning(
        stream(connection, model, tidied(request), AbortSignal.any([signal, done.signal])),
      );
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    } finally {
      done.abort();
    }
  },
});

const OPEN = '<think>';
const CLOSE = '</think>';

/** Drops the `<think>` block that some servers leave at the start of an answer. Later ones are the answer's own. */
export async function* withoutReasoning(events: AsyncIterable<ReplyEvent>): AsyncGenerator<ReplyEvent> {
  let place: 'start' | 'inside' | 'after' | 'answer' = 'start';
  let held = '';
  for await (const event of events) {
    if (event.type !== 'text' || place === 'answer') {
      yield event;
      continue;
    }
    held += event.text;
    if (place === 'start') {
      if (held.trimStart().startsWith(OPEN)) place = 'inside';
      else if (!OPEN.startsWith(held.trimStart())) place = 'answer';
    }
    if (place === 'inside') {
      const end = held.indexOf(CLOSE);
      held = held.slice(end < 0 ? -CLOSE.length : end + CLOSE.length);
      if (end >= 0) place = 'after';
    }
    if (place === 'after') {
      held = held.trimStart();
      if (held !== '') place = 'answer';
    }
    if (place === 'answer') yield { type: 'text', text: held };
  }
  if (place === 'start' && held.trim() !== '') yield { type: 'text', text: held };
}
