import { expect, it } from 'vitest';
import { markersFor } from '../../src/engine/cut/markers';
import { counterFor } from '../support/counters';
import { diffSides } from '../../src/vscode/diffSides';

it.each(['a\n', '[lines 1-2 omitted]\n'])('drops our markers from a diff, but not the line %j', (first) => {
  const original = `${first}b\nc\nd\ne\n`;
  const markers = markersFor([{ text: original }], counterFor('o200k_base'));
  const kept = `${first}${markers.lines(2, 3)}d\n${markers.lines(5, 5)}`;
  expect(diffSides({ original, kept })).toEqual({ original, kept: `${first}d\n` });
});
