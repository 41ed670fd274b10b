import { expect, it } from 'vitest';
import { budgetState } from '../../../src/vscode/budget/budgetState';
import { parseSettings } from '../../../src/vscode/settings/parseSettings';
import { file, fitOf } from '../fits';

it('sums the report, and lists the eight largest files', () => {
  const files = [
    ...[1, 2, 3, 4, 5, 6, 7].map((n) => file(`${n}.ts`, n * 10)),
    file('cut.ts', 900, { keptTokens: 90 }),
    file('listed.ts', 5, { keptTokens: 0, status: 'listed' }),
    file('folded.ts', 5, { keptTokens: 0, status: 'folded' }),
  ];
  const { figures } = budgetState(
    { fit: fitOf({ files }), counting: false },
    parseSettings(() => undefined),
    '',
  );
  expect(figures).toMatchObject({
    packedTokens: 7900,
    selectedTokens: 1190,
    whole: 7,
    cut: 1,
    listed: 1,
    folded: 1,
  });
  expect(figures.largest.map(({ tokens }) => tokens)).toEqual([900, 70, 60, 50, 40, 30, 20, 10]);
});

it('shows a bad setting even while nothing is selected', () => {
  const settings = parseSettings((key) => (key === 'format' ? 'json' : undefined));
  expect(budgetState({ counting: false }, settings, '')).toMatchObject({
    figures: undefined,
    problem: expect.stringContaining('contextFit.format'),
  });
});
