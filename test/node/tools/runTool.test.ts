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
  test('counts a symbol, and gives its definition, its uses and the rest apart', async () => {
    const call = toolsIn(
      folderWith({
        ...FILES,
        'a.md': 'Call applyDiscount.\n',
        'b.py': 'def f():\n    """\n    Like applyDiscount.\n    """\n    return applyDiscounts()\n',
      }),
    );
    expect((await call('search', { query: 'applyDiscount' })).split('\n')).toEqual([
      'Exact hits for "applyDiscount": 5 lines in 4 files. 1 definition, 1 use in code.',
      'Definitions:',
      'src/price/discount.ts:1 (1-3) export function applyDiscount(price: number) {',
      'Uses (1):',
      'src/cart.ts:9 (in Order.total) return applyDiscount(1);',
      'In comments and documents (2):',
      'b.py:3 Like applyDiscount.',
      'a.md:1 Call applyDiscount.',
      'In a longer name or another case (1):',
      'b.py:5 return applyDiscounts()',
    ]);
  });

  test("finds a method by its class, and does not claim others' calls for it", async () => {
    const call = toolsIn(folderWith({ ...FILES, 'a.ts': 'print(order.total());\n' }));
    const result = await call('search', { query: 'Order.total' });
    expect(result).toContain('Definitions:\nsrc/cart.ts:8 (8-10 in Order) total(): number {\n');
    expect(await call('search', { query: 'Cart.total' })).toMatch(
      /^No exact hit.*\n[^]*Possible uses, as "total" alone \(\d\):\na.ts:1 /,
    );
  });

  test('says that a name does not exist before it offers anything related', async () => {
    const call = toolsIn(folderWith(FILES));
    expect(await call('search', { query: 'removeDiscount' })).toMatch(
      /^No exact hit for "removeDiscount" in 3 files.\nRelated, not exact.*:\nsrc\/price\/discount.ts:1 /,
    );
    expect(await call('search', { query: 'zork.*grue' })).toContain('set regex to true');
  });

  test.each([
    ['^export (class|function)', ['src/cart.ts:1', 'src/cart.ts:7', 'src/price/discount.ts:1']],
    ['cart', []],
    ['(?i)CART', ['src/cart.ts:1']],
    ['\\{\\s+total', []],
    ['\\{\\n\\s+total\\(\\)', ['src/cart.ts:7']],
    ['^$', ['src/cart.ts:6', 'README.md:2', 'README.md:4', 'README.md:6']],
    ['\\p{Lu}ells', ['README.md:3']],
  ])('matches /%s/ line by line', async (query, places) => {
    const result = await toolsIn(folderWith(FILES))('search', { query, regex: true });
    expect(result.match(/^\S+:\d+/gm) ?? []).toEqual(places);
    expect(result).toMatch(places.length > 0 ? `: ${places.length} line` : /^Nothing matches/);
  });

  test('refuses a wrong regular expression, stops an endless one, and goes on', async () => {
    const call = toolsIn(folderWith({ 'a.txt': `${'a'.repeat(80)}!\n` }));
    const search = (query: string) => call('search', { query, regex: true });
    expect(await search('f(')).toMatch(/^! "f\(" is no regular expression.*Unterminated group/);
    expect(await search('[[:alpha:]]')).toMatch(/^! .* have no \[:alpha:\]/);
    expect(await search('(a+)+$')).toMatch(/^! The pattern was stopped/);
    expect(await search('a!$')).toContain('a.txt:1');
  }, 30_000);

  test.each([
    ['*.ts', ['app/[id]/a.ts', 'app/i/a.ts', 'b.ts']],
    ['./*.ts', ['b.ts']],
    ['app/**/*.{ts,md}', ['app/[id]/a.ts', 'app/c.md', 'app/i/a.ts']],
    ['app/[id]', ['app/[id]/a.ts']],
    ['app/[id]/*.ts', ['app/[id]/a.ts']],
    ['!*.ts', ['app/c.md']],
  ])('takes %s as its path', async (path, expected) => {
    const names = ['app/[id]/a.ts', 'app/i/a.ts', 'app/c.md', 'b.ts'];
    const call = toolsIn(folderWith(Object.fromEntries(names.map((name) => [name, 'hit\n']))));
    const result = await call('search', { query: 'hit', path });
    expect(result.match(/^\S+(?=:1)/gm)?.sort()).toEqual(expected);
    expect(await call('search', { query: 'hit', path: '*.go' })).toMatch(/^! No readable file matches/);
  });

  test('finds words, punctuation, file names, and a string deep in a long line', async () => {
    const call = toolsIn(
      folderWith({ ...FILES, 'long.txt': `${'pad '.repeat(900)}?!?${' pad'.repeat(900)}\n` }),
    );
    expect(await call('search', { query: 'where is the discount applied' })).toMatch(
      /^Related.*\nsrc\/price\/discount.ts:1/m,
    );
    expect(await call('search', { query: '(a, b) => a + b' })).toMatch(
      /^Exact.* 1 line in 1 file.\nsrc\/cart.ts:3 /,
    );
    expect(await call('search', { query: 'cart.ts' })).toMatch(/^src\/cart.ts$/m);
    expect(await call('search', { query: '?!?' })).toMatch(/^long.txt:1 ….{30}\?!\?.{80,90}…$/m);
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
  expect(await call('outline')).toBe('src/ (2 files): price/, cart.ts\nREADME.md (7 lines): Shop, Install');
  expect(await call('outline', { path: './src/' })).toMatch(
    /^src\/price\/ \(1 file\): discount.ts\nsrc\/cart.ts \(11 lines\): Cart/,
  );
});

