import fc from 'fast-check';
import { expect, test } from 'vitest';
import { item } from '../../../support/packs';
import { faultsOf, flatten, outlineOf } from './outline';
import { SAMPLES } from './samples';
import { jumble } from './texts';

function check(path: string, lines: string[], expected: string[]) {
  expect(outlineOf(item(path, lines.join('\n')).document.sections)).toEqual(expected);
}

test.each(SAMPLES)('$path', ({ path, text, expected }) => {
  expect(outlineOf(item(path, text).document.sections)).toEqual(expected);
});

test('Markdown nests by headings, and a fence holds none', () => {
  check(
    'a.md',
    [
      '# One',
      'Text.',
      '````md',
      '```',
      '# Fake',
      '```',
      '````',
      '## Two ##',
      '',
      'Three',
      '=====',
      '~~~',
      '# Open',
    ],
    [
      'heading One 1-8 header 1',
      'fence 3-7',
      'heading Two 8 header 8',
      'heading Three 10-13 header 10-11',
      'fence 12-13',
    ],
  );
});

test('front matter is no heading', () => {
  check('a.md', ['---', 'title: A', '---', '# A'], ['fence 1-3', 'heading A 4 header 4']);
});

test('reStructuredText titles nest in the order of their styles', () => {
  check(
    'a.rst',
    ['===', 'Top', '===', '', 'One', '===', 'Text.', '', 'Two', '==='],
    ['heading Top 1-10 header 1-3', 'heading One 5-7 header 5-6', 'heading Two 9-10 header 9-10'],
  );
});

test('JSON and YAML keys name their blocks', () => {
  check(
    'a.json',
    ['{', '  "files": [', '    "a"', '  ],', '  "b": 1', '}'],
    ['block 1-6 header 1', 'block files 2-4 header 2'],
  );
  check(
    'a.yml',
    ['steps:', '- run: a', '  env: b', '- c', 'name: d'],
    ['block steps 1-4 header 1', 'block run 2-3 header 2'],
  );
});

test('text at the margin does not end a function', () => {
  check(
    'a.c',
    ['void help() {', '  char *lines[] = {', '"a",', 'NULL', '  };', '}'],
    ['definition help 1-6 header 1', 'block 2-5 header 2'],
  );
  check(
    'a.rs',
    ['fn help() {', '    say("a', 'fn fake() {', '");', '}'],
    ['definition help 1-5 header 1', 'block 2-4 header 2'],
  );
});

test('a long comment guards with its paragraph on safety alone', () => {
  const comment = [...Array(8).fill('/// Reads.'), '///', '/// # Safety', '///', '/// Must be aligned.'];
  check(
    'a.rs',
    [...comment, 'unsafe fn read() {}'],
    ['definition read 1-13 header 13 doc 1-12 safetyComment 10-12'],
  );
});

test('a long body is split into short leaves that cover it', () => {
  const sections = item('a.py', `def f():\n${'    step()\n'.repeat(50)}`).document.sections;
  expect(sections[0].children.map(({ start, end }) => [start, end])).toEqual([
    [1, 21],
    [21, 41],
    [41, 51],
  ]);
});

test('a document is scanned once', () => {
  const file = item('a.ts', 'let a;\n');
  expect(file.document.sections).toBe(file.document.sections);
});

test.each([
  ['deep nesting', Array.from({ length: 3000 }, (_, depth) => `${' '.repeat(depth)}if (a) {`).join('\n')],
  ['unclosed comments', '/* a\n'.repeat(5000)],
  ['one long line', `a = ${'"b", /c\\'.repeat(100_000)}`],
  ['signatures that never close', `${'static '.repeat(40)}a(${' '.repeat(200)}b\n`.repeat(500)],
])('it survives %s', (_, text) => {
  for (const path of ['a.ts', 'a.c', 'a.py', 'a.yml', 'a.md']) {
    const sections = item(path, text).document.sections;
    expect(flatten(sections).length).toBeGreaterThan(0);
    expect(faultsOf(sections, text)).toEqual([]);
  }
});

test('sections are well formed for any text', () => {
  const paths = fc.constantFrom(
    ...SAMPLES.map(({ path }) => path),
    'a.md',
    'a.rst',
    'a.json',
    'a.yml',
    'a.log',
  );
  fc.assert(
    fc.property(paths, jumble, (path, text) => {
      expect(faultsOf(item(path, text).document.sections, text)).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
