import { expect, test } from 'vitest';
import { plainLog } from '../../../src/engine/citations/plainLog';
import { CountedText, withLineFeeds } from '../../../src/engine/text/lines';
import { createDocument } from '../../../src/node/documents/fileContent';
import { skipIfTooManyLines } from '../../../src/node/platform/limits';
import { counterFor } from '../../support/counters';

test.each(['', 'a', 'ab'])('no batch ends within a line end, after %j', (start) => {
  const [stored, plain] = [start + 'x\r\n'.repeat(60_000), start + 'x\n'.repeat(60_000)];
  expect(withLineFeeds(stored) === plain).toBe(true);
  expect(plainLog(stored) === plain).toBe(true);
});

test('line numbers run on across batches', () => {
  const lines = new CountedText(`${'x\n'.repeat(8192)}y`).lines(counterFor('o200k_base'), true);
  expect([lines.count, lines.text(4095, 4097), lines.text(8192, 8193)]).toEqual([
    8193,
    '4096|x\n4097|x\n',
    '8193|y',
  ]);
});

test.each(['\n', '\r\n', '\r'])('the limit on lines counts %j once', (end) => {
  const detailOf = (text: string) => skipIfTooManyLines(text, { fileLines: 3 })?.detail;
  const three = `a${end}`.repeat(3);
  expect([detailOf(three), detailOf(`${three}b`)]).toEqual([undefined, '4 lines; the limit is 3']);
});

test('sections cover 300,000 lines, and of a longer text the first 50,000', () => {
  const end = (count: number) =>
    createDocument({ uri: 'file:///a.txt', name: 'a.txt', text: 'x\n'.repeat(count) }).sections.at(-1)?.end;
  expect([end(300_000), end(300_001)]).toEqual([300_000, 50_000]);
});
