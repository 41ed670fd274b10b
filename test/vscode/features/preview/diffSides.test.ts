import { expect, it } from 'vitest';
import { markersFor } from '../../../../src/engine/cut/markers';
import { bestKeptLine, diffSides } from '../../../../src/vscode/features/preview/diffSides';
import { counterFor } from '../../../support/counters';
import { file } from '../../fits';
import { createDocument } from '../../../../src/node/documents/fileContent';

it.each(['a\n', '[lines 1-2 omitted]\n'])('drops our markers from a diff, but not the line %j', (first) => {
  const original = `${first}b\nc\nd\ne\n`;
  const markers = markersFor(
    [createDocument({ uri: 'file:///a.txt', name: 'a.txt', text: original })],
    counterFor('o200k_base'),
  );
  const kept = `${first}${markers.lines(2, 3)}d\n${markers.lines(5, 5)}`;
  expect(diffSides({ original, kept })).toEqual({ original, kept: `${first}d\n` });
});

it('finds the best part among the kept lines', () => {
  const cut = file('a.ts', 900, {
    kept: [
      [3, 4],
      [10, 20],
      [40, 50],
    ],
  });
  expect(bestKeptLine(cut)).toBeUndefined();
  expect(bestKeptLine({ ...cut, deductions: [{ lines: [12, 20], why: '' }] })).toBe(4);
});
