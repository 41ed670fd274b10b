import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileSegments } from '../../../src/webview/budget/largestFiles';
import { windowSegments } from '../../../src/webview/budget/usage';

test.each([
  ['nothing packed', 700, 0, { context: 0, over: 0, free: 700, reserved: 300 }],
  ['room to spare', 700, 200, { context: 200, over: 0, free: 500, reserved: 300 }],
  ['the last figures, above a new budget', 300, 690, { context: 690, over: 0, free: 0, reserved: 310 }],
  ['a budget beyond the window', 5_000, 200, { context: 200, over: 0, free: 800, reserved: 0 }],
  ['a pack beyond the window', 5_000, 4_000, { context: 1_000, over: 3_000, free: 0, reserved: 0 }],
])('a window of 1,000 with %s', (_, budget, packed, expected) => {
  expect(windowSegments(1_000, budget, packed)).toEqual(expected);
});

test('the segments fill the bar and none is negative', () => {
  const tokens = fc.nat(2_000_000);
  fc.assert(
    fc.property(tokens, tokens, tokens, (window, budget, packed) => {
      const sizes = Object.values(windowSegments(window, budget, packed));
      expect(Math.min(...sizes)).toBeGreaterThanOrEqual(0);
      expect(sizes.reduce((a, b) => a + b)).toBe(Math.max(window, packed));
    }),
    { seed: 1 },
  );
});

test.each([
  [500, 100, 1_000, { kept: 0.1, cut: 0.4 }],
  [500, 500, 1_000, { kept: 0.5, cut: 0 }],
  [500, 510, 500, { kept: 1, cut: 0 }],
  [0, 0, 0, { kept: 0, cut: 0 }],
])('a file of %i tokens that keeps %i, beside one of %i', (tokens, keptTokens, largest, expected) => {
  expect(fileSegments({ uri: 'file:///a', path: 'a', tokens, keptTokens }, largest)).toEqual(expected);
});
