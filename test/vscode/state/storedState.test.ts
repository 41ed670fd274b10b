import { describe, expect, it } from 'vitest';
import {
  EMPTY_STATE,
  KEPT_ASIDE_KEY,
  loadState,
  saveState,
  STATE_KEY,
} from '../../../src/vscode/state/storedState';

function storageWith(values = {}) {
  return {
    values,
    get: (key, fallback) => values[key] ?? fallback,
    update: async (key, value) => void (values[key] = JSON.parse(JSON.stringify(value))),
  };
}

const state = { selection: { 'file:///a': { picked: true, pinned: true } }, task: 'Why?', sortBy: 'tokens' };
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

  it.each([
    ['newer version', { ...stored, version: 2 }],
    ['damaged', 'text'],
    ['damaged', state],
    ['damaged', { ...stored, task: 3 }],
    ['damaged', { ...stored, selection: [] }],
    ['damaged', { ...stored, selection: { 'file:///a': null } }],
    ['damaged', { ...stored, selection: { 'file:///a': { state: 'gone' } } }],
    ['damaged', { ...stored, selection: { 'file:///%E0': { picked: true } } }],
  ])('is kept aside when %s: %j', async (cause, value) => {
    const storage = storageWith({ [STATE_KEY]: value, [KEPT_ASIDE_KEY]: ['earlier'] });
    expect(loadState(storage)).toEqual({ state: EMPTY_STATE, problem: expect.stringContaining(cause) });
    expect(loadState(storage)).toEqual({ state: EMPTY_STATE });
    await saveState(storage, state);
    expect(storage.values[KEPT_ASIDE_KEY]).toEqual(['earlier', value]);
  });
});
