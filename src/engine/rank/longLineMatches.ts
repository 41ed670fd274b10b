import { sum } from '../model/numbers';
import type { Span } from '../model/ranges';
import type { CacheSlot, Document } from '../text/document';
import { createHitFinder } from './hits';
import { parseQuery } from './query';

/** Characters within one line, which is 0-based. */
export interface LineMatch extends Span {
  readonly line: number;
}

const MIN_LINE_LENGTH = 400;
/** A few words. Each stands for a line, so that the search by lines can tell where in a long one it hit. */
const CHUNK = /.{1,32}[\p{L}\p{M}\p{N}_]{0,60}/gsu;
const NEARBY_CHUNKS = 3;
const MAX_CANDIDATES = 200;
const MAX_MATCHES = 12;
const MIN_SHARE_OF_BEST = 0.3;
const MATCHES: CacheSlot<readonly LineMatch[]> = { size: 1 };

/** The places in a document's long lines that a task names, best first. */
export function longLineMatches(document: Document, path: string, task: string): readonly LineMatch[] {
  return document.cached(MATCHES, `${path}\n${task}`, () => [
    ...citedColumns(path, task),
    ...matchingChunks(document, task),
  ]);
}

/** As in a stack frame in a bundle: `app.js:1:20456`. */
function citedColumns(path: string, task: string): LineMatch[] {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return [...task.matchAll(/(?<![\w.-])([\w.-]+):(\d+):(\d+)/g)]
    .filter(([, cited]) => cited === name)
    .slice(0, MAX_MATCHES)
    .map(([, , line, column]) => ({
      line: Number(line) - 1,
      start: Number(column) - 1,
      end: Number(column),
    }));
}

function matchingChunks(document: Document, task: string): LineMatch[] {
  const chunks: LineMatch[] = [];
  const texts: string[] = [];
  for (let line = 0; line < document.lineCount; line++) {
    const text = document.slice(line, line + 1);
    if (text.length < MIN_LINE_LENGTH) continue;
    for (const { 0: chunk, index } of text.trimEnd().matchAll(CHUNK)) {
      chunks.push({ line, start: index, end: index + chunk.length });
      texts.push(chunk);
    }
  }
  const query = parseQuery(task);
  const hits = createHitFinder(query)(texts.join('\n'));
  const termsByChunk = new Map<number, number[]>();
  for (const [at, chunk] of hits.lines.entries())
    termsByChunk.set(chunk, [...(termsByChunk.get(chunk) ?? []), hits.terms[at] ?? 0]);

  // Squared, since a key that every record has must not outweigh the one value that is asked for.
  const weights = query.terms.map(
    ({ weight }, term) => weight * Math.log(1 + chunks.length / (hits.counts.get(term) ?? 1)) ** 2,
  );
  const worthOf = (terms: Iterable<number>): number => sum([...terms].map((term) => weights[term] ?? 0));
  const scoreOf = (chunk: number): number => {
    const nearby = new Set<number>();
    for (let at = chunk - NEARBY_CHUNKS; at <= chunk + NEARBY_CHUNKS; at++)
      for (const term of termsByChunk.get(at) ?? []) nearby.add(term);
    return worthOf(termsByChunk.get(chunk) ?? []) + worthOf(nearby);
  };
  const byScore = (some: Iterable<number>): { chunk: number; score: number }[] =>
    Array.from(some, (chunk) => ({ chunk, score: scoreOf(chunk) })).sort(
      (a, b) => b.score - a.score || a.chunk - b.chunk,
    );

  let candidates = byScore(termsByChunk.keys()).slice(0, MAX_CANDIDATES);
  const minScore = (candidates[0]?.score ?? 0) * MIN_SHARE_OF_BEST;
  const matches: LineMatch[] = [];
  while (candidates[0] && candidates[0].score >= minScore && matches.length < MAX_MATCHES) {
    const { chunk } = candidates[0];
    matches.push(...chunks.slice(chunk, chunk + 1));
    // What is shown once is worth less again, so that each thing that the task names gets its turn.
    for (const term of termsByChunk.get(chunk) ?? []) weights[term] = (weights[term] ?? 0) * 0.7;
    candidates = byScore(candidates.slice(1).map((other) => other.chunk));
  }
  return matches;
}
