import { expect, test } from 'vitest';
import { plainLog } from '../../../src/engine/citations/plainLog';

test.each([
  ['colours', '\x1b[1;31mFAIL\x1b[0m \x1b[38:5:2ma\x1b(B\x1b[m', 'FAIL a'],
  ['titles and links', '\x1b]0;title\x07\x1b]8;;file:///a\x1b\\a.ts\x1b]8;;\x1b\\', 'a.ts'],
  ['a title that never ends', '\x1b]0;title\nnext', '\nnext'],
  ['progress', 'a\n 10%\r 50%\r\x1b[K100%\r\nb\r\n', 'a\n100%\nb\n'],
  ['progress by cursor moves', '\x1b[?25l1/2\x1b[2K\x1b[1G2/2\x1b[?25h', '2/2'],
  ['a spinner and a bell', 'wait |\b/\bok\x07', 'wait ok'],
  ['plain text', '\tif (a[0m]) 日本 😀\n\n', '\tif (a[0m]) 日本 😀\n\n'],
])('%s', (_, text, expected) => expect(plainLog(text)).toBe(expected));
