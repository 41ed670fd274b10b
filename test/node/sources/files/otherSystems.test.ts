// Windows and macOS, on a file system that is simulated in memory.
import { describe, expect, test } from 'vitest';
import { childUri, foldedName } from '../../../../src/engine/model/uris';
import { add, addLines, remove, type Selection, setTicked } from '../../../../src/engine/selection/selection';
import { LocalPacker } from '../../../../src/node/packer/localPacker';
import type { FileSystem } from '../../../../src/node/platform/fileSystem';
import { addSet } from '../../../../src/node/sources/savedSet';
import { blocksOf, settingsWith } from '../../../support/packs';
import { DIST } from '../../../support/product';

/** `key` makes equal the paths that the file system takes for the same. */
function simulated(root: string, files: Record<string, string>, key = foldedName) {
  const at = (path: string) => path.split('/').reduce(childUri, root);
  const pathOf = (uri: string) => decodeURIComponent(uri).replace(/\/$/, '');
  const all = Object.entries(files).map(([path, text]) => ({ names: pathOf(at(path)).split('/'), text }));
  function find(uri: string) {
    const depth = pathOf(uri).split('/').length;
    const below = all.filter(({ names }) => key(names.slice(0, depth).join('/')) === key(pathOf(uri)));
    if (below.length === 0) throw Object.assign(new Error(uri), { code: 'ENOENT' });
    return { depth, below, text: below[0].names.length === depth ? below[0].text : undefined };
  }
  const later = <T>(work: () => T) => Promise.resolve().then(work);
  const fileSystem: FileSystem = {
    stat: (uri) =>
      later(() => {
        const { text } = find(uri);
        return { kind: text === undefined ? 'folder' : 'file', size: text?.length ?? 0, stamp: '' };
      }),
    list: (uri) =>
      later(() => {
        const { depth, below } = find(uri);
        const kinds = new Map(below.map(({ names }) => [names[depth], names.length > depth + 1]));
        return [...kinds].map(([name, isFolder]) => ({ name, kind: isFolder ? 'folder' : 'file' }));
      }),
    read: (uri) => later(() => Buffer.from(find(uri).text)),
  };
  async function pack(selection: Selection, unsaved = {}) {
    const workspace = { roots: [{ uri: root, name: 'root' }], trusted: false, unsaved };
    const packer = new LocalPacker({ fileSystem, assets: DIST });
    const { text, problem } = await packer.pack({ selection, workspace, settings: settingsWith({}) });
    return problem?.message ?? [...blocksOf(text)].map(([path, body]) => `${path}=${body.trim()}`).sort();
  }
  return { at, pack, whole: add({}, [root]) };
}

test('a drive root is a folder like any other', async () => {
  const { at, pack, whole } = simulated('file:///d%3A/', { 'a.ts': 'a', 'b.ts': 'b', 'src/c.ts': 'c' });
  const selection = remove(whole, [at('a.ts'), at('src')]);
  expect(await pack(selection, { [at('b.ts')]: 'typed' })).toEqual(['b.ts=typed']);
});

describe('where case and Unicode form are ignored', () => {
  const [composed, decomposed] = ['caf\u00e9.ts', 'cafe\u0301.ts'];
  const sets = { version: 1, sets: { s: { include: ['.'], exclude: ['private', composed, '.vscode'] } } };
  const files = { 'README.md': 'r', [decomposed]: 'c', 'Private/plan.md': 'p' };
  const root = 'file:///c%3A/Shop';
  const { at, pack, whole } = simulated(root, files);
  const everything = [`${decomposed}=c`, 'Private/plan.md=p', 'README.md=r'].sort();

  test('a file is packed once, however it is spelled', async () => {
    const picks = [at('readme.md'), at(composed), 'file:///c%3A/SHOP/private/PLAN.md'];
    expect(await pack(add(whole, picks))).toEqual(everything);
    expect(await pack(addLines(add(whole, [at('README.md')]), at('readme.md'), [[9, 9]]))).toEqual(
      everything,
    );
  });

  test('what is removed or unticked in another spelling stays out', async () => {
    const selection = setTicked(remove(whole, [at('private')]), [at(composed)], false);
    expect(await pack(selection, { [at('readme.md')]: 'typed' })).toEqual(['README.md=typed']);
  });

  test('and so does what a set excludes', async () => {
    const withSets = simulated(root, { ...files, '.vscode/context-fit.json': JSON.stringify(sets) });
    expect(await withSets.pack(addSet({}, root, 's'))).toEqual(['README.md=r']);
  });

  test('a pattern matches either form', async () => {
    const ignoring = simulated(root, { ...files, '.contextfitignore': `${composed}\nPrivate\n.c*` });
    expect(await ignoring.pack(whole)).toEqual(['README.md=r']);
  });
});

test('where case counts, names that differ in it are different files', async () => {
  const files = { 'A.md': '1', 'a.md': '2', 'Private/b.md': '3' };
  const { at, pack, whole } = simulated('file:///shop', files, (path) => path);
  expect(await pack(remove(whole, [at('a.md'), at('private')]))).toEqual(['A.md=1', 'Private/b.md=3']);
  expect(await pack(add({}, [at('a.md'), at('A.md')]))).toHaveLength(2);
});

describe('depth', () => {
  const pathOf = (depth: number) => `${'d/'.repeat(depth - 1)}a.ts`;

  test('100 levels are packed', async () => {
    const { pack, whole } = simulated('file:///w', { [pathOf(100)]: 'a' });
    expect(await pack(whole)).toEqual([`${pathOf(100)}=a`]);
  });

  test.each([1_000, 10_000])('%i are refused, unless they are excluded', async (depth) => {
    const { at, pack, whole } = simulated('file:///w', { [pathOf(depth)]: 'a' });
    const refusal = 'The path d/d/d/… is more than 100 levels deep.';
    expect(await pack(whole)).toContain(refusal);
    expect(await pack(add({}, [at(pathOf(depth))]))).toContain(refusal);
    const excluding = simulated('file:///w', { [pathOf(depth)]: 'a', '.contextfitignore': 'd/' });
    expect(await excluding.pack(whole)).toEqual(['.contextfitignore=d/']);
  });
});
