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

it('counts every secret, and lists the first fifty with their files', () => {
  const secrets = Array.from({ length: 60 }, (_, n) => ({
    line: n + 1,
    kind: 'Token',
    id: `${n}`,
    allowed: n < 2,
  }));
  const fit = fitOf({ files: [file('a.ts'), file('.env', 100, { secrets })] });
  const state = budgetState(
    { fit, counting: false },
    parseSettings(() => undefined),
    '',
  );
  expect(state.secrets).toMatchObject({
    redacted: 58,
    allowed: 2,
    listed: { length: 50, 0: { path: '.env', line: 1 } },
  });
});

it('gives no figures for a selection that was too large to read', () => {
  const fit = fitOf({ problem: { kind: 'over-limit', message: 'Too much.' } });
  const state = budgetState(
    { fit, counting: false },
    parseSettings(() => undefined),
    '',
  );
  expect(state).toMatchObject({ figures: undefined, secrets: undefined, problem: 'Too much.' });
});
