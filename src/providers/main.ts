import type { Providers } from './connection';
import { tidied } from './messages';
import { streamOllama } from './ollama';
import { withoutReasoning } from './reasoning';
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
