import { describe, expect, it } from 'vitest';
import { remove, setPinned, setTicked } from '../../../../src/engine/selection/selection';
import { SelectionPacker } from '../../../../src/vscode/services/state/packedSelection';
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

it('loads a large selection whole after each of a series of changes, which do not make it grow without end', async () => {
  const uris = Array.from({ length: 6_000 }, (_, n) => `file:///project/${n % 20}/${n}.ts`);
  let selection = Object.fromEntries(uris.map((uri) => [uri, { picked: true }]));
  const [storage, packer] = [storageWith(), new SelectionPacker()];
  const lines: number[] = [];
  for (const change of [
    () => selection,
    () => setTicked(selection, [uris[7]], false),
    () => selection,
    () => setTicked(selection, uris.slice(7, 9), true),
    () => setPinned(selection, ['file:///project/3'], true),
    // The folder's rule is left empty, and goes.
    () => setPinned(selection, ['file:///project'], false),
    () => setTicked(selection, uris.slice(0, 300), false),
    () => setTicked(selection, uris.slice(0, 300), true),
    () => remove(selection, [uris[0]]),
  ]) {
    selection = change();
    await saveState(storage, { ...state, selection }, () => true, packer);
    expect(Object.entries(loadState(storage).state.selection)).toEqual(Object.entries(selection));
    lines.push(storage.values[STATE_KEY].packedSelection.text.split('\n').length - 1);
  }
  expect(lines).toEqual([6_000, 6_001, 6_001, 6_003, 6_004, 6_001, 6_301, 6_001, 6_000]);
});
