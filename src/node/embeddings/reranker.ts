import { FilePriority } from '../../engine/allocate/filePriority';
import type { Checkpoint } from '../../engine/model/checkpoint';
import { grouped } from '../../engine/model/numbers';
import type { Counter } from '../../engine/model/tokenizer';
import { type Chunk, CHUNK_LENGTH, chunksOf } from '../../engine/rank/chunks';
import { cosine, fuse } from '../../engine/rank/fuse';
import type { Passage } from '../../engine/rank/passage';
import type { Item } from '../../engine/text/item';
import { embed, EmbeddingsError, embeddingsUrl } from '../../providers/embeddings';
import { redactText } from '../documents/fileContent';
import { KnownSecrets } from '../documents/secrets/knownSecrets';
import { errorCode, errorMessage } from '../platform/fileSystem';
import { createCheckpoint, type RunOptions } from '../platform/yieldToEventLoop';
import { keyOf, VectorCache } from './vectorCache';

export interface EmbeddingsEndpoint {
  readonly api: 'ollama' | 'openai';
  readonly url: string;
  readonly model: string;
  readonly apiKey?: string;
  /** Where vectors are kept, by content and model. */
  readonly cacheFolder: string;
}

interface Options extends RunOptions {
  readonly counter: Counter;
  /** Hears of what did not work as asked, without stopping the pack. */
  readonly onNotice: (notice: string) => void;
}

interface EmbeddedTask {
  readonly task: string;
  readonly vector: Float32Array;
  /** Stands for the model that answered. */
  readonly modelKey: string;
}

const MAX_CHUNKS = 5_000;
const TASK_LENGTH = 2 * CHUNK_LENGTH;
/** Small, because a batch in flight is what a cancellation loses. */
const BATCH_SIZE = 32;
const TASK_TIMEOUT_MS = 20_000;
const BATCH_TIMEOUT_MS = 120_000;
/** A failed endpoint is left alone for ten times what the attempt took, within these bounds. */
const BACKOFF = { factor: 10, minMs: 15_000, maxMs: 300_000 };
/** A name can come to mean another model, and llama.cpp ignores it. This text's vector tells models apart. */
const PROBE = 'Which model is this?';
const SAME_MODEL_COSINE = 0.99;

/** Adds a ranking by meaning to the one by words. While the endpoint fails, it gives a notice instead. */
export class EmbeddingsReranker {
  private readonly vectors: VectorCache;
  private lastTask?: EmbeddedTask;
  private outage?: { readonly notice: string; readonly until: number };

  constructor(
    readonly endpoint: EmbeddingsEndpoint,
    private readonly fetchVectors = embed,
  ) {
    this.vectors = new VectorCache(endpoint.cacheFolder);
  }

  async rerank(
    files: readonly Item[],
    task: string,
    byWords: Passage[],
    options: Options,
  ): Promise<Passage[]> {
    if (task.trim() === '') return [];
    if (this.outage && Date.now() < this.outage.until) {
      options.onNotice(this.outage.notice);
      return byWords;
    }

    const { chunks, isAll } = await chooseChunks(files, byWords, createCheckpoint(options.signal));
    if (chunks.length === 0) return byWords;
    const query = (
      await redactText(task, new KnownSecrets(files.flatMap(({ document }) => document.secretValues)))
    ).slice(0, TASK_LENGTH);
    const texts = new Set(chunks.map(({ text }) => text));
    const started = Date.now();
    try {
      const found = await this.similarities(query, texts, options);
      if (!isAll) {
        options.onNotice(
          `Only the ${grouped(MAX_CHUNKS)} likeliest passages were ranked by meaning, and the rest by words alone.`,
        );
      }
      const compared = chunks.map((chunk) => ({ ...chunk, similarity: found.get(chunk.text) ?? 0 }));
      return fuse(byWords, compared, options.counter);
    } catch (error) {
      if (errorCode(error) !== EmbeddingsError.CODE) throw error;
      const route = embeddingsUrl(this.endpoint);
      // Without the query, which may hold a key.
      const place = route ? ` at ${route.origin}${route.pathname}` : '';
      const notice = `Ranked by words alone, as the embeddings endpoint${place} failed: ${errorMessage(error)}.`;
      const waitMs = Math.min(
        Math.max((Date.now() - started) * BACKOFF.factor, BACKOFF.minMs),
        BACKOFF.maxMs,
      );
      this.outage = { notice, until: Date.now() + waitMs };
      options.onNotice(notice);
      return byWords;
    }
  }

  /** The cosine between the task and each text. Only what the cache lacks is sent. */
  private async similarities(
    task: string,
    texts: Set<string>,
    options: Options,
  ): Promise<Map<string, number>> {
    const { signal, onProgress } = options;
    const remembered = this.lastTask?.task === task ? this.lastTask : undefined;
    const { vector: wanted, modelKey } = (this.lastTask =
      remembered ?? (await this.embedTask(task, options)));
    const checkpoint = createCheckpoint(signal);
    const found = new Map<string, number>();
    const missing: string[] = [];
    for (const text of texts) {
      const vector = this.vectors.get(keyOf(modelKey, text));
      if (vector) found.set(text, cosine(wanted, vector));
      else missing.push(text);
      await checkpoint();
    }

    if (remembered && missing.length > 0) {
      // The model may have changed since, and its vectors must not be filed under the old one.
      this.lastTask = undefined;
      return this.similarities(task, texts, options);
    }

    for (let start = 0; start < missing.length; start += BATCH_SIZE) {
      onProgress?.({ activity: 'Embedding passages', done: found.size, total: texts.size });
      const batch = missing.slice(start, start + BATCH_SIZE);
      const answers = await this.fetchVectors(this.endpoint, batch, { signal, timeoutMs: BATCH_TIMEOUT_MS });
      for (const [index, text] of batch.entries()) {
        const vector = answers[index];
        if (vector?.length !== wanted.length) throw new EmbeddingsError('its vectors differ in length');
        this.vectors.set(keyOf(modelKey, text), vector, options.onNotice);
        found.set(text, cosine(wanted, vector));
      }
    }
    return found;
  }

  private async embedTask(task: string, { signal, onNotice }: Options): Promise<EmbeddedTask> {
    const { endpoint, vectors } = this;
    const [probe, vector] = await this.fetchVectors(endpoint, [PROBE, task], {
      signal,
      timeoutMs: TASK_TIMEOUT_MS,
    });
    if (!probe || !vector) throw new EmbeddingsError('its answer lacks a vector');
    const probeKey = keyOf(endpoint.model, PROBE);
    const earlier = vectors.get(probeKey);
    const isSameModel = earlier?.length === probe.length && cosine(earlier, probe) > SAME_MODEL_COSINE;
    if (!isSameModel) vectors.set(probeKey, probe, onNotice);
    return { task, vector, modelKey: keyOf(endpoint.model, isSameModel ? earlier : probe) };
  }
}

/** Files that match by words come first. What is cached plays no part, so the same input ranks the same. */
async function chooseChunks(
  files: readonly Item[],
  byWords: readonly Passage[],
  checkpoint: Checkpoint,
): Promise<{ chunks: (Chunk & { file: Item })[]; isAll: boolean }> {
  const chunks = [];
  for (const file of new Set([...byWords.map(({ file }) => file), ...new FilePriority(files).sorted()])) {
    for (const chunk of chunksOf(file)) {
      if (chunks.length === MAX_CHUNKS) return { chunks, isAll: false };
      chunks.push({ ...chunk, file });
    }
    await checkpoint();
  }
  return { chunks, isAll: true };
}
