import { cosine } from '../../engine/rank/fuse';
import { embed, EmbeddingsError } from '../../providers/embeddings';
import { createCheckpoint, type RunOptions } from '../platform/yieldToEventLoop';
import { keyOf, type VectorCache } from './vectorCache';

export interface EmbeddingOptions extends RunOptions {
  /** Hears of what did not work as asked, without stopping the pack. */
  readonly onNotice: (notice: string) => void;
}

/** What one request to an endpoint leaves for the next. */
export interface EndpointState {
  readonly endpoint: EmbeddingsEndpoint;
  readonly vectors: VectorCache;
  lastTask?: EmbeddedTask & { readonly task: string };
}

interface Cache {
  get(key: string): Float32Array | undefined;
  set(key: string, vector: Float32Array): void;
}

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

/** The cosine between the task and each text. Only what the cache lacks is sent. */
export async function similarities(
  state: EndpointState,
  { task, texts }: { readonly task: string; readonly texts: readonly string[] },
  options: EmbeddingOptions,
): Promise<Map<string, number>> {
  const { signal, onNotice, onProgress } = options;
  const { endpoint, vectors } = state;
  let hasWarned = false;
  const cache: Cache = {
    get: (key) => vectors.get(key),
    set(key, vector) {
      const notice = vectors.set(key, vector);
      if (notice !== undefined && !hasWarned) onNotice(notice);
      hasWarned ||= notice !== undefined;
    },
  };
  const remembered = state.lastTask?.task === task ? state.lastTask : undefined;
  const { vector: wanted, modelKey } = remembered ?? (await embedTask(endpoint, task, cache, signal));
  state.lastTask = { task, vector: wanted, modelKey };
  const checkpoint = createCheckpoint(signal);
  const found = new Map<string, number>();
  const missing: string[] = [];
  for (const text of new Set(texts)) {
    const vector = cache.get(keyOf(modelKey, text));
    if (vector) found.set(text, cosine(wanted, vector));
    else missing.push(text);
    await checkpoint();
  }

  if (remembered && missing.length > 0) {
    // The model may have changed since, and its vectors must not be filed under the old one.
    state.lastTask = undefined;
    return similarities(state, { task, texts }, options);
  }

  const total = found.size + missing.length;
  for (let start = 0; start < missing.length; start += BATCH_SIZE) {
    onProgress?.({ activity: 'Embedding passages', done: found.size, total });
    const batch = missing.slice(start, start + BATCH_SIZE);
    const answers = await embed(endpoint, batch, { signal, timeoutMs: BATCH_TIMEOUT_MS });
    for (const [index, text] of batch.entries()) {
      const vector = answers[index];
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
  cache: Cache,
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
