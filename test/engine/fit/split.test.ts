import fc from 'fast-check';
import { expect, test } from 'vitest';
import { split } from '../../../src/engine/fit/split';
import type { FitSettings } from '../../../src/engine/model/options';
import { isPack } from '../../../src/engine/render/layout';
import type { Item } from '../../../src/engine/text/item';
import { counterFor, referenceCount } from '../../support/counters';
import { blocksOf, item, pack, settingsWith, textOfTokens } from '../../support/packs';
import { parser } from '../../support/parser';
import * as arbitrary from './arbitraries';

function inParts(items: readonly Item[], settings: Partial<FitSettings>) {
  const full = settingsWith(settings);
  return split(items, full, { counter: counterFor(full.tokenizer.encoding), parser });
}

/** Only the first part has a map, so the others are given an empty one to be read by. */
function blocksIn(part: string) {
  const body = part.replace(/^<part>\n.*\n<\/part>\n/, '');
  return blocksOf(
    /^<map>\n/m.test(part.slice(0, part.search(/^<file|$(?![^])/m))) ? body : `<map>\n</map>\n${body}`,
  );
}

/** Each file's text, put together from the parts as their markers say. */
function joined(parts: readonly { text: string }[], brackets = 1) {
  const marker = (what: string) => `\\[{${brackets}}${what} omitted\\]{${brackets}}\\n`;
  const markers = new RegExp(
    `^${marker('(lines?|start of line) [\\d-]+')}|${marker('rest of line \\d+')}`,
    'g',
  );
  const texts = new Map<string, string>();
  for (const [path, body] of parts.flatMap(({ text }) => [...blocksIn(text)])) {
    const lines = body.split(/(?<=\n)/).map((line) => line.replace(markers, ''));
    texts.set(path, (texts.get(path) ?? '') + lines.join(''));
  }
  return texts;
}

test('what fits one part is the ordinary pack', async () => {
  const items = [item('a.ts', 'let a;\n')];
  const { text, tokens } = await pack(items, { task: 'Why?' });
  expect((await inParts(items, { task: 'Why?' })).parts).toEqual([{ text, tokens }]);
});

test('parts are numbered, break between files, and end with the task', async () => {
  const items = ['a', 'b', 'c'].map((name) => item(`${name}.txt`, textOfTokens(600)));
  const { parts, files } = await inParts(items, { budget: 1_000, task: 'Why?' });
  expect(parts.map(({ text }) => [...blocksIn(text).keys()])).toEqual([['a.txt'], ['b.txt'], ['c.txt']]);
  expect(parts[0].text).toMatch(/^<part>\nPart 1 of 3\. .*until the last part\.\n<\/part>\n\n<task>/);
  expect(parts[2].text).toMatch(/^<part>\nPart 3 of 3, the last\.[^]*<task>\nWhy\?\n<\/task>\n$/);
  expect(files.map(({ status }) => status)).toEqual(['whole', 'whole', 'whole']);
});

test('a file larger than a part breaks between its definitions', async () => {
  const methods = Array.from(
    { length: 30 },
    (_, index) => `  step${index}() {\n${'    total += weigh(input);\n'.repeat(10 + index)}  }\n`,
  );
  const { parts } = await inParts([item('a.ts', `class Cart {\n${methods.join('')}}\n`)], { budget: 1_000 });
  expect(parts.length).toBeGreaterThan(4);
  expect(methods.filter((method) => !parts.some(({ text }) => text.includes(method)))).toEqual([]);
});

test('a line larger than a part breaks between characters', async () => {
  const text = `before\n${'👩‍👩‍👧 naïve '.repeat(500)}\nafter\n`;
  const { parts } = await inParts([item('a.txt', text)], { budget: 500 });
  expect(parts.filter((part) => !part.text.isWellFormed() || part.tokens > 500)).toEqual([]);
  expect(joined(parts).get('a.txt')).toBe(text);
});

test('line ranges and caps still hold', async () => {
  const { parts } = await inParts(
    [
      item('a.txt', textOfTokens(5_000), {
        lines: [
          [11, 110],
          [301, 400],
        ],
      }),
      item('b.txt', 'word '.repeat(9_000), { caps: [{ uri: 'b', tokens: 2_000 }] }),
    ],
    { budget: 600 },
  );
  expect(joined(parts).get('a.txt')).toBe(textOfTokens(2_000));
  expect(referenceCount(joined(parts).get('b.txt')!, 'o200k_base')).toBeCloseTo(1_975, -2);
});

test.each(['xml', 'markdown'] as const)(
  'a part in %s is known as a pack, and so not packed again',
  async (format) => {
    const { parts } = await inParts([item('a.txt', textOfTokens(2_000))], { budget: 800, format });
    expect(parts.length).toBeGreaterThan(2);
    expect(parts.filter(({ text }) => !isPack(text))).toEqual([]);
  },
);

test.each(['xml', 'markdown'] as const)('so is a map alone in %s', async (format) => {
  const { text } = await pack([item('a.py', 'def pay():\n  pass\n')], { mapOnly: true, format });
  expect(isPack(text)).toBe(true);
});

test('parts too small for the task are refused with the size that would do', async () => {
  const settings = { task: textOfTokens(300) };
  const items = [item('a.txt', textOfTokens(2_000))];
  const { parts, problem } = await inParts(items, { ...settings, budget: 200 });
  expect(parts).toEqual([]);
  const budget = Number(/at least (\d+)/.exec(problem!.message)![1]);
  expect((await inParts(items, { ...settings, budget })).problem).toBeUndefined();
});

test('no part exceeds its size, and together they hold everything', async () => {
  let several = 0;
  const property = fc.asyncProperty(arbitrary.items, arbitrary.settings, async (items, given) => {
    const settings = { ...given, format: 'xml', lineNumbers: false } as const;
    const { parts, problem } = await inParts(items, settings);
    if (problem) return void expect(settings.budget).toBeLessThan(300);
    const { encoding, factor } = settings.tokenizer;
    for (const { text, tokens } of parts) {
      expect(Math.ceil(referenceCount(text, encoding) * factor)).toBe(tokens);
      expect(tokens).toBeLessThanOrEqual(settings.budget);
    }
    const texts = joined(parts, items.some(({ document }) => document.text.includes(' omitted]')) ? 2 : 1);
    for (const { path, document } of items) {
      expect(texts.get(path)).toBe(document.text.replace(/[^\n]$/u, '$&\n'));
    }
    if (parts.length > 1) several++;
  });
  await fc.assert(property, {
    seed: 6,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 50),
    endOnFailure: true,
  });
  expect(several).toBeGreaterThan(10);
}, 120_000);
