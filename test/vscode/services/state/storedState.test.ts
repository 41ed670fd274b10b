import { describe, expect, it } from 'vitest';
import {
  EMPTY_STATE,
  KEPT_ASIDE_KEY,
  loadState,
  saveState,
  STATE_KEY,
} from '../../../../src/vscode/services/state/storedState';

function storageWith(values = {}) {
  return {
    values,
    get: (key, fallback) => values[key] ?? fallback,
    update: async (key, value) => void (values[key] = JSON.parse(JSON.stringify(value))),
  };
}

const state = {
  selection: {
    'file:///a': { picked: true, pinned: true, allowedSecrets: ['id'] },
    'file:///b': { mapOnly: true, lines: [[2, 2]], cap: 500 },
    'context-fit-item:/log': { picked: true, origin: { kind: 'text', text: 'Boom' } },
    'context-fit-item:/diff': {
      origin: { kind: 'diff', folder: 'file:///', scope: { of: 'since', ref: 'main' } },
    },
  },
  mapOnly: true,
  prompts: ['review'],
  task: 'Why?',
  sortBy: 'tokens',
};
const stored = { version: 1, ...state };

describe('stored state', () => {
  it('starts empty, and writes nothing', () => {
    const storage = storageWith();
    expect(loadState(storage)).toEqual({ state: EMPTY_STATE });
    expect(storage.values).toEqual({});
  });

  it('comes back as it was saved, with a version', async () => {
    const storage = storageWith();
    await saveState(storage, state);
    expect(storage.values[STATE_KEY]).toEqual(stored);
    expect(loadState(storage)).toEqual({ state });
  });

  it('opens without any of its optional fields', () => {
    const plain = { selection: { 'file:///a': { picked: true } }, task: '', sortBy: 'name' };
    expect(loadState(storageWith({ [STATE_KEY]: { version: 1, ...plain } }))).toEqual({ state: plain });
  });

  it('of a newer version stays in place for the next upgrade, while this one works beside it', async () => {
    const newer = { version: 2, picks: ['file:///b'] };
    const storage = storageWith({ [STATE_KEY]: newer });
    expect(loadState(storage)).toEqual({
      state: EMPTY_STATE,
      problem: expect.stringContaining('newer version'),
    });
    expect(loadState(storage)).toEqual({ state: EMPTY_STATE });
    await saveState(storage, state);
    expect(loadState(storage)).toEqual({ state });
    expect(storage.values[STATE_KEY]).toEqual(newer);
  });

  it.each([
    [{ ...stored, selection: { 'file:///a': { allowedSecrets: 'all' } } }],
    [{ ...stored, selection: { 'file:///a': { allowedSecrets: [null] } } }],
    ['text'],
    [{ ...stored, prompts: 'review' }],
    ...[
      { lines: [[5, 2]] },
      { lines: [[0, 2]] },
      { cap: '2k' },
      { sets: [] },
      { origin: null },
      { origin: { kind: 'unknown' } },
      { origin: { kind: 'text' } },
      { origin: { kind: 'diff', folder: 'file:///', scope: { of: 'since' } } },
    ].map((rule) => [{ ...stored, selection: { 'file:///a': rule } }]),
    [state],
    [{ ...stored, task: 3 }],
    [{ ...stored, mapOnly: 'yes' }],
    [{ ...stored, selection: { 'file:///a': { mapOnly: 1 } } }],
    [{ ...stored, selection: [] }],
    [{ ...stored, selection: { 'file:///a': null } }],
    [{ ...stored, selection: { 'file:///a': { state: 'gone' } } }],
    [{ ...stored, selection: { 'file:///%E0': { picked: true } } }],
  ])('is kept aside when damaged: %j', async (value) => {
    const storage = storageWith({ [STATE_KEY]: value, [KEPT_ASIDE_KEY]: ['earlier'] });
    expect(loadState(storage)).toEqual({ state: EMPTY_STATE, problem: expect.stringContaining('damaged') });
    expect(loadState(storage)).toEqual({ state: EMPTY_STATE });
    await saveState(storage, state);
    expect(storage.values[KEPT_ASIDE_KEY]).toEqual(['earlier', value]);
  });
});

it('stores a large selection as a short text, and loads it whole', async () => {
  const picks = Array.from({ length: 6_000 }, (_, n) => [
    `file:///project/src/${n}.ts`,
    { picked: true, state: n % 7 ? 'ticked' : 'unticked' },
  ]);
  const large = { ...state, selection: { ...state.selection, ...Object.fromEntries(picks) } };
  const storage = storageWith();
  await saveState(storage, large, () => false);
  expect(storage.values).toEqual({});
  await saveState(storage, large);
  expect(JSON.stringify(storage.values).length).toBeLessThan(JSON.stringify(large).length / 2);
  expect(loadState(storage)).toEqual({ state: large });
});
