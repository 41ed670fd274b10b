import fc from 'fast-check';
import { expect, test } from 'vitest';
import { notebookText } from '../../../src/engine/text/notebook';

const read = (...cells: unknown[]) => notebookText(JSON.stringify({ nbformat: 4, cells }));
const code = (source: unknown, ...outputs: unknown[]) => ({ cell_type: 'code', source, outputs });
const stream = (text: string) => ({ output_type: 'stream', name: 'stdout', text });
const display = (data: object) => ({ output_type: 'display_data', data });
const IMAGE = 'iVBORw0K'.repeat(40);

test('cells are numbered and verbatim', () => {
  expect(
    read({ cell_type: 'markdown', source: ['# Title\n', 'Text  '] }, code('x = 1\n\n'), code([]), {
      cell_type: 'raw',
      source: '$&',
    }),
  ).toBe(
    '# %% [markdown] cell 1\n# Title\nText  \n\n# %% cell 2\nx = 1\n\n\n# %% cell 3\n\n# %% [raw] cell 4\n$&\n',
  );
});

test.each([
  ['short text', [stream('a\n'), stream('\x1b[1mb\x1b[0m\n')], '# a\n# b\n'],
  ['a progress bar', [stream('10%\r50%\r100%\r\n')], '# 100%\n'],
  ['many lines', Array(40).fill(stream('row\n')), '# [output of 40 lines, 159 characters omitted]\n'],
  ['a long line', [stream('x'.repeat(5000))], '# [output of 1 line, 5,000 characters omitted]\n'],
  [
    'an image',
    [display({ 'image/png': IMAGE, 'text/plain': ['<Figure>'] })],
    '# <Figure>\n# [image/png output omitted]\n',
  ],
  ['HTML', [display({ 'text/html': '<table>' })], '# [text/html output omitted]\n'],
  [
    'an error',
    [
      {
        output_type: 'error',
        ename: 'KeyError',
        evalue: 'a',
        traceback: ['in f', '\x1b[31mKeyError\x1b[0m: a'],
      },
    ],
    '# in f\n# KeyError: a\n',
  ],
  [
    'an error with a long traceback',
    [{ output_type: 'error', ename: 'KeyError', evalue: 'a', traceback: Array(50).fill('f') }],
    '# [traceback of 50 lines, 99 characters omitted]\n# KeyError: a\n',
  ],
])('output: %s', (_, outputs, expected) => {
  expect(read(code('f()', ...outputs))).toBe(`# %% cell 1\nf()\n# Output:\n${expected}`);
});

test('images in Markdown become placeholders', () => {
  const source = `![a](data:image/png;base64,${IMAGE}) ![b](attachment:b.png)`;
  expect(read({ cell_type: 'markdown', source, attachments: { 'b.png': { 'image/png': IMAGE } } })).toBe(
    '# %% [markdown] cell 1\n![a]([image/png data omitted]) ![b](attachment:b.png)\n# [attachment b.png omitted]\n',
  );
});

test('format 3', () => {
  const cells = [
    { cell_type: 'heading', level: 2, source: ['Title'] },
    { cell_type: 'code', input: ['1 + 1'], outputs: [{ output_type: 'pyout', text: ['2'], png: IMAGE }] },
  ];
  expect(notebookText(JSON.stringify({ nbformat: 3, worksheets: [{ cells }] }))).toBe(
    '# %% [markdown] cell 1\n## Title\n\n# %% cell 2\n1 + 1\n# Output:\n# 2\n# [image/png output omitted]\n',
  );
});

test('the NaN and Infinity that Python writes do not break a notebook', () => {
  const cell = JSON.stringify(code('x = "NaN"'));
  expect(notebookText(`{"metadata": {"range": [NaN, -Infinity]}, "cells": [${cell}]}`)).toBe(
    '# %% cell 1\nx = "NaN"\n',
  );
});

test('an escaped NUL or half a character does not come through', () => {
  expect(read(code('a\0b\ud83d'))).toBe('# %% cell 1\na\uFFFDb\uFFFD\n');
});

test.each([
  '',
  '{"cells": [',
  'null',
  '{}',
  '{"cells": []}',
  '{"cells": [{"cell_type": "code", "source": 1}]}',
])('%j is left as plain text', (json) => {
  expect(notebookText(json)).toBeUndefined();
});

test('odd outputs never cost a source', () => {
  const odd = fc.jsonValue({ maxDepth: 2 });
  const output_type = fc.constantFrom('stream', 'error', 'display_data');
  const output = fc.oneof(odd, fc.record({ output_type, text: odd, data: odd, ename: odd, traceback: odd }));
  fc.assert(
    fc.property(fc.array(output), (outputs) => {
      expect(read(code('f()', ...outputs))).toMatch(/^# %% cell 1\nf\(\)\n(?:#.*\n)*$/);
    }),
    { seed: 1 },
  );
});
