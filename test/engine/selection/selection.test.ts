import { expect, test, vi } from 'vitest';
import { prepareForChanges, ruledUris } from '../../../src/engine/selection/picks';
import { URI } from 'vscode-uri';
import { childUri, isWithin, parentUri, relativePath } from '../../../src/engine/model/uris';
import { leftOutBelow, onlyAccessRules } from '../../../src/engine/selection/accessScope';
import { pickedUris } from '../../../src/engine/selection/picks';
import * as selections from '../../../src/engine/selection/selection';

const { add, choiceFor, remove, rename, setPinned, setTicked } = selections;
const at = (path: string) => `file:///w/${path}`;
const folder = add(selections.EMPTY_SELECTION, [at('src')]);

test('the nearest choice holds, and a choice for a folder replaces those below it', () => {
  const partly = setTicked(setTicked(folder, [at('src/lib')], false), [at('src/lib/a.ts')], true);
  const states = (selection: selections.Selection) =>
    ['src/b.ts', 'src/lib/a.ts', 'src/lib/c.ts'].map((path) => choiceFor(selection, at(path), 'state'));
  expect(states(partly)).toEqual(['ticked', 'ticked', 'unticked']);
  expect(states(setTicked(partly, [at('src')], false))).toEqual(['unticked', 'unticked', 'unticked']);
  expect(pickedUris(partly)).toEqual([at('src')]);
});

test('a removed file stays out when its folder is ticked, and returns when it is added itself', () => {
  const without = remove(folder, [at('src/a.ts')]);
  expect(choiceFor(setTicked(without, [at('src')], true), at('src/a.ts'), 'state')).toBe('removed');
  expect(choiceFor(add(without, [at('src/a.ts')]), at('src/a.ts'), 'state')).toBe('ticked');
});

const kept = setTicked(remove(folder, [at('src/a.ts')]), [at('src/lib')], false);
const statesIn = (selection: selections.Selection, ...paths: string[]) =>
  paths.map((path) => choiceFor(selection, at(path), 'state'));

test.each([
  ['its folder is added again', add(kept, [at('src')])],
  ['the workspace is added', add(kept, ['file:///w'])],
  ['it is deleted and comes back', selections.afterDelete(kept, [at('src/a.ts'), at('src/lib')])],
  ['its folder is deleted and added again', add(selections.afterDelete(kept, [at('src')]), [at('src')])],
  ['its folder is copied by itself', add(onlyAccessRules(kept), [at('src')])],
])('what was unticked or removed stays out when %s', (_, selection) => {
  expect(statesIn(selection, 'src/a.ts', 'src/lib/b.ts', 'src/c.ts')).toEqual([
    'removed',
    'unticked',
    'ticked',
  ]);
  const leftOut = leftOutBelow(selection, [at('src')]);
  expect(leftOut).toEqual([at('src/a.ts'), at('src/lib')]);
  const back = selections.bringBack(selection, leftOut);
  expect(statesIn(back, 'src/a.ts', 'src/lib/b.ts')).toEqual(['ticked', 'ticked']);
  expect(pickedUris(back)).toEqual(pickedUris(selection));
});

test('a file that is moved out of an unticked folder stays out', () => {
  expect(statesIn(rename(kept, at('src/lib/b.ts'), at('src/b.ts')), 'src/b.ts')).toEqual(['unticked']);
});

test.each([
  ['Map Only', (selection) => selections.setMapOnly(selection, [at('src')], true)],
  ['a pin', (selection) => setPinned(selection, [at('src')], true)],
  ['a cap', (selection) => selections.setCap(selection, [at('src')], 9)],
])('%s on a parent row lasts as long as its files', (_, choose) => {
  const [a, b] = [at('src/a.ts'), at('src/b.ts')];
  const one = remove(choose(add({}, [a, b])), [b]);
  expect(Object.keys(one)).toEqual([a, at('src')]);
  expect(rename(one, a, b)[at('src')]).toEqual(one[at('src')]);
  expect(remove(one, [a])).toEqual({});
  expect(selections.afterDelete(one, [a])).toEqual({});
  expect(Object.keys(rename(one, a, at('a.ts')))).toEqual([at('a.ts')]);
});

test('removing a pick leaves nothing of it', () => {
  expect(remove(setPinned(folder, [at('src/a.ts')], true), [at('src')])).toEqual({});
});

test('a rename carries the choices below it, and no namesake', () => {
  const selection = setPinned(add(folder, [at('src2')]), [at('src/a.ts')], true);
  const renamed = rename(selection, at('src'), at('lib'));
  expect(pickedUris(renamed).sort()).toEqual([at('lib'), at('src2')]);
  expect(choiceFor(renamed, at('lib/a.ts'), 'pinned')).toBe(true);
});

test.each(['(shop)', '[id]', "a b#c%d?'e'&*!", 'é\n', 'a\\b', '~+,;=@$:'])(
  '%j gets the URI that the editor gives it',
  (name) => {
    const uri = childUri('file:///w', name);
    expect(uri).toBe(URI.from({ scheme: 'file', path: `/w/${name}` }).toString());
    expect(relativePath(uri, 'file:///w')).toBe(name);
  },
);

test.each([
  ['file:///a/b', 'file:///a'],
  ['file:///a', 'file:///'],
  ['file:///', undefined],
  ['file:///c%3A/a', 'file:///c%3A/'],
  ['file:///c%3A/', undefined],
  ['vscode-remote://ssh/d%3A/a', 'vscode-remote://ssh/d%3A/'],
  ['vscode-vfs://github/a', 'vscode-vfs://github/'],
  ['vscode-vfs://github', undefined],
  ['vscode-vfs://github/', undefined],
  ['memfs:/a', 'memfs:/'],
  ['untitled:Untitled-1', undefined],
])('the parent of %s is %s', (uri, parent) => {
  expect(parentUri(uri)).toBe(parent);
  if (parent) expect(isWithin(uri, parent)).toBe(true);
});

test('a change to a large selection is the same with a copy that was made ahead, and leaves the old one alone', async () => {
  const uris = Array.from({ length: 4_500 }, (_, at) => `file:///root/${at}`);
  const edit = (selection) => setPinned(setTicked(selection, ['file:///root'], false), [uris[7]], true);
  const [selection, twin] = [0, 1].map(() => setTicked(add({}, uris), ['file:///root/other'], false));
  const before = JSON.stringify(selection);
  const pause = vi.fn(async () => {});
  await prepareForChanges(selection, pause, () => true);
  expect(pause).toHaveBeenCalledTimes(3);
  for (let turn = 0; turn < 2; turn++) {
    const changed = edit(selection);
    expect(JSON.stringify(changed)).toBe(JSON.stringify(edit(twin)));
    expect(ruledUris(changed)).toEqual(Object.keys(changed));
  }
  expect(JSON.stringify(selection)).toBe(before);
});
