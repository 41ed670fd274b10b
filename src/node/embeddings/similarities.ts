import { cosine } from '../../engine/rank/fuse';
import { embed, EmbeddingsError } from '../../providers/embeddings';
import { paceFor } from '../pace';
import type { EmbeddingsEndpoint } from '../request';
import type { ToolOptions } from '../tools';
import { keyOf, vectorCache, type VectorCache } from './vectorCache';

export type EmbeddingOptions = Omit<ToolOptions, 'assets'>;

interface EmbeddedTask {
  readonly key: string;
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

let lastTask: EmbeddedTask | undefined;

/** The cosine between the task and each text. Only what the cache lacks is sent. */
export async function similarities(
  endpoint: EmbeddingsEndpoint,
  { task, texts }: { readonly task: string; readonly texts: readonly string[] },
  { signal, onNotice, onProgress }: EmbeddingOptions,
): Promise<Map<string, number>> {
  const cache = vectorCache(endpoint.cacheFolder, onNotice);
  const { vector: wanted, modelKey } = await embedTask(endpoint, task, cache, signal);
  const pause = paceFor(signal);
  const found = new Map<string, number>();
  const missing: string[] = [];
  for (const text of new Set(texts)) {
    const vector = cache.get(keyOf(modelKey, text));
    if (vector) found.set(text, cosine(wanted, vector));
    else missing.push(text);
    await pause();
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
  const key = keyOf(JSON.stringify(endpoint), task);
  if (lastTask?.key === key) return lastTask;

  const [probe, vector] = await embed(endpoint, [PROBE, task], { signal, timeoutMs: TASK_TIMEOUT_MS });
  if (!probe || !vector) throw new EmbeddingsError('its answer lacks a vector');
  const probeKey = keyOf(endpoint.model, PROBE);
  const earlier = cache.get(probeKey);
  const isSameModel = earlier?.length === probe.length && cosine(earlier, probe) > SAME_MODEL_COSINE;
  if (!isSameModel) cache.set(probeKey, probe);
  return (lastTask = { key, vector, modelKey: keyOf(endpoint.model, isSameModel ? earlier : probe) });
}
