import { expect, test } from 'vitest';
import { insertion } from '../../../../src/vscode/features/chat/insertion';

const CODE = 'if a:\n    b()';

test.each([
  [
    'whole lines keep their break',
    'def f():\n«    old()\n»    end()',
    CODE,
    'def f():\n    if a:\n        b()\n    end()',
  ],
  ['a selection after the indentation', '    «old()»\n', CODE, '    if a:\n        b()\n'],
  ['a cursor on an indented, empty line', '    «»\n', CODE, '    if a:\n        b()\n'],
  ['a cursor in front of code', '    «»end()', CODE, '    if a:\n        b()\n    end()'],
  ['a cursor at the start of an indented line', '«»    end()', CODE, '    if a:\n        b()\n    end()'],
  ['code that is indented already', '«  old()\n»', '    x()\n\n    y()\n', '  x()\n\n  y()\n'],
  ['within a line', '  x = «old» + 1', 'f(\n  a,\n)', '  x = f(\n    a,\n  ) + 1'],
  ['a selection up to the next code', '\t«old()\r\n\t»end()', 'x()', '\tx()\r\n\tend()'],
])('Insert code: %s', (_, marked, code, expected) => {
  const [start, selected, end] = marked.split(/[«»]/);
  const [before, after] = [start.split('\n').at(-1), end.split('\n')[0]];
  expect(start + insertion(code, { before, selected, after }) + end).toBe(expected);
});
