import { join } from 'node:path';
import { oneOf } from '../engine/model/validation';
import type { EmbeddingsEndpoint } from '../node/embeddings/similarities';
import { type FlagValues, parseFlag, UsageError } from './flags';

export const EMBEDDINGS_FLAGS = {
  '--embeddings-url <url>':
    'Send the task and the redacted text to this endpoint, with the key in CONTEXT_FIT_EMBEDDINGS_KEY if it needs one.',
  '--embeddings-model <name>': "The endpoint's embedding model.",
  '--embeddings-api <name>': 'openai (the default) or ollama.',
};

export async function embeddingsOf(
  values: FlagValues<typeof EMBEDDINGS_FLAGS>,
): Promise<EmbeddingsEndpoint | undefined> {
  const { embeddingsUrl: url, embeddingsModel: model, embeddingsApi } = values;
  if ((url ?? model ?? embeddingsApi) === undefined) return undefined;
  const api = parseFlag('--embeddings-api', oneOf(['openai', 'ollama']), embeddingsApi ?? 'openai');
  if (!url || !model) throw new UsageError('Embeddings need both --embeddings-url and --embeddings-model.');
  const { embeddingsUrl } = await import('../providers/embeddings');
  if (!embeddingsUrl({ api, url })) {
    throw new UsageError('--embeddings-url must be an HTTP or HTTPS address without a user or password.');
  }
  const apiKey = process.env.CONTEXT_FIT_EMBEDDINGS_KEY;
  // Imported late, because it throws at import for a user without a home folder.
  const { default: envPaths } = await import('env-paths');
  const cacheFolder = join(envPaths('context-fit', { suffix: '' }).cache, 'embeddings');
  return { api, url, model, apiKey, cacheFolder };
}
