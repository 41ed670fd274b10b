import fc from 'fast-check';
import { expect, test } from 'vitest';
import { page } from '../../../src/engine/tools/page';
import { read } from '../../../src/engine/tools/read';
import { counterFor, referenceCount } from '../../support/counters';
import { item } from '../../support/packs';
import { allPages, MARKER } from '../../support/toolPages';

const counter = counterFor('o200k_base');
const RUNS = { seed: 5, numRuns: 25 };
const pieces = fc.constantFrom(
  'word ',
  '\n',
  '\n\n',
  '日本語',
  '😀',
  'x = f(1);\n',
  'ab1 '.repeat(200),
  'a\n'.repeat(30),
);
const texts = fc.array(pieces, { minLength: 1, maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
const rooms = fc.record({
  maxLines: fc.integer({ min: 10, max: 100 }),
  maxCharacters: fc.integer({ min: 500, max: 2_000 }),
  tokens: fc.integer({ min: 1, max: 600 }),
  counter: fc.constant(counter),
});

function expectWithin(text: string, room: { maxLines: number; maxCharacters: number; tokens: number }) {
  expect(text).not.toMatch(/\p{Surrogate}/u);
  expect(text.length).toBeLessThanOrEqual(room.maxCharacters);
  expect(text.replace(/\n$/, '').split('\n').length).toBeLessThanOrEqual(room.maxLines);
  // Below this, progress comes before the budget.
  expect(referenceCount(text)).toBeLessThanOrEqual(Math.max(room.tokens, 80));
}

test('pages fit their room, and their markers lead through the whole text', async () => {
  await fc.assert(
    fc.asyncProperty(texts, rooms, async (text, room) => {
      let seen = '';
      for (const shown of await allPages(({ offset }: { offset?: number }) => page(text, offset, room))) {
        expectWithin(shown, room);
        const next = /offset=(\d+)\.\]$/.exec(shown)?.[1];
        seen += next === undefined ? shown : shown.replace(MARKER, '').slice(0, Number(next) - seen.length);
      }
      expect(seen).toBe(text);
    }),
    RUNS,
  );
});

test('read gives every character once, under the number of its line', async () => {
  await fc.assert(
    fc.asyncProperty(texts, rooms, async (text, limits) => {
      const room = { ...limits, maxLines: Infinity };
      const file = item('a.txt', text);
      const lines: string[] = [];
      for (const shown of await allPages((input) => read(file, [], { path: 'a.txt', ...input }, room))) {
        expectWithin(shown, room);
        for (const [, number, part] of shown.matchAll(/^(\d+)\|(.*)$/gm))
          lines[Number(number) - 1] = (lines[Number(number) - 1] ?? '') + part;
      }
      expect(lines).toEqual(text.replace(/\n$/, '').split('\n'));
    }),
    RUNS,
  );
});

test('a page uses its lines, and counts the rest', () => {
  const room = { maxLines: 10, maxCharacters: 500, tokens: 500, counter };
  expect(page('a\n'.repeat(30), 0, room)).toBe(
    `${'a\n'.repeat(9)}[21 more lines. Repeat this call with offset=18.]`,
  );
  expect(() => page('a', 1, room)).toThrow('offset 1 is past the end');
});