test('a long outline folds into one page, and symbol unfolds a part', async () => {
  const methods = Array.from(
    { length: 20 },
    (_, n) => `  doSomething${n}(first: number) {\n    run();\n  }\n`,
  );
  const classes = Array.from({ length: 12 }, (_, n) => `class Shape${n} {\n${methods.join('')}}\n`);
  const many = Array.from({ length: 110 }, (_, n) => [`many/f${n}.ts`, 'export function run() {}\n']);
  const call = toolsIn(folderWith({ 'a.ts': classes.join(''), ...Object.fromEntries(many) }));
  const file = await call('outline', { path: 'a.ts' });
  expect(file).not.toMatch(MARKER);
  expect(file.match(/^Shape\d+ \d+-\d+: doSomething0, .*\+\d+ more$/gm)).toHaveLength(12);
  expect((await call('outline', { symbol: 'Shape3' })).match(/doSomething\d+\(first/g)).toHaveLength(20);
  const folder = await call('outline', { path: 'many' });
  expect(folder).not.toMatch(MARKER);
  expect(folder.match(/f\d+\.ts/g)).toHaveLength(110);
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

  test('finds a symbol without its path, and names its other definitions', async () => {
    const call = toolsIn(folderWith({ ...FILES, 'test/a.ts': 'function applyDiscount() {}\n' }));
    expect(await call('read', { symbol: 'applyDiscount' })).toMatch(
      /^src\/price\/discount.ts \(3 lines\); the symbol is also at test\/a.ts:1-1\n1\|export function/,
    );
    expect(await call('read', { symbol: 'applyDiscount', path: 'test' })).toMatch(/^test\/a.ts \(1 line\)\n/);
    expect(await call('read', { symbol: 'Order.total' })).toMatch(/^src\/cart.ts.*\n8\|/);
    expect(await call('read', { symbol: 'Install' })).toMatch(/^README.md.*\n5\|## Install/);
    expect(await call('read', { symbol: 'reduce' })).toMatch(/^! Found no definition.*Use search/);
    expect(await call('read')).toBe('! path or symbol is required.');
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

test.each([
  ['res.json', '1|res.json = function json(body) {'],
  ['View.render', '4|View.prototype.render = function render() {'],
  ['View.prototype.render', '4|View.prototype.render = function render() {'],
  ['req.json', 'Found no definition'],
])('read takes %s, of functions that are assigned to an object', async (symbol, expected) => {
  const text = ['res.json = function json(body) {', 'View.prototype.render = function render() {']
    .map((header) => `${header}\n  return 1;\n};\n`)
    .join('');
  expect(await toolsIn(folderWith({ 'a.js': text }))('read', { symbol })).toContain(expected);
});

test("a regular expression with grep's operators that matches nothing says how to write them", async () => {
  const call = toolsIn(folderWith(FILES));
  expect(await call('search', { query: 'Cart\\|Order', regex: true })).toContain('write | for "or"');
});
