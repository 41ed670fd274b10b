import { expect, it } from 'vitest';
import { budgetState, summaryOf } from '../../../../src/vscode/features/budget/budgetState';
import { parseSettings } from '../../../../src/vscode/services/settings/parseSettings';
import { file, fitOf } from '../../fits';

async function stateOf(given, more = {}, prompts: string[] = []) {
  const status = { fit: fitOf(given), counting: false, ...more };
  return budgetState(
    status,
    parseSettings(() => undefined),
    { task: '', prompts },
    await summaryOf(status.fit),
  );
}

it('sums the report, and lists the eight largest files', async () => {
  const files = [
    ...[1, 2, 3, 4, 5, 6, 7].map((n) => file(`${n}.ts`, n * 10)),
    file('cut.ts', 900, { keptTokens: 90 }),
    file('listed.ts', 5, { keptTokens: 0, status: 'listed' }),
    file('folded.ts', 5, { keptTokens: 0, status: 'folded' }),
  ];
  const { figures } = await stateOf({ files });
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
  const { figures, problem } = budgetState({ counting: false }, settings, { task: '' });
  expect(figures).toBeUndefined();
  expect(problem).toContain('contextFit.format');
});

it('counts every secret, and lists the first fifty with their files', async () => {
  const secrets = Array.from({ length: 60 }, (_, n) => ({
    line: n + 1,
    kind: 'Token',
    id: `${n}`,
    allowed: n < 2,
  }));
  const fit = fitOf({ files: [file('a.ts'), file('.env', 100, { secrets })] });
  const state = await stateOf({}, { fit });
  expect(state.secrets).toMatchObject({
    redacted: 58,
    allowed: 2,
    listed: { length: 50, 0: { path: '.env', line: 1 } },
  });
});

it('gives no figures for a selection that was too large to read', async () => {
  const fit = fitOf({ problem: { kind: 'over-limit', message: 'Too much.' } });
  const state = await stateOf({}, { fit });
  expect(state).toMatchObject({ figures: undefined, secrets: undefined, problem: 'Too much.' });
});

const huge = file('huge.ts', 9000, { keptTokens: 0, status: 'listed' });
const hit = file('hit.ts', 900, { keptTokens: 600, deductions: [{ lines: [1, 9], why: 'defines pay' }] });
const mapped = { ...huge, mapOnly: true };
const settings = { task: 'Fix pay' };

it('lists what the pack is made of when a task shapes the cut', async () => {
  const files = [huge, file('big.ts', 5000, { keptTokens: 100 }), hit];
  expect((await stateOf({ files, settings })).figures).toMatchObject({
    byKept: true,
    largest: [{ path: 'hit.ts', why: 'defines pay' }, { path: 'big.ts' }],
  });
  expect((await stateOf({ files })).figures).toMatchObject({
    byKept: false,
    largest: { 0: { path: 'huge.ts' } },
  });
});

it('counts map-only files apart, and does not list them', async () => {
  expect((await stateOf({ files: [mapped, file('a.ts')] })).figures).toMatchObject({
    whole: 1,
    listed: 0,
    mapOnly: 1,
    largest: [{ path: 'a.ts' }],
  });
});

it.each([
  ['Write a task', { files: [huge, file('a.ts')] }],
  ['matches nothing', { files: [huge], settings }],
  [undefined, { files: [huge, hit], settings }],
  [undefined, { files: [file('a.ts')], settings }],
  [undefined, { files: [file('a.ts', 100, { keptTokens: 60 })] }],
  [undefined, { files: [mapped, file('a.ts')] }],
  [undefined, { files: [mapped], settings }],
  [undefined, { files: [huge], problem: { kind: 'cannot-fit', message: '' } }],
])('hints %s (%#)', async (words, given) => {
  expect((await stateOf(given)).hint).toEqual(words && expect.stringContaining(words));
});

it('words progress, and gives each notice once', async () => {
  const fit = { ...fitOf({ files: [hit] }), notices: ['It is down.', 'It is down.'] };
  const progress = { activity: 'Embedding passages', done: 120, total: 1900 };
  expect(await stateOf({}, { fit, progress })).toMatchObject({
    progress: 'Embedding passages 120 of 1,900',
    percent: 6,
    problem: 'It is down.',
  });
});

it('counts what lines and caps leave out as neither selected nor cut, and names the prompts', async () => {
  const files = [file('a.ts', 9_000, { keptTokens: 40, asAsked: true }), file('b.ts', 100)];
  const { figures, hint, prompts } = await stateOf({ files }, {}, ['bug', 'house.prompt.md']);
  expect(figures).toMatchObject({ selectedTokens: 140, whole: 1, cut: 0, asAsked: 1 });
  expect(figures.largest.map(({ tokens }) => tokens)).toEqual([100, 40]);
  expect(hint).toBeUndefined();
  expect(prompts).toEqual(['Find the Bug', 'house']);
});
