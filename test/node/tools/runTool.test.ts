import { describe, expect, test } from 'vitest';
import { referenceCount } from '../../support/counters';
import { folderWith, writeFiles } from '../../support/folders';
import { allPages, MARKER } from '../../support/toolPages';
import { toolsIn } from './call';

const FILES = {
  'README.md': '# Shop\n\nSells things.\n\n## Install\n\nRun it.\n',
  'src/cart.ts': [
    'export class Cart {',
    '  total(prices: number[]): number {',
    '    return prices.reduce((a, b) => a + b, 0);',
    '  }',
    '}',
    '',
    'export class Order {',
    '  total(): number {',
    '    return applyDiscount(1);',
    '  }',
    '}',
    '',
  ].join('\n'),
  'src/price/discount.ts': 'export function applyDiscount(price: number) {\n  return price * 0.9;\n}\n',
};
const LARGE = Array.from({ length: 900 }, (_, n) => `export const value${n} = compute(${n});\n`).join('');

describe('search', () => {
  test('puts a definition before its uses', async () => {
    expect(await toolsIn(folderWith(FILES))('search', { query: 'applyDiscount' })).toMatch(
      /^src\/price\/discount.ts:1 \(1-3\) export function applyDiscount\(price: number\) \{\nsrc\/cart.ts:9 .*return applyDiscount\(1\);/,
    );
  });

  test('shows a definition rather than its comment', async () => {
    const call = toolsIn(folderWith({ 'a.ts': '/**\n * Call greet().\n */\nfunction greet() {}\n' }));
    expect(await call('search', { query: 'greet' })).toBe(
      'a.ts:4 (1-4) function greet() {}\na.ts:2 * Call greet().',
    );
  });

  test('finds words, punctuation, file names, and a string deep in a long line', async () => {
    const call = toolsIn(
      folderWith({ ...FILES, 'long.txt': `${'pad '.repeat(900)}?!?${' pad'.repeat(900)}\n` }),
    );
    expect(await call('search', { query: 'where is the discount applied' })).toMatch(
      /^src\/price\/discount.ts:1/,
    );
    expect(await call('search', { query: '(a, b) => a + b' })).toMatch(/^src\/cart.ts:3 /);
    expect(await call('search', { query: 'cart.ts' })).toMatch(/^src\/cart.ts$/m);
    expect(await call('search', { query: '?!?' })).toMatch(/^long.txt:1 ….{30}\?!\?.{80,90}…$/);
    expect(await call('search', { query: 'Sells', path: 'src' })).toMatch(/^Nothing matches "Sells"/);
  });

  test('caps each page, and the pages hold every matching line once', async () => {
    const call = toolsIn(folderWith({ 'large.ts': LARGE }));
    const pages = await allPages((input) => call('search', input), { query: '= compute(' });
    expect(Math.max(...pages.map((page) => page.length))).toBeLessThanOrEqual(2_000);
    const lines = pages.join('\n').match(/^large.ts:\d+/gm)!;
    expect([lines.length, new Set(lines).size]).toEqual([900, 900]);
  });
});

test('outline shows a file by signatures or headings, and a folder by one level', async () => {
  const call = toolsIn(folderWith(FILES));
  expect(await call('outline', { path: 'src/cart.ts' })).toBe(
    'src/cart.ts (11 lines)\n1-5 export class Cart\n  2-4 total(prices: number[]): number\n7-11 export class Order\n  8-10 total(): number',
  );
  expect(await call('outline', { path: 'README.md' })).toBe('README.md (7 lines)\n1-7 Shop\n  5-7 Install');
  expect(await call('outline')).toBe('src/ (2 files)\nREADME.md (7 lines): Shop, Install');
  expect(await call('outline', { path: './src/' })).toMatch(
    /^src\/price\/ \(1 file\)\nsrc\/cart.ts \(11 lines\): Cart/,
  );
});

describe('read', () => {
  test.each([
    [{ startLine: 10, endLine: 99 }, 'src/cart.ts (11 lines)\n10|  }\n11|}'],
    [
      { symbol: 'Order.total' },
      'src/cart.ts (11 lines)\n8|  total(): number {\n9|    return applyDiscount(1);\n10|  }',
    ],
    [
      { symbol: 'total', endLine: 2 },
      'src/cart.ts (11 lines); the symbol is also at 8-10\n2|  total(prices: number[]): number {',
    ],
    [{ symbol: 'nope' }, '! This file defines no "nope". Use outline for its symbols, or search.'],
    [{ startLine: 12 }, '! startLine 12 is past the end of src/cart.ts (11 lines).'],
    [
      { startLine: 5, endLine: 2 },
      '! The range ends at line 2, before its start at 5. Give a later endLine.',
    ],
    [{ path: 'src' }, '! "src" is a folder. Use outline for its files.'],
    [{ path: 'cart.ts' }, '! No readable file at "cart.ts". Did you mean src/cart.ts?'],
  ])('%j', async (input, expected) => {
    expect(await toolsIn(folderWith(FILES))('read', { path: 'src/cart.ts', ...input })).toBe(expected);
  });

  test('finds a Go method by its type, and a body among overloads', async () => {
    const call = toolsIn(
      folderWith({
        'a.go': 'package a\n\nfunc (a A) Next() {}\n\nfunc (b *B) Next() {}\n',
        'a.ts': 'function f(a: 1): void;\nfunction f(a: number) {\n  return a;\n}\n',
      }),
    );
    expect(await call('read', { path: 'a.go', symbol: 'B.Next' })).toBe(
      'a.go (5 lines)\n5|func (b *B) Next() {}',
    );
    expect(await call('read', { path: 'a.go', symbol: 'C.Next' })).toMatch(/^! /);
    expect(await call('read', { path: 'a.ts', symbol: 'f' })).toContain('3|  return a;');
  });

  test("fills the lower of its budget and the caller's, beyond the caps", async () => {
    const call = toolsIn(folderWith({ 'large.ts': LARGE }), { ceiling: { tokens: 3_000 } });
    for (const [budget, most] of [
      [500, 500],
      [undefined, 2_000],
      [9_000, 3_000],
    ] as const) {
      const tokens = referenceCount(await call('read', { path: 'large.ts', budget }));
      expect(tokens).toBeLessThanOrEqual(most);
      expect(tokens).toBeGreaterThan(most - 40);
    }
  });

  test('sees a change that nobody announced', async () => {
    const root = folderWith({ 'a.txt': 'old\n' });
    const call = toolsIn(root);
    await call('read', { path: 'a.txt' });
    writeFiles(root, { 'a.txt': 'newer\n' });
    expect(await call('read', { path: 'a.txt' })).toBe('a.txt (1 line)\n1|newer');
  });
});

test('pack fits its budget, keeps what the task needs, and pages without loss', async () => {
  const root = folderWith({ ...FILES, 'src/large.ts': LARGE });
  const input = { paths: ['src'], task: 'applyDiscount is wrong', budget: 4_000 };
  const whole = await toolsIn(root)('pack', input);
  expect(referenceCount(whole)).toBeLessThanOrEqual(4_000);
  expect(whole).toContain('return price * 0.9;');
  expect(whole).not.toContain('README');

  const paged = toolsIn(root, { ceiling: { tokens: 20_000, characters: 3_000 } });
  const pages = await allPages((next) => paged('pack', next), input);
  expect(pages.length).toBeGreaterThan(3);
  expect(pages.map((page) => page.replace(MARKER, '')).join('')).toBe(whole);
  expect(await paged('pack', { budget: 1 })).toMatch(/^! Cannot fit/);
});
