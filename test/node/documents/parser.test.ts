import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parserFrom } from '../../../src/node/documents/parser';
import { faultsOf, outlineOf } from '../../engine/text/sections/outline';
import { SAMPLES } from '../../engine/text/sections/samples';
import { damagedSample } from '../../engine/text/sections/texts';
import { item } from '../../support/packs';
import { parser } from '../../support/parser';

test.concurrent.each(SAMPLES)('$path', async ({ path, text, expected }) => {
  expect(outlineOf(await parser(item(path, text).document))).toEqual(expected);
});

test('it follows the syntax where indentation misleads', async () => {
  const steps = 'step();\n'.repeat(20);
  const text = `function a() {\nif (b) {\n${steps}} else {\nstop();\n}\n}\n`;
  expect(outlineOf(await parser(item('a.js', text).document))).toEqual([
    'definition a 1-26 header 1',
    'block 2-25 header 2',
    'block 23-25 header 23',
  ]);
});

test.each([
  ['another language', 'a.lua', 'function a() end\n'],
  ['broken code', 'a.ts', 'class { ) ( =>\n'.repeat(20)],
  ['minified code', 'a.js', 'a();'.repeat(1000)],
  ['a huge file', 'a.js', 'a();\n'.repeat(250_000)],
])('it leaves %s to the scan', async (_, path, text) => {
  expect(await parser(item(path, text).document)).toBeUndefined();
});

test('it leaves all to the scan where its files are missing', async () => {
  expect(await parserFrom(import.meta.dirname)(item('a.js', 'a();\n').document)).toBeUndefined();
});

test('it tolerates a local error', async () => {
  const text = `int a(void) {\n  EACH(x, y) z w;\n${'  step();\n'.repeat(60)}}\n`;
  expect(outlineOf(await parser(item('a.c', text).document))).toEqual(['definition a 1-63 header 1']);
});

test.each([
  ['blocks', `${'if (a) {\n'.repeat(10_000)}${'}\n'.repeat(10_000)}`],
  ['expressions', `a(${'b +\n'.repeat(20_000)}c);\n`],
])('it survives deeply nested %s', async (_, text) => {
  const sections = await parser(item('a.js', text).document);
  expect(sections).toHaveLength(1);
  expect(faultsOf(sections ?? [], text)).toEqual([]);
});

test('a document is parsed once', async () => {
  const file = item('a.js', 'let a;\n');
  const sections = await parser(file.document);
  expect(sections).toHaveLength(1);
  expect(await parser(file.document)).toBe(sections);
});

test('sections are well formed for damaged code', async () => {
  let parsed = 0;
  await fc.assert(
    fc.asyncProperty(damagedSample, async ({ path, text }) => {
      const sections = await parser(item(path, text).document);
      if (sections) parsed++;
      expect(faultsOf(sections ?? [], text)).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(parsed).toBeGreaterThan(100);
});
