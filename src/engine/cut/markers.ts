import type { Counter } from '../model/tokenizer';
import { Document } from '../text/document';

/** What stands in the pack for text that was cut. Line numbers are 1-based and inclusive. */
export interface Markers {
  lines(first: number | string, last: number | string): string;
  restOfLine(line: number): string;
  /** Within a line, so without a line end. */
  partOfLine(line: number): string;
  /** Marks a line that is continued from the previous part. */
  startOfLine(line: number): string;
  /** No marker of lines has more characters. */
  readonly maxLength: number;
  /** Of `lines(first, last)`. */
  tokens(first: number, last: number): number;
}

/** Markers with more brackets than any lookalike in `documents`, so that no file's text passes for one. */
export function markersFor(documents: readonly Document[], counter: Counter): Markers {
  const depth = documents.reduce((max, document) => Math.max(max, document.derived(lookalikeDepth)), 0) + 1;
  const mark = (what: string): string => `${'['.repeat(depth)}${what} omitted${']'.repeat(depth)}\n`;
  const lines: Markers['lines'] = (first, last) =>
    mark(first === last ? `line ${first}` : `lines ${first}-${last}`);
  // Every three digits are one token, so a few counts serve for all numbers.
  const size = (line: number): number => (line < 1e3 ? 1 : line < 1e6 ? 2 : 3);
  const counts: number[] = [];
  return {
    lines,
    maxLength: lines(1e9, 2e9).length,
    restOfLine: (line) => mark(`rest of line ${line}`),
    partOfLine: (line) => mark(`part of line ${line}`).trimEnd(),
    startOfLine: (line) => mark(`start of line ${line}`),
    tokens: (first, last) =>
      (counts[size(first) * 4 + (first === last ? 0 : size(last))] ??= counter.count(lines(first, last))),
  };
}

export function hasMarkerLookalike(text: string): boolean {
  return lookalikeDepth({ text }) > 0;
}

function lookalikeDepth({ text }: Pick<Document, 'text'>): number {
  if (!text.includes(' omitted]')) return 0;
  let max = 0;
  for (const match of text.matchAll(/\[(?:rest of |part of |start of )?lines? [\d-]+ omitted(\]+)/g)) {
    max = Math.max(max, match[1]?.length ?? 0);
  }
  return max;
}
