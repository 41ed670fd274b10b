import { describe, expect, it } from 'vitest';
import { originUri } from '../../../../src/engine/selection/origin';
import {
  add,
  addLines,
  addOrigin,
  remove,
  setCap,
  setPinned,
  setTicked,
} from '../../../../src/engine/selection/selection';
import { EMPTY_STATE } from '../../../../src/vscode/services/state/storedState';
import { stateAfterUndo } from '../../../../src/vscode/services/state/undo';

const [SRC, A, B, OTHER] = ['src', 'src/a.ts', 'src/b.ts', 'other.ts'].map((path) => `file:///p/${path}`);
const stateOf = (selection, more = {}) => ({ ...EMPTY_STATE, selection, ...more });
const undo = (before, after, now) =>
  stateAfterUndo({ before: stateOf(before), after: stateOf(after) }, stateOf(now)).selection;

describe('undo', () => {
  const rich = setCap(setPinned(setTicked(add({}, [SRC]), [B], false), [A], true), [SRC], 900);

  it.each([
    ['Clear', {}],
    ['Remove', remove(rich, [A])],
    ['Load Set', add({}, [OTHER, B])],
  ])('takes %s back exactly', (_, after) => {
    expect(undo(rich, after, after)).toEqual(rich);
  });

  it('keeps what was added or changed since', () => {
    expect(undo(rich, {}, add({}, [OTHER]))).toEqual(add(rich, [OTHER]));
    const after = remove(rich, [A]);
    expect(undo(rich, after, setCap(after, [SRC], 5))).toEqual(setCap(rich, [SRC], 5));
  });

  it('does not shorten the files of a folder that was added since, and keeps out what was removed', () => {
    const narrow = addLines(remove(add({}, [SRC]), [B]), A, [[1, 5]]);
    const restored = undo(narrow, {}, add({}, [SRC]));
    expect([restored[A], restored[B]]).toEqual([{ picked: true }, { state: 'removed' }]);
  });

  it('joins the lines of both', () => {
    const restored = undo(addLines({}, A, [[1, 5]]), {}, addLines({}, A, [[6, 9]]));
    expect(restored[A].lines).toEqual([[1, 9]]);
  });

  it('keeps both of two pasted texts with one name', () => {
    const pasted = (text) => addOrigin({}, { label: 'log', origin: { kind: 'text', text } });
    const restored = undo(pasted('old'), {}, pasted('new'));
    expect(['log', 'log 2'].map((label) => restored[originUri(label)].origin.text)).toEqual(['new', 'old']);
  });

  it('restores the task and the prompts, unless they are newer', () => {
    const before = stateOf({}, { task: 'Old', mapOnly: true, prompts: ['review'] });
    const after = stateOf({}, { task: 'Of the set', mapOnly: false, prompts: ['tests'] });
    expect(stateAfterUndo({ before, after }, after)).toMatchObject({
      task: 'Old',
      mapOnly: true,
      prompts: ['review'],
    });
    const now = { ...after, task: 'New', prompts: ['tests', 'bug'] };
    expect(stateAfterUndo({ before, after }, now)).toMatchObject({ task: 'New', prompts: ['review', 'bug'] });
  });
});
