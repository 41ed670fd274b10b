import { sum } from '../model/numbers';
import type { Span } from '../model/ranges';
import type { Counter } from '../model/tokenizer';
import type { Item } from '../text/item';
import type { Passage } from './passage';

export interface ComparedChunk extends Span {
  readonly file: Item;
  /** The cosine between its vector and the task's. */
  readonly similarity: number;
}

interface Scored {
  readonly passage: Passage;
  readonly score: number;
}

const WHY = 'close in meaning to the task';
/** The weight of the rank by meaning, where that of the rank by words is 1. */
const SEMANTIC_WEIGHT = 0.5;
/** A place in a ranking is worth half of the first place once this many tokens stand before it. */
const RANK_OFFSET_TOKENS = 4_000;
/** In standard deviations above the mean: models differ too much for a fixed cosine. */
const MIN_Z_SCORE = 0.5;
/** Prose and tests sound like a task more than the code that it is about does. */
const NOT_SOURCE_WEIGHT = 0.5;

/**
 * Weighted reciprocal rank fusion. The two rankings cut files differently, so a place is counted in tokens,
 * and a passage gains from the chunks that it overlaps.
 */
export function fuse(
  byWords: readonly Passage[],
  chunks: readonly ComparedChunk[],
  counter: Counter,
): Passage[] {
  const keyword = scored(byWords, 1, counter);
  const semantic = scored(closest(chunks), SEMANTIC_WEIGHT, counter);
  const keywordIn = byFile(keyword);
  const semanticIn = byFile(semantic);

  const raised = keyword.map(({ passage, score }) => {
    const gains = semanticIn(passage.file).map((chunk) => chunk.score * overlapShare(passage, chunk.passage));
    return { passage, score: score + sum(gains) };
  });
  const added = semantic.filter(
    ({ passage }) =>
      sum(keywordIn(passage.file).map((other) => overlapShare(passage, other.passage))) < 0.999,
  );
  return [...raised, ...added].sort((a, b) => b.score - a.score).map(({ passage }) => passage);
}

export function cosine(a: Float32Array, b: Float32Array): number {
  let product = 0;
  let squaresA = 0;
  let squaresB = 0;
  for (let index = 0; index < a.length; index++) {
    const x = a[index] ?? 0;
    const y = b[index] ?? 0;
    product += x * y;
    squaresA += x * x;
    squaresB += y * y;
  }
  return product / Math.sqrt(squaresA * squaresB);
}

/** The chunks that stand out from the rest, best first. */
function closest(chunks: readonly ComparedChunk[]): Passage[] {
  const mean = sum(chunks.map(({ similarity }) => similarity)) / chunks.length;
  const deviation = Math.sqrt(sum(chunks.map(({ similarity }) => (similarity - mean) ** 2)) / chunks.length);
  // Rounding in the server must not make one of several equal chunks stand out.
  const threshold = mean + Math.max(MIN_Z_SCORE * deviation, 1e-4);
  return chunks
    .filter(({ similarity }) => similarity > threshold)
    .map(({ file, start, end, similarity }) => ({
      passage: { file, start, end, why: WHY },
      score: (similarity - mean) * (file.role === 'source' ? 1 : NOT_SOURCE_WEIGHT),
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage);
}

function scored(ranking: readonly Passage[], weight: number, counter: Counter): Scored[] {
  let before = 0;
  return ranking.map((passage) => {
    const score = weight / (RANK_OFFSET_TOKENS + before);
    before += passage.file.document.lines(counter).tokens(passage.start, passage.end);
    return { passage, score };
  });
}

function byFile(ranking: readonly Scored[]): (file: Item) => readonly Scored[] {
  const groups = new Map<Item, Scored[]>();
  for (const entry of ranking) {
    const group = groups.get(entry.passage.file) ?? [];
    group.push(entry);
    groups.set(entry.passage.file, group);
  }
  return (file) => groups.get(file) ?? [];
}

/** How much of `span` lies inside `other`, from 0 to 1. */
function overlapShare(span: Span, other: Span): number {
  const shared = Math.min(span.end, other.end) - Math.max(span.start, other.start);
  return shared > 0 ? shared / (span.end - span.start) : 0;
}
