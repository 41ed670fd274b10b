import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Change, lineChanges, newIndexes } from '../../../src/engine/text/lineDiff';
import { patch } from '../../../src/engine/text/unifiedDiff';
import { repositoryWith, runGit, writeFiles } from '../../support/folders';

const sizeOf = (changes: Change[]) =>
  changes.reduce((all, c) => all + c.oldEnd - c.oldStart + c.newEnd - c.newStart, 0);

/** Lines of so many `kinds`, and the same after so many `edits`, which remove or add `size` lines in all. */
function edited(seed: number, length: number, kinds: number, edits: number) {
  const random = fc.sample(fc.noBias(fc.nat(1e9)), { seed, numRuns: length + 3 * edits });
  const next = (below: number) => random.pop()! % below;
  const before = Array.from({ length }, () => `line ${next(kinds)}\n`);
  const after = [...before];
  let size = 0;
  for (let edit = 0; edit < edits; edit++) {
    const kind = next(3);
    const added = kind === 0 ? [] : [`line ${next(kinds)}\n`];
    size += added.length + after.splice(next(after.length + 1), kind === 1 ? 0 : 1, ...added).length;
  }
  return { before, after, size };
}

test('changes are in order, never touch, and leave only equal lines between them', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', ''), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const changes = lineChanges(before, after);
      changes.slice(1).forEach((change, at) => expect(change.oldStart).toBeGreaterThan(changes[at].oldEnd));
      const applied = changes.reduceRight(
        (all, c) => all.toSpliced(c.oldStart, c.oldEnd - c.oldStart, ...after.slice(c.newStart, c.newEnd)),
        before,
      );
      expect(applied).toEqual(after);
      newIndexes(changes, before.length).forEach((to, at) => to < 0 || expect(after[to]).toBe(before[at]));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('git applies the diff, which is hardly larger than the edits, at any size', () => {
  const root = repositoryWith();
  const shapes = fc.tuple(
    fc.nat(),
    fc.constantFrom(0, 20, 12_000),
    fc.constantFrom(3, 40, 1e6),
    fc.boolean(),
  );
  fc.assert(
    fc.property(shapes, ([seed, length, kinds, endsLine]) => {
      const { before, after, size } = edited(seed, length, kinds, 2 + length / 5);
      const [old, now] = [before.join(''), after.join('') + (endsLine ? 'end\n' : 'end')];
      writeFiles(root, { 'a.txt': old, 'a.patch': `--- a/a.txt\n+++ b/a.txt\n${patch(old, now)}\n` });
      runGit(root, 'apply', 'a.patch');
      expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe(now);
      expect(sizeOf(lineChanges(before, after))).toBeLessThanOrEqual(1.1 * size);
    }),
    { seed: 14, numRuns: 16 },
  );
});

test('a long insertion or a moved line does not put repeated lines out of step', () => {
  const { before, after, size } = edited(1, 12_000, 10, 900);
  const inserted = edited(2, 5_000, 10, 0).before;
  const changes = lineChanges(['moved\n', ...before], [...inserted, ...after, 'moved\n']);
  expect(sizeOf(changes)).toBeLessThanOrEqual(1.1 * (size + inserted.length));
});

test('an added definition is shown whole, as git shows it', () => {
  const definition = (name: string) => `/**\n * ${name}\n */\nfunction ${name}() {\n}\n\n`;
  const hunks = patch(['a', 'c'].map(definition).join(''), ['a', 'b', 'c'].map(definition).join(''));
  expect(hunks.match(/(?<=^\+).*\n/gm)?.join('')).toBe(definition('b'));
});
