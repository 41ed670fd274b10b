import { describe, expect, test } from 'vitest';
import { sum } from '../../../src/engine/model/numbers';
import { referenceCount } from '../../support/counters';
import { blocksOf, item, mapOf, pack, textOfTokens } from '../../support/packs';
import { parser } from '../../support/parser';

const tools = { parser };
const filler = (lines: number) => '        total = total + step(total)\n'.repeat(lines);
const method = (name: string, body = filler(25)) => `    def ${name}(self, total):\n${body}\n`;
const methods = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, n) => method(`${prefix}${n}`)).join('');

const NEEDLE = "        raise ValueError('voucher has expired')\n";
const CART = `class Cart:\n${methods('before', 30)}${method('redeem', filler(120) + NEEDLE + filler(120))}${methods('after', 30)}`;
const shop = [
  item('shop/cart.py', CART),
  ...Array.from({ length: 20 }, (_, n) =>
    item(`shop/other${n}.py`, `class Other${n}:\n${methods('work', 10)}`),
  ),
];

describe('with a task', () => {
  const task = 'Why has my voucher expired?';

  test('its lines are kept under the headers that enclose them, and the report says why', async () => {
    const { text, files } = await pack(shop, { budget: 2_000, task }, tools);
    const kept = blocksOf(text).get('shop/cart.py')!;
    expect(kept).toMatch(/^class Cart:\n[^]* {4}def redeem\(self, total\):\n[^]*voucher has expired/);
    const line = CART.split('\n').indexOf(NEEDLE.trimEnd()) + 1;
    const deduction = files[0].deductions?.find(({ lines: [first, last] }) => first <= line && line <= last);
    expect(deduction?.why).toMatch(/voucher/);
    expect(blocksOf(text).size).toBeGreaterThan(1);
    expect((await pack(shop, { budget: 2_000 }, tools)).text).not.toContain('voucher');
  });

  test('small files picked by name stay whole, up to half of the budget', async () => {
    const picks = [300, 400, 500].map((size) =>
      item(`notes${size}.txt`, textOfTokens(size), { picked: true }),
    );
    const { files, text } = await pack([...shop, ...picks], { budget: 2_000, task }, tools);
    expect(files.slice(0, 3).map((file) => file.status === 'whole')).toEqual([true, true, false]);
    expect(text).toContain(NEEDLE);
  });

  test('that matches nothing, the tax is as without one', async () => {
    const nonsense = 'zzyzx qwfp';
    const withTask = await pack(shop, { budget: 6_000, task: nonsense }, tools);
    const plain = await pack(shop, { budget: 6_000 }, tools);
    expect(withTask.files.some((file) => file.deductions)).toBe(false);
    withTask.files.forEach((file, at) =>
      expect(Math.abs(file.keptTokens - plain.files[at].keptTokens)).toBeLessThan(100),
    );
  });
});

describe('the map', () => {
  const small = [
    item('a.py', 'class Cart:\n    def add(self):\n        pass\n\ndef pay():\n    pass\n'),
    item('docs/b.md', '# Guide\n\n## Install\n\nRun it.\n'),
  ];

  test('alone gives symbols and headings with their lines', async () => {
    const { text, files } = await pack(small, { mapOnly: true });
    expect(text).toBe(
      '<map>\nFiles with no block below are only outlined, with the lines of each symbol. ' +
        'If you need more, reply with a list of path:A-B, or of whole paths.\n\n' +
        'a.py: Cart 1-3, add 2-3, pay 5-6\ndocs/\n  b.md: Guide 1-5, Install 3-5\n</map>\n',
    );
    expect(files).toMatchObject([0, 1].map(() => ({ status: 'listed', mapOnly: true, keptTokens: 0 })));
  });

  test('alone drops symbols, then names, as the budget shrinks, and fills it', async () => {
    const stages = new Set<string>();
    for (const budget of [10_000, 2_000, 400, 60]) {
      const { text } = await pack(shop, { budget, mapOnly: true });
      expect(referenceCount(text)).toBeLessThanOrEqual(budget);
      if (budget === 2_000) expect(referenceCount(text)).toBeGreaterThanOrEqual(1_900);
      stages.add(text.includes('(+') ? 'folded' : text.includes('…') ? 'main symbols' : 'all symbols');
    }
    expect([...stages]).toEqual(['all symbols', 'main symbols', 'folded']);
  });

  test('names the files and symbols of the task first', async () => {
    const task = 'Why has my voucher expired?';
    const crowd = Array.from({ length: 300 }, (_, n) =>
      item(`shop/a${n}.py`, `def work${n}():\n${filler(3)}`),
    );
    const tiny = item('shop/z.py', `class Big:\n${methods('work', 9)}${method('check', NEEDLE)}`);
    expect((await pack([...crowd, tiny], { budget: 600, mapOnly: true, task }, tools)).text).toMatch(
      /z\.py: Big .*check/,
    );
    expect(mapOf((await pack([...crowd, tiny], { budget: 3_000, task }, tools)).text)).toContain('z.py');
  });

  test('tells members of one name apart', async () => {
    const text = `class A:\n${method('run', filler(1))}class B:\n${method('run', filler(1))}`;
    expect((await pack([item('a.py', text)], { mapOnly: true })).text).toContain(
      'A 1-3, A.run 2-3, B 5-7, B.run 6-7',
    );
  });

  test('stands in for one file, while a pin wins over it', async () => {
    const one = await pack([{ ...small[0], mapOnly: true }, small[1]]);
    expect([...blocksOf(one.text).keys()]).toEqual(['docs/b.md']);
    expect(mapOf(one.text)).toContain('a.py: Cart 1-3');
    const pinned = await pack([{ ...small[0], pinned: true }, small[1]], { mapOnly: true });
    expect([...blocksOf(pinned.text).keys()]).toEqual(['a.py']);
  });

  test('of a cut pack names the main symbols of large files', async () => {
    expect(mapOf((await pack(shop.slice(0, 8), { budget: 6_000 }, tools)).text)).toMatch(
      /cart\.py: Cart, .*redeem/,
    );
  });
});

test('line numbers are the original ones, and do not count as kept text', async () => {
  const { text, files } = await pack([shop[0]], { budget: 2_000, lineNumbers: true, task: 'voucher' }, tools);
  const lines = CART.split('\n');
  const numbered = [
    ...blocksOf(text)
      .get('shop/cart.py')!
      .matchAll(/^(\d+)\|(.*)$/gm),
  ];
  expect(numbered.filter(([, number, line]) => lines[Number(number) - 1] !== line)).toEqual([]);
  expect(text).toContain(`${lines.indexOf(NEEDLE.trimEnd()) + 1}|${NEEDLE}`);
  const own = sum(numbered.map(([, , line]) => (line === '' ? 0 : referenceCount(`${line}\n`))));
  expect(files[0].keptTokens).toBe(own);
});
