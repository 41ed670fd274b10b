import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHUNK_LENGTH, chunksOf } from '../../../src/engine/rank/chunks';
import { item } from '../../support/packs';

const python = (name: string, lines: number) =>
  `def ${name}():\n${'    total = total + step(total)\n'.repeat(lines)}\n`;
const texts = (text: string) => chunksOf(item('a.py', text)).map((chunk) => chunk.text);

test('starts chunks at definitions, and repeats the signature of a long one', () => {
  const firstLines = texts(python('one', 20) + python('two', 50)).map((text) => text.split('\n')[0]);
  expect(firstLines).toEqual(['def one():', 'def two():', 'def two():']);
});

test('an edit leaves the other chunks as they were', () => {
  const rest = python('two', 20) + python('three', 20);
  expect(texts(python('one', 22) + rest).slice(1)).toEqual(texts(python('one', 20) + rest).slice(1));
});

test('every line with a letter is in exactly one chunk, of bounded length', () => {
  const line = fc.constantFrom(
    '',
    'def f():',
    '    if x:',
    '        y()',
    '# Title',
    '}',
    'word '.repeat(60),
    'x'.repeat(3_000),
  );
  const lines = fc.array(line, { maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(lines, fc.constantFrom('a.py', 'a.md', 'a.txt'), (lines, path) => {
      const chunks = chunksOf(item(path, lines.join('\n')));
      for (const { text } of chunks) expect(text.length).toBeLessThan(CHUNK_LENGTH * 1.2);
      for (const [index, line] of lines.entries()) {
        if (/\w/.test(line))
          expect(chunks.filter(({ start, end }) => start <= index && index < end)).toHaveLength(1);
      }
    }),
    { seed: 1 },
  );
});
