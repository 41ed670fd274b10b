import { expect, it } from 'vitest';
import { parseCustomBudget } from '../../../../src/vscode/services/settings/parseSettings';

it.each([
  ['40%', { percent: 40 }],
  [' 12.5 % ', { percent: 12.5 }],
  ['32000', { tokens: 32_000 }],
  ['1,200,000', { tokens: 1_200_000 }],
  ['32K', { tokens: 32_000 }],
  ['1.1k', { tokens: 1_100 }],
  ['1m', { tokens: 1_000_000 }],
])('reads the custom budget "%s"', (text, budget) => {
  expect(parseCustomBudget(text)).toEqual(budget);
});

it.each(['', '0', '0%', '101%', '-5', '32.000', '1,5k', 'lots', '1e3'])('refuses "%s"', (text) => {
  expect(parseCustomBudget(text)).toBeUndefined();
});
