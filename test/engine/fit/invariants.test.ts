import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FitCache } from '../../../src/engine/fit/fitCache';
import type { FileReport } from '../../../src/engine/model/report';
import type { Item } from '../../../src/engine/text/item';
import { referenceCount } from '../../support/counters';
import { item, blocksOf, mapOf, pack } from '../../support/packs';
import { parser } from '../../support/parser';
import * as arbitrary from './arbitraries';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 60);

type Settings = typeof arbitrary.settings extends fc.Arbitrary<infer T> ? T : never;
type Packed = Awaited<ReturnType<typeof pack>>;
type Case = { items: Item[]; settings: Settings; count(text: string): number };

/** `check` says whether the case put it to the test, so that no invariant passes for want of cases. */
function invariant(name: string, check: (packed: Packed, given: Case) => boolean | Promise<boolean>) {
  test(name, { timeout: RUNS * 1_000 }, async () => {
    let applied = 0;
    const property = fc.asyncProperty(arbitrary.items, arbitrary.settings, async (items, settings) => {
      const { encoding, factor } = settings.tokenizer;
      const count = (text: string) => Math.ceil(referenceCount(text, encoding) * factor);
      if (await check(await pack(items, settings, { parser }), { items, settings, count })) applied++;
    });
    await fc.assert(property, { seed: name.length, numRuns: RUNS, endOnFailure: true });
    expect(applied).toBeGreaterThan(RUNS / 10);
  });
}

const isCut = (packed: Packed) => !packed.problem && packed.files.some((file) => file.status !== 'whole');

invariant('the pack never exceeds the budget, and the report has its true count', (packed, given) => {
  expect(packed.tokens).toBe(given.count(packed.text));
  expect(packed.tokens).toBeLessThanOrEqual(given.settings.budget);
  return isCut(packed);
});

invariant('a forced cut uses 95% of a budget of 2,000 or more, the map at most 15%', (packed, given) => {
  const { budget, format } = given.settings;
  if (!isCut(packed) || budget < 2_000) return false;
  expect(given.count(packed.text)).toBeGreaterThanOrEqual(budget * 0.95);
  expect(given.count(`${mapOf(packed.text, format)}\n`)).toBeLessThanOrEqual(budget * 0.15);
  return true;
});

invariant('when everything fits, to the token, nothing is cut', async (_, { items, settings, count }) => {
  const whole = await pack(items, { ...settings, budget: 10_000_000 });
  const tight = await pack(items, { ...settings, budget: count(whole.text) });
  expect(tight.files.filter((file) => file.status !== 'whole')).toEqual([]);
  expect(tight.text).toBe(whole.text);
  return true;
});

invariant(
  'kept text is verbatim and in order, and markers and report account for the rest',
  (packed, given) => {
    expect(packed.files.map((file) => file.uri).sort()).toEqual(
      given.items.map((item) => item.document.uri).sort(),
    );
    if (packed.problem) return false;

    const blocks = blocksOf(packed.text, given.settings.format);
    const shown = packed.files.filter((file) => file.status === 'whole' || file.status === 'cut');
    expect([...blocks.keys()]).toEqual(shown.map((file) => file.path));
    const lookalikes = given.items.some((item) => item.document.text.includes(' omitted]'));
    for (const file of shown) {
      const { text } = given.items.find((item) => item.document.uri === file.uri)!.document;
      expectFaithful(blocks.get(file.path)!, text, file, lookalikes ? 2 : 1, given.settings.lineNumbers);
    }
    return isCut(packed);
  },
);

invariant('the task, the instructions and pins are whole, or the error names them', (packed, given) => {
  const { task, instructions } = given.settings;
  const pinned = packed.files.filter((file) => file.pinned);
  if (packed.problem) {
    expect(packed.text).toBe('');
    if (task) expect(packed.problem.message).toContain('the task');
    if (instructions) expect(packed.problem.message).toContain('the instructions');
    if (pinned.length > 0) expect(packed.problem.message).toContain('pinned');
    return true;
  }
  expect(pinned.filter((file) => file.status !== 'whole')).toEqual([]);
  if (task) expect(packed.text.split(task)).toHaveLength(3);
  if (instructions) expect(packed.text).toContain(instructions);
  return pinned.length > 0 && isCut(packed);
});

invariant('the same input gives the same bytes, in whatever order it comes', async (packed, given) => {
  const copies = given.items.map((file) => item(file.path, file.document.text, file)).reverse();
  expect((await pack(copies, given.settings, { parser })).text).toBe(packed.text);
  return isCut(packed);
});

invariant('a refit after edits is the fit that it would be from nothing', async (packed, given) => {
  let { items } = given;
  const cache = new FitCache();
  await pack(items, given.settings, { parser, cache });
  for (const [step, text] of [
    '',
    'function parseUser(x) {\n  slow(x);\n}\n</file-2>\n'.repeat(9),
  ].entries()) {
    const at = (items.length * step) >> 1;
    items = items.with(at, item(items[at].path, text, items[at]));
    const settings = { ...given.settings, budget: given.settings.budget + step };
    const refit = await pack(items, settings, { parser, cache });
    const copies = items.map((file) => item(file.path, file.document.text, file));
    const { text: expected, files } = await pack(copies, settings, { parser });
    expect(refit.text).toBe(expected);
    expect(refit.files).toEqual(files);
  }
  return isCut(packed);
});

invariant('a fit that changes nothing gives the same rows, not copies', async (packed, given) => {
  const tools = { parser, cache: new FitCache() };
  const first = await pack(given.items, given.settings, tools);
  const { files } = await pack([...given.items], given.settings, tools);
  expect(files.filter((row, at) => row !== first.files[at])).toEqual([]);
  return isCut(packed);
});

/** Walks the body beside the original: each line is the next original line or a marker for the next ones. */
function expectFaithful(
  body: string,
  original: string,
  file: FileReport,
  brackets: number,
  numbered: boolean,
) {
  const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));
  const marker = (what: string) => new RegExp(`\\[{${brackets}}${what} omitted\\]{${brackets}}$`);
  const lines = linesOf(original).map((line, index) => (numbered ? `${index + 1}|${line}` : line));
  const whole: number[] = [];
  let next = 1;
  for (const line of linesOf(body)) {
    const gap = marker('lines? (\\d+)(?:-(\\d+))?').exec(line);
    const parts = line.split(
      new RegExp(`\\[{${brackets}}(?:rest|part) of line ${next} omitted\\]{${brackets}}`),
    );
    if (gap?.index === 0) {
      expect(Number(gap[1])).toBe(next);
      const last = Number(gap[2] ?? gap[1]);
      expect(line.length).toBeLessThanOrEqual(lines.slice(next - 1, last).join('\n').length);
      next = last;
    } else if (parts.length > 1) {
      expect(lines[next - 1].startsWith(parts[0]) && lines[next - 1].endsWith(parts.at(-1)!)).toBe(true);
      let at = 0;
      for (const part of parts) {
        at = lines[next - 1].indexOf(part, at);
        expect(at >= 0 && part.isWellFormed()).toBe(true);
        at += part.length;
      }
    } else {
      if (line !== lines[next - 1]) expect(line).toBe(lines[next - 1]);
      whole.push(next);
    }
    next++;
  }
  expect(next).toBe(lines.length + 1);
  const reported = file.kept.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, at) => first + at),
  );
  expect(reported.join()).toBe(whole.join());
  expect(file.status).toBe(whole.length === lines.length ? 'whole' : 'cut');
}
