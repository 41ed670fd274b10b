import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordsOf } from '../../../src/engine/rank/words';

test('ASCII has the same words alone as beside other letters', () => {
  const text = fc.string({
    unit: fc.constantFrom(...'aabAB1_ ', 'x'.repeat(79), '7'.repeat(19)),
    maxLength: 12,
  });
  const property = fc.property(text, (ascii) => {
    expect(['e', ...wordsOf(ascii)]).toEqual(wordsOf(`é ${ascii}`));
  });
  fc.assert(property, { seed: 1, numRuns: 1_000 });
});
