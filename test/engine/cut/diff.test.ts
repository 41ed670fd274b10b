import { expect, test } from 'vitest';
import type { Item } from '../../../src/engine/text/item';
import { diffSections } from '../../../src/engine/text/sections/diff';
import { blocksOf, item, pack } from '../../support/packs';

const times = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => text(at)).join('');

const hunk = (name: string, n: number) =>
  `@@ -${n * 20 + 1},3 +${n * 20 + 1},3 @@\n open(${name}, ${n});\n-const total = before(${n});\n+const total = after(${n});\n close(${name}, ${n});\n`;
const header = (name: string) =>
  `diff --git a/${name} b/${name}\nindex 1..2 100644\n--- a/${name}\n+++ b/${name}\n`;
const fileDiff = (name: string, hunks: number) => header(name) + times(hunks, (n) => hunk(name, n));

async function cut(file: Item, budget: number, task?: string) {
  const packed = await pack([file], { budget, task });
  expect(packed.files[0].status).toBe('cut');
  return blocksOf(packed.text).get(file.path)!;
}

test.each([
  ['fix.patch', undefined],
  ['(stdin)', undefined],
  ['(clipboard)', 'output'],
] as const)('%s keeps whole hunks of every file, under their headers', async (path, kind) => {
  const names = ['cart', 'till', 'shelf'];
  const file = item(path, names.map((name) => fileDiff(name, 30)).join(''), { kind });
  for (const budget of [600, 1_000, 2_500]) {
    const kept = await cut(file, budget);
    for (const name of names) expect(kept).toContain(header(name) + hunk(name, 0));
    const count = (pattern: RegExp) => kept.match(pattern)!.length;
    // At most one hunk is kept in part, to fill the budget.
    expect(count(/^@@ /gm) - count(/^ close/gm)).toBeLessThanOrEqual(1);
  }
});

test('the task picks a hunk, which brings the header along', async () => {
  const wanted = hunk('refundVoucher', 40);
  const kept = await cut(
    item('a.ts.diff', fileDiff('cart', 40) + wanted + hunk('cart', 41)),
    500,
    'Is refundVoucher right?',
  );
  expect(kept).toContain(wanted);
  expect(kept.startsWith(header('cart'))).toBe(true);
});

test('a hunk ends by its counts, whatever its lines look like', () => {
  const text = `Subject: Fix\n\n--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- old\n+++ new\n\n--- a/b\n+++ b/b\n@@ -1 +0,0 @@\n-x\n\\ No newline at end of file\n-- \n`;
  const shape = diffSections(text).map(({ header, children }) =>
    [header, ...children].map((span) => [span!.start, span!.end]),
  );
  expect(shape.map(String)).toEqual(['2,4,4,8', '8,10,10,13']);
});

test('a log keeps its newest commits', async () => {
  const log = times(60, (n) => `commit ${n} 2026-01-01 Ann\n  Subject ${n}\n\n  An error was mended.\n\n`);
  const kept = await cut(item('(git log)', log, { kind: 'gitLog' }), 400);
  const commits = Array.from(kept.matchAll(/^commit (\d+)/gm), ([, n]) => Number(n));
  expect(commits.length).toBeGreaterThan(5);
  expect(commits).toEqual([...commits.keys()]);
});
