import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sum } from '../../../src/engine/model/numbers';
import { joinRanges } from '../../../src/engine/model/ranges';
import type { FileReport } from '../../../src/engine/model/report';
import { describeFiles } from '../../../src/engine/model/reportSummary';
import { blocksOf, item, mapOf, pack, textOfTokens } from '../../support/packs';
import { parser } from '../../support/parser';
import * as arbitrary from './arbitraries';

const functions = (names: string[]) =>
  names.map((name) => `function ${name}(input) {\n${`  total += weigh(input, 1);\n`.repeat(30)}}\n`).join('');
const numbered = (count: number) => functions(Array.from({ length: count }, (_, index) => `step${index}`));
const keptOf = (files: readonly FileReport[], prefix: string) =>
  sum(files.filter(({ path }) => path.startsWith(prefix)).map(({ keptTokens }) => keptTokens));

describe('line ranges', () => {
  const text = 'a\nb\nc\nd\ne\n';

  test('give just those lines, and the pack says how to ask for more', async () => {
    const packed = await pack([
      item('a.txt', text, {
        lines: [
          [2, 2],
          [4, 99],
        ],
      }),
    ]);
    expect(blocksOf(packed.text).get('a.txt')).toBe('[line 1 omitted]\nb\n[line 3 omitted]\nd\ne\n');
    expect(mapOf(packed.text)).toContain('reply with a list of path:A-B');
    expect(packed.files[0]).toMatchObject({
      status: 'cut',
      asAsked: true,
      kept: [
        [2, 2],
        [4, 5],
      ],
    });
    expect(describeFiles({ ...packed, budget: 0, exact: true, skipped: [] })).toBe(
      '1 file: 0 whole, 1 in part as asked',
    );
  });

  test('that cover the file make it whole, and those past its end leave it listed', async () => {
    const { files } = await pack([
      item('a', text, { lines: [[1, 9]] }),
      item('b', text, { lines: [[6, 9]] }),
    ]);
    expect(files.map(({ status }) => status)).toEqual(['whole', 'listed']);
  });

  test('are cut like any text when they do not fit, and a pin keeps all of them', async () => {
    const ranged = item('a.js', numbered(40), { lines: [[321, 960]] });
    const cut = (await pack([ranged], { budget: 2_000 })).files[0];
    expect(cut.asAsked).toBeUndefined();
    expect(cut.keptTokens).toBeGreaterThan(1_500);
    expect([cut.kept[0][0], cut.kept.at(-1)![1] <= 960]).toEqual([321, true]);
    const pinned = await pack([{ ...ranged, pinned: true }, item('b.js', numbered(40))], { budget: 8_000 });
    expect(pinned.files[0].kept).toEqual([[321, 960]]);
  });

  test('a chat is not told to reply with ranges, since it has tools', async () => {
    const { text: packed } = await pack([item('a.js', numbered(40))], { budget: 4_000, omitTask: true });
    expect(mapOf(packed)).toMatch(/left out\. Never return markers\.\n/);
  });
});

describe('a cap', () => {
  const caps = [{ uri: 'docs', tokens: 1_000 }];

  test('on a folder limits its files together, though the budget has room', async () => {
    const docs = ['a', 'b', 'c'].map((name) => item(`docs/${name}.txt`, textOfTokens(900), { caps }));
    const { files } = await pack([...docs, item('src/a.txt', textOfTokens(5_000))]);
    expect(keptOf(files, 'docs/')).toBeGreaterThan(850);
    expect(keptOf(files, 'docs/')).toBeLessThanOrEqual(1_000);
    expect(files.map(({ asAsked, status }) => asAsked ?? status)).toEqual([true, true, true, 'whole']);
  });

  test('leaves a file of its size whole, and gives way to a pin', async () => {
    const { files } = await pack([
      item('a.txt', textOfTokens(1_000), { caps }),
      item('b.txt', textOfTokens(3_000), { caps, pinned: true }),
    ]);
    expect(files.map(({ status }) => status)).toEqual(['whole', 'whole']);
  });

  test('keeps what the task needs', async () => {
    const text = numbered(20) + functions(['redeemCoupon']) + numbered(20);
    const packed = await pack([item('a.js', text, { caps })], { task: 'Why does redeemCoupon fail?' });
    expect(packed.text).toContain(functions(['redeemCoupon']));
  });

  test('cuts inside a file of one line', async () => {
    const { files } = await pack([item('a.json', '[1, 22, 333], '.repeat(2_000), { caps })]);
    expect(files[0].keptTokens).toBeGreaterThan(900);
    expect(files[0].keptTokens).toBeLessThanOrEqual(1_000);
  });
});

describe('a saved set of 500 files', () => {
  const docs = Array.from({ length: 500 }, (_, index) =>
    item(`docs/coupon${index}.js`, functions([`redeemCoupon`, `coupon${index}`]), { sets: ['docs'] }),
  );
  const sources = (tokens: number, sets?: string[]) =>
    [1, 2, 3, 4, 5].map((index) => item(`src/f${index}.js`, textOfTokens(tokens), { sets }));

  test.each([undefined, 'Why does redeemCoupon fail?'])(
    'leaves five files whole (task: %s)',
    async (task) => {
      const { files, tokens } = await pack([...docs, ...sources(1_500)], { budget: 20_000, task });
      expect(keptOf(files, 'src/')).toBe(7_500);
      expect(tokens).toBeGreaterThan(19_000);
    },
  );

  test.each([undefined, 'Why does redeemCoupon fail?'])(
    'takes at most half when the five do not fit (task: %s)',
    async (task) => {
      const { files } = await pack([...docs, ...sources(6_000)], { budget: 20_000, task });
      expect(keptOf(files, 'src/')).toBeGreaterThan(8_000);
      expect(keptOf(files, 'docs/')).toBeGreaterThan(5_000);
    },
  );

  test('is one item inside another set too', async () => {
    const inner = docs.map((doc) => ({ ...doc, sets: ['all', 'docs'] }));
    const { files } = await pack([...inner, ...sources(1_500, ['all'])], { budget: 20_000 });
    expect(keptOf(files, 'src/')).toBe(7_500);
  });
});

