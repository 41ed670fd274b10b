import { expect, test } from 'vitest';
import { URI } from 'vscode-uri';
import { childUri, isWithin, parentUri, relativePath } from '../../../src/engine/model/uris';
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

test('a removed file stays out when its folder is ticked, and returns when it is added', () => {
  const without = remove(folder, [at('src/a.ts')]);
  expect(choiceFor(setTicked(without, [at('src')], true), at('src/a.ts'), 'state')).toBe('removed');
  expect(choiceFor(add(without, [at('src')]), at('src/a.ts'), 'state')).toBe('ticked');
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
  ['vscode-vfs://github/a', 'vscode-vfs://github/'],
  ['vscode-vfs://github', undefined],
  ['vscode-vfs://github/', undefined],
  ['memfs:/a', 'memfs:/'],
  ['untitled:Untitled-1', undefined],
])('the parent of %s is %s', (uri, parent) => {
  expect(parentUri(uri)).toBe(parent);
  if (parent) expect(isWithin(uri, parent)).toBe(true);
});
