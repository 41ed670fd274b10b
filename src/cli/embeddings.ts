import { join } from 'node:path';
import type { EmbeddingsEndpoint } from '../node/embeddings/similarities';
import { cacheHome } from '../node/platform/cacheFolder';
import { wrongUsage } from './failure';
import { oneOf, type Parsed } from './flags';

export const EMBEDDINGS_FLAGS = {
  'embeddings-url': { type: 'string' },
  'embeddings-model': { type: 'string' },
  'embeddings-api': { type: 'string' },
} as const;

export async function embeddingsOf(
  values: Parsed<typeof EMBEDDINGS_FLAGS>['values'],
): Promise<EmbeddingsEndpoint | undefined> {
  const { 'embeddings-url': url, 'embeddings-model': model, 'embeddings-api': chosenApi } = values;
  if ((url ?? model ?? chosenApi) === undefined) return undefined;
  const api = oneOf('--embeddings-api', chosenApi, ['openai', 'ollama'] as const) ?? 'openai';
  if (!url || !model) throw wrongUsage('Embeddings need both --embeddings-url and --embeddings-model.');
  const { embeddingsUrl: routeOf } = await import('../providers/embeddings');
  if (!routeOf({ api, url })) {
    throw wrongUsage('--embeddings-url must be an HTTP or HTTPS address without a user or password.');
  }
  const apiKey = process.env.CONTEXT_FIT_EMBEDDINGS_KEY;
  return { api, url, model, apiKey, cacheFolder: join(cacheHome(), 'context-fit', 'embeddings') };
}
