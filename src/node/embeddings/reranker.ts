import { FilePriority } from '../../engine/allocate/filePriority';
import { grouped } from '../../engine/model/numbers';
import type { Counter } from '../../engine/model/tokenizer';
import { type Chunk, CHUNK_LENGTH, chunksOf } from '../../engine/rank/chunks';
import { fuse } from '../../engine/rank/fuse';
import type { Passage } from '../../engine/rank/passage';
import type { Item } from '../../engine/text/item';
import { EmbeddingsError, embeddingsUrl } from '../../providers/embeddings';
import { redactText } from '../documents/fileContent';
import { createCheckpoint } from '../platform/yieldToEventLoop';
import {
  type EmbeddingOptions,
  type EmbeddingsEndpoint,
  type EndpointState,
  similarities,
} from './similarities';
import { VectorCache } from './vectorCache';

interface Outage {
  readonly notice: string;
  readonly until: number;
}

const MAX_CHUNKS = 5_000;
const TASK_LENGTH = 2 * CHUNK_LENGTH;
/** A failed endpoint is left alone for ten times what the attempt took, within these bounds. */
const REST = { factor: 10, minMs: 15_000, maxMs: 300_000 };

/** Adds a ranking by meaning to the one by words. While the endpoint fails, it gives a notice instead. */
export class EmbeddingsReranker {
  private readonly state: EndpointState;
  private outage?: Outage;

  constructor(readonly endpoint: EmbeddingsEndpoint) {
    this.state = { endpoint, vectors: new VectorCache(endpoint.cacheFolder) };
  }

  async rerank(
    files: readonly Item[],
    task: string,
    byWords: Passage[],
    options: EmbeddingOptions & { readonly counter: Counter },
  ): Promise<Passage[]> {
    if (task.trim() === '') return [];
    if (this.outage && Date.now() < this.outage.until) {
      options.onNotice(this.outage.notice);
      return byWords;
    }

    const { chunks, isAll } = await chooseChunks(files, byWords, createCheckpoint(options.signal));
    if (chunks.length === 0) return byWords;
    const question = {
      task: (await redactText(task)).slice(0, TASK_LENGTH),
      texts: chunks.map(({ text }) => text),
    };
    const started = Date.now();
    try {
      const found = await similarities(this.state, question, options);
      if (!isAll) {
        options.onNotice(
          `Only the ${grouped(MAX_CHUNKS)} likeliest passages were ranked by meaning, and the rest by words alone.`,
        );
      }
      const compared = chunks.map((chunk) => ({ ...chunk, similarity: found.get(chunk.text) ?? 0 }));
      return fuse(byWords, compared, options.counter);
    } catch (error) {
      if (!(error instanceof EmbeddingsError)) throw error;
      this.outage = outageOf(this.endpoint, error, Date.now() - started);
      options.onNotice(this.outage.notice);
      return byWords;
    }
  }
}

/** Files that match by words come first. What is cached plays no part, so the same input ranks the same. */
async function chooseChunks(
  files: readonly Item[],
  byWords: readonly Passage[],
  checkpoint: () => Promise<void>,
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

function outageOf(endpoint: EmbeddingsEndpoint, error: EmbeddingsError, tookMs: number): Outage {
  const route = embeddingsUrl(endpoint);
  // Without the query, which may hold a key.
  const place = route ? ` at ${route.origin}${route.pathname}` : '';
  return {
    notice: `Ranked by words alone, as the embeddings endpoint${place} failed: ${error.message}.`,
    until: Date.now() + Math.min(Math.max(tookMs * REST.factor, REST.minMs), REST.maxMs),
  };
}
