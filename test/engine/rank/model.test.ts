import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestFirst } from '../../../src/engine/rank/model';

test('the best come first, and ties keep their order', () => {
  const score = fc.oneof(fc.constantFrom(-Infinity, -0, 0, 1), fc.double({ noNaN: true }));
  const property = fc.property(fc.array(score), (scores) => {
    const expected = [...scores.keys()].sort(
      (a, b) => Number(scores[b] > scores[a]) - Number(scores[b] < scores[a]),
    );
    expect(bestFirst(Float64Array.from(scores))).toEqual(expected);
  });
  fc.assert(property, { seed: 16 });
});
