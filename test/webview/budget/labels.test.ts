import { expect, test } from 'vitest';
import { fileLabels, oversizeWarning, usageLabels } from '../../../src/webview/budget/labels';

const empty = {
  modelName: 'GPT-4o',
  window: 128_000,
  budget: 89_600,
  budgetOrigin: '70% of the 128,000-token window',
  exact: true,
  task: '',
  counting: false,
};
const figures = {
  packedTokens: 89_412,
  selectedTokens: 1_310_000,
  whole: 12,
  cut: 300,
  listed: 1_400,
  folded: 0,
  mapOnly: 0,
  asAsked: 0,
  largest: [],
};

test('the packed tokens stand in full, against the budget', () => {
  expect(usageLabels({ ...empty, figures })).toEqual({
    packed: '89,412',
    budget: '89,600',
    summary: ['1.31M selected → 89.4k packed', '12 whole · 300 cut · 1,400 only listed'],
  });
});

test('files that the map has no room to name are said to be left out', () => {
  const labels = usageLabels({ ...empty, figures: { ...figures, folded: 265 } });
  expect(labels.summary[1]).toBe('12 whole · 300 cut · 1,400 only listed · 265 left out');
});

test('estimates are marked, but not the budget', () => {
  const labels = usageLabels({ ...empty, figures, exact: false });
  expect(labels).toMatchObject({ packed: '≈89,412', budget: '89,600' });
  expect(labels.summary[0]).toBe('≈1.31M selected → ≈89.4k packed');
});

test('a recount keeps the last figures', () => {
  expect(usageLabels({ ...empty, figures, counting: true })).toEqual(usageLabels({ ...empty, figures }));
});

test('when there is no pack, no file is said to be listed in it', () => {
  const labels = usageLabels({ ...empty, figures: { ...figures, packedTokens: 0 } });
  expect(labels.summary).toEqual(['1.31M selected', 'Nothing packed']);
});

test('map-only files are not called cut, and progress takes their line', () => {
  const state = { ...empty, figures: { ...figures, cut: 0, listed: 0, mapOnly: 3 } };
  expect(usageLabels(state).summary[1]).toBe('12 whole · 3 map only');
  expect(usageLabels({ ...state, progress: 'Reading files 1 of 2' }).summary[1]).toBe('Reading files 1 of 2');
});

test('lines and caps are not called cut', () => {
  const state = { ...empty, figures: { ...figures, cut: 0, listed: 0, asAsked: 2 } };
  expect(usageLabels(state).summary[1]).toBe('12 whole · 2 in part as asked');
});

test('a selection that fits says so', () => {
  const labels = usageLabels({ ...empty, figures: { ...figures, whole: 1, cut: 0, listed: 0, folded: 0 } });
  expect(labels.summary[1]).toBe('1 file, nothing cut');
});

test.each([
  [{}, '0', 'Nothing selected'],
  [{ exact: false }, '0', 'Nothing selected'],
  [{ counting: true }, '…', 'Counting…'],
])('without figures: %o', (state, packed, summary) => {
  const labels = usageLabels({ ...empty, ...state });
  expect([labels.packed, labels.summary[0]]).toEqual([packed, summary]);
});

test.each([
  [12_400, true, '12.4k', 'src/a/b.ts: 12,400 tokens, whole'],
  [3_100, true, '12.4k → 3.1k', 'src/a/b.ts: 12,400 tokens, cut to 3,100'],
  [3_100, false, '≈12.4k → 3.1k', 'src/a/b.ts: ≈12,400 tokens, cut to ≈3,100'],
  [0, true, '12.4k → 0', 'src/a/b.ts: 12,400 tokens, none kept'],
])('a file that keeps %i tokens (exact: %s)', (keptTokens, exact, tokens, description) => {
  const labels = fileLabels({ uri: 'file:///b.ts', path: 'src/a/b.ts', tokens: 12_400, keptTokens }, exact);
  expect(labels).toEqual({ name: 'b.ts', folder: 'src/a', tokens, description });
});

test('a file at the root has no folder', () => {
  const labels = fileLabels({ uri: 'file:///README.md', path: 'README.md', tokens: 1, keptTokens: 1 }, true);
  expect(labels).toMatchObject({ name: 'README.md', folder: '' });
});

test('only a budget beyond the window is warned of', () => {
  expect(oversizeWarning({ ...empty, budget: 128_000 })).toBeUndefined();
  expect(oversizeWarning({ ...empty, budget: 128_001 })).toContain('128,000-token window');
});