describe('a pasted text', () => {
  const code = item('src/cart.js', numbered(20) + functions(['redeem']) + numbered(20));
  const log = (text: string) => item('(Clipboard)', text, { kind: 'output', picked: true });

  test('that cites a line keeps that code, though there is no task', async () => {
    const trace = 'TypeError: x is undefined\n    at Object.<anonymous> (/app/src/cart.js:655:9)\n';
    const packed = await pack([code, log(trace)], { budget: 2_000 });
    expect(packed.text).toContain(functions(['redeem']));
    expect(packed.text).toContain(trace);
    expect(packed.text).not.toContain('<task>');
  });

  test('keeps every frame, though one file has most of the matches', async () => {
    const frames = [20, 150, 300, 470, 800]
      .map((line) => `    at step (/app/src/cart.js:${line}:9)\n`)
      .join('');
    const thrower = item(
      'src/tiny.js',
      `${textOfTokens(3_000)}throw new Error(boom);\n${textOfTokens(3_000)}`,
    );
    const trace = `Error: total weigh input\n    at /app/src/tiny.js:301:1\n${frames}`;
    const { files } = await pack([code, thrower, log(trace)], { budget: 1_200 });
    const keeps = (at: number, line: number) => files[at].kept.some(([a, b]) => a <= line && line <= b);
    expect([keeps(2, 301), ...[20, 150, 300, 470, 800].map((line) => keeps(1, line))]).not.toContain(false);
  });

  test('that cites nothing does not steer the cut', async () => {
    const { files } = await pack([code, log('redeem took 3 s\n')], { budget: 2_000 });
    expect(files.flatMap(({ deductions = [] }) => deductions)).toEqual([]);
  });
});

describe('a diff beside its files', () => {
  const change = (line: number) =>
    `@@ -${line},7 +${line},7 @@\n${' same\n'.repeat(3)}-${textOfTokens(10)}+changed ${line}\n${' same\n'.repeat(3)}`;
  const diffOf = (path: string, lines: number[]) =>
    item(`(diff)/${path}.diff`, `--- a/${path}\n+++ b/${path}\n${lines.map(change).join('')}`, {
      kind: 'diff',
    });
  const files = [
    item('src/cart.js', numbered(20) + functions(['redeem']) + numbered(20), { picked: true }),
    item('CHANGES.md', textOfTokens(30_000), { picked: true }),
  ];
  const many = Array.from({ length: 40 }, (_, index) => 1 + index * 20);

  test('stays whole while they can pay, and keeps the code around its hunks', async () => {
    const packed = await pack([...files, diffOf('src/cart.js', [650]), diffOf('CHANGES.md', many)], {
      budget: 4_000,
    });
    expect(packed.files.slice(1, 3).map(({ status }) => status)).toEqual(['whole', 'whole']);
    expect(packed.text).toContain(functions(['redeem']));
  });

  test('is cut between hunks, and leaves the files a part', async () => {
    const diffs = ['a', 'b', 'c', 'd'].map((name) => diffOf(`${name}.js`, many));
    const packed = await pack([...files, ...diffs], { budget: 3_000 });
    for (const { path } of diffs) {
      expect(blocksOf(packed.text).get(path)).toMatch(
        /^---.*\n\+\+\+.*\n(@@.*\n(?:[ +-].*\n){8})+\[lines .*\n$/,
      );
    }
    expect(keptOf(packed.files, 'src/')).toBeGreaterThan(0);
  });
});

test('no line outside the ranges is kept, and no cap or budget is exceeded', async () => {
  const range = fc.tuple(fc.integer({ min: 1, max: 150 }), fc.nat(60)).map(([a, n]) => [a, a + n] as const);
  const choice = fc.record({
    lines: fc.option(fc.array(range, { minLength: 1, maxLength: 3 }).map(joinRanges), {
      nil: undefined,
      freq: 2,
    }),
    caps: fc.subarray([
      { uri: 'inner', tokens: 300 },
      { uri: 'outer', tokens: 1_500 },
    ]),
    sets: fc.constantFrom(undefined, ['a'], ['a', 'b'], ['c']),
  });
  let capped = 0;
  const property = fc.asyncProperty(
    arbitrary.items,
    fc.infiniteStream(choice),
    arbitrary.settings,
    async (plain, choices, settings) => {
      const items = plain.map((one) => ({ ...one, ...choices.next().value }));
      const { files, tokens } = await pack(items, settings, { parser });
      expect(tokens).toBeLessThanOrEqual(settings.budget);
      const under = { inner: 0, outer: 0 };
      for (const { uri, kept, keptTokens, lines, pinned } of files) {
        const isAsked = ([a, b]: readonly number[]) => lines?.some(([c, d]) => c <= a && b <= d) ?? true;
        expect(kept.filter((range) => !isAsked(range))).toEqual([]);
        for (const cap of items.find((one) => one.document.uri === uri)!.caps) {
          if (!pinned) under[cap.uri as 'inner'] += keptTokens;
        }
      }
      expect(under.inner).toBeLessThanOrEqual(300);
      expect(under.outer).toBeLessThanOrEqual(1_500);
      if (under.inner > 0) capped++;
    },
  );
  await fc.assert(property, {
    seed: 6,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 80),
    endOnFailure: true,
  });
  expect(capped).toBeGreaterThan(10);
}, 120_000);
