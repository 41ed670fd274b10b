import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinRanges, type LineRange } from '../../../src/engine/model/ranges';
import { afterEdit, afterRewrite } from '../../../src/engine/selection/followEdits';

const SEEDED = { seed: 6, numRuns: 500 };
const LINES = [...'ABCDEFGHIJKL'].map((mark) => `<${mark}>`);
const TEXT = LINES.join('\n');

const pair = (min: number, max: number) =>
  fc
    .tuple(fc.integer({ min, max }), fc.integer({ min, max }))
    .map(([a, b]): LineRange => [Math.min(a, b), Math.max(a, b)]);
const someRanges = fc.array(pair(1, LINES.length), { minLength: 1, maxLength: 3 }).map(joinRanges);

const textIn = (text: string, ranges: readonly LineRange[]) =>
  ranges.flatMap(([first, last]) => text.split('\n').slice(first - 1, last)).join('\n');
const marksIn = (text: string): string[] => text.match(/[A-Z]/g) ?? [];

function positionAt(offset: number) {
  const lines = TEXT.slice(0, offset).split('\n');
  return { line: lines.length - 1, character: lines.at(-1)!.length };
}

test('an edit keeps each picked line that is left, and brings in no line that it did not touch', () => {
  const typed = fc.string({ unit: fc.constantFrom('x', '\n'), maxLength: 5 });
  fc.assert(
    fc.property(someRanges, pair(0, TEXT.length), typed, (ranges, [from, to], text) => {
      const range = { start: positionAt(from), end: positionAt(to) };
      const edited = TEXT.slice(0, from) + text + TEXT.slice(to);
      const moved = afterEdit(ranges, { range, text });
      const picked = marksIn(textIn(TEXT, ranges));
      const touched = marksIn(textIn(TEXT, [[range.start.line + 1, range.end.line + 1]]));
      const now = marksIn(textIn(edited, moved));

      expect(now).toEqual(expect.arrayContaining(picked.filter((mark) => edited.includes(mark))));
      expect([...picked, ...touched]).toEqual(expect.arrayContaining(now));
      expect(moved).toEqual(joinRanges(moved));
      for (const [first, last] of moved)
        expect(1 <= first && first <= last && last <= edited.split('\n').length).toBe(true);
    }),
    SEEDED,
  );
});

test('a rewrite keeps exactly the picked lines that are left', () => {
  const fates = fc.array(fc.constantFrom('$&', '$&', '  $&', 'new\n$&', '', 'new\n'), {
    minLength: 12,
    maxLength: 12,
  });
  fc.assert(
    fc.property(someRanges, fates, (ranges, fate) => {
      const rewritten = LINES.map((line, index) => `${line}\n`.replace(/.*\n/, fate[index])).join('');
      const left = marksIn(textIn(TEXT, ranges)).filter((mark) => rewritten.includes(mark));
      expect(marksIn(textIn(rewritten, afterRewrite(ranges, `${TEXT}\n`, rewritten)))).toEqual(left);
    }),
    SEEDED,
  );
});

test('a rewrite too large to compare still moves what lies below it', () => {
  const block = (word: string, count: number) => `${word}\n`.repeat(count);
  expect(afterRewrite([[1_002, 1_003]], block('a', 1_000) + TEXT, block('b', 1_200) + TEXT)).toEqual([
    [1_202, 1_203],
  ]);
});
