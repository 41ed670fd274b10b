import { expect, test } from 'vitest';
import { cosine, fuse } from '../../../src/engine/rank/fuse';
import { counterFor } from '../../support/counters';
import { item, textOfTokens } from '../../support/packs';

/** Each file is one passage and one chunk. Gives the fused order. */
function fused(byWords: string[], similarities: Record<string, number>): string[] {
  const spans = new Map(
    Object.keys(similarities).map((path) => [
      path,
      { file: item(path, textOfTokens(200)), start: 0, end: 20 },
    ]),
  );
  return fuse(
    byWords.map((path) => ({ ...spans.get(path)!, why: 'words' })),
    [...spans].map(([path, span]) => ({ ...span, similarity: similarities[path] })),
    counterFor('o200k_base'),
  ).map(({ file, why }) => `${file.path}: ${why}`);
}

test('a passage that both rankings like goes first, once, with its own reason', () => {
  expect(fused(['a.ts', 'b.ts'], { 'a.ts': 0.1, 'b.ts': 0.8, 'c.ts': 0.1 })).toEqual([
    'b.ts: words',
    'a.ts: words',
  ]);
});

test('what only meaning finds follows the best matches by words, source before prose', () => {
  expect(fused(['a.ts'], { 'a.ts': 0, 'b.md': 0.9, 'c.ts': 0.8, 'd.ts': 0, 'e.ts': 0 })).toEqual([
    'a.ts: words',
    'c.ts: close in meaning to the task',
    'b.md: close in meaning to the task',
  ]);
});

test('nothing is close in meaning when nothing stands out', () => {
  expect(fused([], { 'a.ts': 0.7, 'b.ts': 0.700_001 })).toEqual([]);
});

test('the cosine ignores length', () => {
  expect(cosine(Float32Array.of(3, 4), Float32Array.of(10, 0))).toBeCloseTo(0.6);
});
