import { describe, expect, test } from 'vitest';
import type { FitSettings } from '../../../src/engine/model/options';
import { blocksOf, item, pack } from '../../support/packs';

const list = <T>(count: number, one: (index: number) => T) =>
  Array.from({ length: count }, (_, at) => one(at));

async function cut(path: string, text: string, settings: Partial<FitSettings>) {
  const packed = await pack([item(path, text)], settings);
  expect(packed.files[0].status).toBe('cut');
  return blocksOf(packed.text).get(path)!;
}

const orders = list(900, (id) => ({ id, buyer: id === 617 ? 'Zoë Quimby' : `buyer ${id}`, total: id * 3 }));
const response = { data: { orders, hasMore: true }, note: 'long '.repeat(900), nextCursor: 'p2' };

describe('JSON on one line', () => {
  test.each([
    ['response.json', ''],
    ['response.txt', ''],
    ['events.jsonl', ''],
    ['server.log', '2026-01-01 [INFO] replied '],
    ['state.js', 'window.state = '],
  ])('keeps its shape in %s', async (path, before) => {
    for (const budget of [300, 600, 3_000]) {
      const kept = await cut(path, before + JSON.stringify(response), { budget });
      expect(kept).toContain(`${before}{"data":{"orders":[{"id":0,"buyer":"buyer 0","total":0},`);
      expect(kept).toContain('[part of line 1 omitted]],"hasMore":true},"note":"long long');
      expect(kept).toMatch(/,"nextCursor":"p2"\}\n$/);
    }
  });

  test('keeps the record that the task names, and the keys that lead to it', async () => {
    const task = 'Why is the total of buyer Quimby wrong?';
    const kept = await cut('response.json', JSON.stringify(response), { budget: 500, task });
    expect(kept).toMatch(
      /^\{"data":\{"orders":\[.*\{"id":617,"buyer":"Zoë Quimby","total":1851\}.*"nextCursor"/,
    );
  });
});

describe('a giant line', () => {
  const code = list(
    2_000,
    (n) => `function f${n}(a){return ${n === 1_400 ? 'refundFee(a)*90417' : `a+${n}`}}`,
  ).join(';');

  test.each([false, true])(
    'keeps its start and what the task names (line numbers: %s)',
    async (lineNumbers) => {
      const kept = await cut('app.js', `${code}\nstart();\n`, {
        budget: 400,
        task: 'fix refundFee',
        lineNumbers,
      });
      expect(kept).toMatch(
        /^(1\|)?function f0.*\[part of line 1 omitted\].*refundFee\(a\)\*90417.*\[rest of line 1/,
      );
    },
  );

  test('keeps the column that a frame cites', async () => {
    const task = `TypeError\n    at x (dist/app.js:1:${code.indexOf('90417')})`;
    expect(await cut('app.js', code, { budget: 400, task })).toContain('90417');
  });

  test('is found among other giant lines, and so is a second', async () => {
    const names: Record<number, string> = { 7: 'Quimby', 31: 'Xanadu' };
    const row = (n: number) =>
      JSON.stringify({ n, values: list(400, (at) => at), owner: names[n] ?? 'nobody' });
    const kept = await cut('rows.jsonl', list(40, row).join('\n'), {
      budget: 900,
      task: 'Compare Quimby to Xanadu',
    });
    expect(kept).toMatch(/\{"n":7,.*"Quimby"\}\n[^]*\{"n":31,.*"Xanadu"\}\n/);
  });

  test('is not crowded out by weaker matches', async () => {
    const others = list(60, (n) => item(`src/fee${n}.py`, list(40, (at) => `fee_${at} = ${at}\n`).join('')));
    const { text } = await pack([item('src/app.js', code), ...others], {
      budget: 2_000,
      task: 'fix refundFee',
    });
    expect(text).toContain('function f1399(a){return a+1399};function f1400(a){return refundFee(a)*90417}');
  });
});
