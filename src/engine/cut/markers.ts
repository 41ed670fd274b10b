import type { Source } from '../input/item';
import { memoize } from '../memoize';

/** What stands in the pack for text that was cut. Line numbers are 1-based and inclusive. */
export interface Markers {
  lines(first: number | string, last: number | string): string;
  restOfLine(line: number): string;
}

/** Markers with more brackets than any lookalike in `sources`, so that no file's text passes for one. */
export function markersFor(sources: readonly Source[]): Markers {
  const depth = sources.reduce((deepest, source) => Math.max(deepest, lookalikeDepth(source)), 0) + 1;
  const mark = (what: string): string => `${'['.repeat(depth)}${what} omitted${']'.repeat(depth)}\n`;
  return {
    lines: (first, last) => mark(first === last ? `line ${first}` : `lines ${first}-${last}`),
    restOfLine: (line) => mark(`rest of line ${line}`),
  };
}

const lookalikeDepth = memoize(({ text }: Source): number => {
  if (!text.includes(' omitted]')) return 0;
  let deepest = 0;
  for (const match of text.matchAll(/\[(?:rest of )?lines? [\d-]+ omitted(\]+)/g)) {
    deepest = Math.max(deepest, match[1]?.length ?? 0);
  }
  return deepest;
});
