import { Precedence } from '../../engine/allocate/precedence';
import { grouped } from '../../engine/model/numbers';
import { type Chunk, CHUNK_LENGTH, chunksOf } from '../../engine/rank/chunks';
import { fuse } from '../../engine/rank/fuse';
import type { Passage, Ranker } from '../../engine/rank/passage';
import { rankPassages } from '../../engine/rank/rank';
import type { TextItem } from '../../engine/text/item';
import { EmbeddingsError, embeddingsUrl } from '../../providers/embeddings';
import { findSecrets, redact } from '../documents/secrets/findSecrets';
import { type EmbeddingOptions, type EmbeddingsEndpoint, similarities } from './similarities';

interface Outage {
  readonly endpoint: string;
  readonly notice: string;
  readonly until: number;
}

const MOST_CHUNKS = 5_000;
const TASK_LENGTH = 2 * CHUNK_LENGTH;
/** A failed endpoint is left alone for ten times what the attempt took, within these bounds. */
const REST = { factor: 10, leastMs: 15_000, mostMs: 300_000 };

let outage: Outage | undefined;

/** Ranks by words and by meaning, or by words alone, with a notice, while the endpoint fails. */
export function rankerWithEmbeddings(endpoint: EmbeddingsEndpoint, options: EmbeddingOptions): Ranker {
  return async (files, task, rankOptions) => {
    if (task.trim() === '') return [];
    const byWords = await rankPassages(files, task, rankOptions);
    if (outage?.endpoint === JSON.stringify(endpoint) && Date.now() < outage.until) {
      options.onNotice(outage.notice);
      return byWords;
    }

    const { chunks, isAll } = await chooseChunks(files, byWords, rankOptions.pause);
    if (chunks.length === 0) return byWords;
    const question = {
      task: redact(task, await findSecrets(task, '')).slice(0, TASK_LENGTH),
      texts: chunks.map(({ text }) => text),
    };
    const started = Date.now();
    try {
      const found = await similarities(endpoint, question, options);
      if (!isAll) {
        options.onNotice(
          `Only the ${grouped(MOST_CHUNKS)} likeliest passages were ranked by meaning, and the rest by words alone.`,
        );
      }
      const compared = chunks.map((chunk) => ({ ...chunk, similarity: found.get(chunk.text) ?? 0 }));
      return fuse(byWords, compared, rankOptions.counter);
    } catch (error) {
      if (!(error instanceof EmbeddingsError)) throw error;
      outage = outageOf(endpoint, error, Date.now() - started);
      options.onNotice(outage.notice);
      return byWords;
    }
  };
}

/** Files that match by words come first. What is cached plays no part, so the same input ranks the same. */
async function chooseChunks(
  files: readonly TextItem[],
  byWords: readonly Passage[],
  pause: () => Promise<void>,
): Promise<{ chunks: (Chunk & { file: TextItem })[]; isAll: boolean }> {
  const chunks = [];
  for (const file of new Set([...byWords.map(({ file }) => file), ...new Precedence(files).sorted()])) {
    for (const chunk of chunksOf(file)) {
      if (chunks.length === MOST_CHUNKS) return { chunks, isAll: false };
      chunks.push({ ...chunk, file });
    }
    await pause();
  }
  return { chunks, isAll: true };
}

function outageOf(endpoint: EmbeddingsEndpoint, error: EmbeddingsError, tookMs: number): Outage {
  const route = embeddingsUrl(endpoint);
  // Without the query, which may hold a key.
  const place = route ? ` at ${route.origin}${route.pathname}` : '';
  return {
    endpoint: JSON.stringify(endpoint),
    notice: `Ranked by words alone, as the embeddings endpoint${place} failed: ${error.message}.`,
    until: Date.now() + Math.min(Math.max(tookMs * REST.factor, REST.leastMs), REST.mostMs),
  };
}
