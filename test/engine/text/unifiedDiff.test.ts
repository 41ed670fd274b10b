import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patch } from '../../../src/engine/text/unifiedDiff';

const between = (before: string, after: string) => patch(before, after);
const applied = (before: string, after: string) =>
  applyPatch(before, `--- a\n+++ b\n${between(before, after)}\n`);
const numbered = (count: number, word: string) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`);

test('turns one text into the other', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', 'd', '', ' e', '-- f'), {
    maxLength: 40,
    size: 'max',
  });
  fc.assert(
    fc.property(lines, lines, fc.nat(40), fc.nat(6), (old, inserted, at, removed) => {
      const [before, after] = [old, old.toSpliced(at, removed, ...inserted.slice(0, 3))].map((all) =>
        all.join('\n'),
      );
      expect(applied(before, after)).toBe(after);
      expect(applied(before, inserted.join('\n'))).toBe(inserted.join('\n'));
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('heads a hunk with the definition that it lies in', () => {
  const body = numbered(20, '  step').join('');
  const text = `function pay() {\n${body}}\n`;
  expect(between(text, text.replace('step 10', 'leap'))).toMatch(/^@@ -9,7 \+9,7 @@ function pay\(\) \{\n/);
});

test('has a diff for a rewrite and for a reordering of any size', () => {
  const lines = numbered(3_000, 'line');
  for (const middle of [numbered(3_000, 'other'), lines.toReversed()]) {
    const [before, after] = [lines, middle].map((all) => `top\n${all.join('')}end\n`);
    expect(applied(before, after)).toBe(after);
  }
});
