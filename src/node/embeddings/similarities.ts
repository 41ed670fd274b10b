import { cosine } from '../../engine/rank/fuse';
import { embed, EmbeddingsError } from '../../providers/embeddings';
import type { ToolOptions } from '../packer/localPacker';
import { paceFor } from '../platform/yieldToEventLoop';
import { keyOf, vectorCache, type VectorCache } from './vectorCache';

export type EmbeddingOptions = Omit<ToolOptions, 'assets'>;

interface EmbeddedTask {
  readonly vector: Float32Array;
  /** Stands for the model that answered. */
  readonly modelKey: string;
}

/** Small, because a batch in flight is what a cancellation loses. */
const BATCH_SIZE = 32;
const TASK_TIMEOUT_MS = 20_000;
const BATCH_TIMEOUT_MS = 120_000;
/** A name can come to mean another model, and llama.cpp ignores it. This text's vector tells models apart. */
const PROBE = 'Which model is this?';
const SAME_MODEL_COSINE = 0.99;

let lastTask: (EmbeddedTask & { readonly key: string }) | undefined;

/** The cosine between the task and each text. Only what the cache lacks is sent. */
export async function similarities(
  endpoint: EmbeddingsEndpoint,
  { task, texts }: { readonly task: string; readonly texts: readonly string[] },
  options: EmbeddingOptions,
): Promise<Map<string, number>> {
  const { signal, onNotice, onProgress } = options;
  const cache = vectorCache(endpoint.cacheFolder, onNotice);
  const key = keyOf(JSON.stringify(endpoint), task);
  const remembered = lastTask?.key === key ? lastTask : undefined;
  const { vector: wanted, modelKey } = remembered ?? (await embedTask(endpoint, task, cache, signal));
  lastTask = { key, vector: wanted, modelKey };
  const pause = paceFor(signal);
  const found = new Map<string, number>();
  const missing: string[] = [];
  for (const text of new Set(texts)) {
    const vector = cache.get(keyOf(modelKey, text));
    if (vector) found.set(text, cosine(wanted, vector));
    else missing.push(text);
    await pause();
  }

  if (remembered && missing.length > 0) {
    // The model may have changed since, and its vectors must not be filed under the old one.
    lastTask = undefined;
    return similarities(endpoint, { task, texts }, options);
  }

  const total = found.size + missing.length;
  for (let start = 0; start < missing.length; start += BATCH_SIZE) {
    onProgress?.({ activity: 'Embedding passages', done: found.size, total });
    const batch = missing.slice(start, start + BATCH_SIZE);
    const vectors = await embed(endpoint, batch, { signal, timeoutMs: BATCH_TIMEOUT_MS });
    for (const [index, text] of batch.entries()) {
      const vector = vectors[index];
      if (vector?.length !== wanted.length) throw new EmbeddingsError('its vectors differ in length');
      cache.set(keyOf(modelKey, text), vector);
      found.set(text, cosine(wanted, vector));
    }
  }
  return found;
}

async function embedTask(
  endpoint: EmbeddingsEndpoint,
  task: string,
  cache: VectorCache,
  signal: AbortSignal | undefined,
): Promise<EmbeddedTask> {
  const [probe, vector] = await embed(endpoint, [PROBE, task], { signal, timeoutMs: TASK_TIMEOUT_MS });
  if (!probe || !vector) throw new EmbeddingsError('its answer lacks a vector');
  const probeKey = keyOf(endpoint.model, PROBE);
  const earlier = cache.get(probeKey);
  const isSameModel = earlier?.length === probe.length && cosine(earlier, probe) > SAME_MODEL_COSINE;
  if (!isSameModel) cache.set(probeKey, probe);
  return { vector, modelKey: keyOf(endpoint.model, isSameModel ? earlier : probe) };
}

export interface EmbeddingsEndpoint {
  readonly api: 'ollama' | 'openai';
  readonly url: string;
  readonly model: string;
  readonly apiKey?: string;
  /** Where vectors are kept, by content and model. */
  readonly cacheFolder: string;
}
