import fc from 'fast-check';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { originUri } from '../../../../src/engine/selection/origin';
import { pickedUris } from '../../../../src/engine/selection/picks';
import * as edit from '../../../../src/engine/selection/selection';
import { DISK, uriOfPath } from '../../../../src/node/platform/disk';
import { choicesFor } from '../../../../src/node/sources/files/resolvedSelection';
import { addDiff } from '../../../../src/node/sources/git/gitDiff';
import { textPick } from '../../../../src/node/sources/pastedText';
import { addSet, renamePickedSet } from '../../../../src/node/sources/savedSet';
import { savedSetOf, selectionOf } from '../../../../src/node/sources/sets/convert';
import { withSet } from '../../../../src/node/sources/sets/edit';
import { loadSet, withSetMembers } from '../../../../src/node/sources/sets/openSets';
import { parseSets } from '../../../../src/node/sources/sets/readSets';
import { uriOfSetPath } from '../../../../src/node/sources/sets/schema';
import { type Files, folderWith, repositoryWith, writeFiles } from '../../../support/folders';
import { textOfTokens } from '../../../support/packs';
import { localPacker, requestFor } from '../../../support/product';

const FILES = { 'src/a.ts': 'a', 'src/b.ts': 'b', 'src/gen/c.ts': 'c', 'docs/d.md': 'd' };
const setsFile = (sets: object) => ({ '.vscode/context-fit.json': JSON.stringify({ version: 1, sets }) });
const row = (name: string) => [originUri(`set ${name}`)];

function project(sets: object, files: Files = FILES, path = folderWith()) {
  writeFiles(path, { ...files, ...setsFile(sets) });
  const folder = uriOfPath(path);
  const pack = (selection: edit.Selection, settings = {}) =>
    localPacker().pack({ ...requestFor(path, { settings }), selection });
  return {
    path,
    folder,
    pack,
    at: (...paths: string[]) => paths.map((name) => uriOfSetPath(folder, name)),
    picking: (...names: string[]) =>
      names.reduce((all, name) => addSet(all, folder, name), edit.EMPTY_SELECTION),
    /** By path, such as "outer>inner pinned". */
    async fates(selection: edit.Selection) {
      const { report, unticked, problem } = await pack(selection);
      if (problem?.kind === 'bad-source') throw new Error(problem.message);
      const fate = ({ sets, pinned, mapOnly }) =>
        [
          sets?.map((uri) => uri.split('%20').at(-1)).join('>') ?? 'direct',
          pinned && 'pinned',
          mapOnly && 'map',
        ]
          .filter(Boolean)
          .join(' ');
      return Object.fromEntries([
        ...report.files.map((file) => [file.path, fate(file)]),
        ...unticked.map((file) => [file.path, 'unticked']),
        ...report.skipped.map((file) => [file.path, file.reason]),
      ]);
    },
  };
}

test('without a picked set, the selection comes back as it is and nothing is read', async () => {
  const request = requestFor(folderWith());
  expect(await withSetMembers(request, {} as never)).toBe(request.selection);
});

test('a set brings its members with their choices, and those of the sets in it', async () => {
  const { fates, picking } = project({
    inner: { include: [{ path: 'docs', mapOnly: true }, 'gone.ts'] },
    outer: {
      include: ['src', { set: 'inner' }],
      exclude: ['src/gen'],
      adjust: [{ path: 'src/a.ts', pinned: true }],
    },
  });
  expect(await fates(picking('outer'))).toEqual({
    'src/a.ts': 'outer pinned',
    'src/b.ts': 'outer',
    'docs/d.md': 'outer>inner map',
    'gone.ts': 'missing',
  });
});

test("the user's choices about a member come before those about the row, and both before the set's", async () => {
  const { fates, picking, at } = project({
    s: { include: [{ path: 'src', pinned: true }], exclude: ['src/gen'] },
  });
  const picked = picking('s');
  const both = async (selection) => Object.values(await fates(selection));
  expect(await both(edit.setMapOnly(picked, at('src/a.ts'), true))).toEqual(['s map', 's pinned']);
  const mapOnly = edit.setMapOnly(picked, row('s'), true);
  expect(await both(edit.setPinned(mapOnly, at('src/b.ts'), true))).toEqual(['s map', 's pinned']);
  expect(await both(edit.setPinned(picked, row('s'), false))).toEqual(['s', 's']);
  expect(await both(edit.setTicked(picked, row('s'), false))).toEqual(['unticked', 'unticked']);
  expect(await both(edit.setTicked(picked, at('src/b.ts'), false))).toEqual(['s pinned', 'unticked']);
  expect(await both(edit.setTicked(picked, at('src'), true))).toEqual(['s pinned', 's pinned']);
  expect(await fates({ ...picked, [at('src/a.ts')[0]]: { state: 'removed' } })).toEqual({
    'src/b.ts': 's pinned',
  });
});

test('what is also picked directly is direct, and nothing that the set says reaches it', async () => {
  const { fates, picking, at, pack } = project(
    {
      s: {
        include: [
          { path: 'src', mapOnly: true, cap: 10 },
          { path: 'docs/d.md', lines: '1' },
        ],
        exclude: ['src/gen'],
      },
    },
    { ...FILES, 'src/gen/c.ts': textOfTokens(500), 'docs/d.md': 'one\ntwo\n' },
  );
  const selection = edit.add(picking('s'), at('src/gen/c.ts', 'docs'));
  expect(await fates(selection)).toEqual({
    'src/a.ts': 's map',
    'src/b.ts': 's map',
    'src/gen/c.ts': 'direct',
    'docs/d.md': 'direct',
  });
  const { report } = await pack(edit.setTicked(selection, row('s'), false));
  expect(report.files.map(({ status }) => status)).toEqual(['whole', 'whole']);
});

test('overlapping sets give their union, each file with the set that names it most closely', async () => {
  const { fates, picking } = project({
    wide: { include: ['src'], exclude: ['src/gen'] },
    narrow: { include: ['src/a.ts'] },
    all: { include: ['.'], exclude: ['.vscode', 'src/b.ts'] },
  });
  expect(await fates(picking('all', 'wide', 'narrow'))).toEqual({
    'src/a.ts': 'narrow',
    'src/b.ts': 'wide',
    'src/gen/c.ts': 'all',
    'docs/d.md': 'all',
  });
});

test("caps hold on the row, on an inner set and on a member, where the user's own replaces the set's", async () => {
  const { pack, picking, at } = project(
    {
      inner: { include: ['docs'] },
      s: {
        include: [
          { path: 'a.txt', cap: 300 },
          { set: 'inner', cap: 600 },
        ],
      },
    },
    { 'a.txt': textOfTokens(3000), 'docs/d.txt': textOfTokens(3000) },
  );
  const kept = async (selection) =>
    Object.fromEntries(
      (await pack(selection)).report.files.map((file) => [file.path, Math.ceil(file.keptTokens / 300) * 300]),
    );
  expect(await kept(picking('s'))).toEqual({ 'a.txt': 300, 'docs/d.txt': 600 });
  expect(await kept(edit.setCap(picking('s'), at('a.txt'), 900))).toEqual({
    'a.txt': 900,
    'docs/d.txt': 600,
  });
  expect(await kept(edit.setCap(picking('inner'), row('inner'), 1200))).toEqual({ 'docs/d.txt': 1200 });
});

test('a set of 500 files does not crowd out five that are picked beside it', async () => {
  const many = (count, name, tokens) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), textOfTokens(tokens)]));
  const { pack, picking, at } = project(
    { docs: { include: ['docs'] } },
    { ...many(500, (n) => `docs/${n}.txt`, 400), ...many(5, (n) => `src/${n}.txt`, 1500) },
  );
  const keptOfSource = async (selection) =>
    (await pack(selection, { budget: 20_000 })).report.files
      .filter(({ path }) => path.startsWith('src'))
      .reduce((all, file) => all + file.keptTokens, 0);
  const asSet = await keptOfSource(edit.add(picking('docs'), at('src')));
  expect(asSet).toBeGreaterThan(0.8 * 5 * 1500);
  expect(asSet).toBeGreaterThan(2 * (await keptOfSource(edit.add({}, at('src', 'docs')))));
});

test('a cycle names its path, a missing set its user, and sets cannot multiply without end', async () => {
  const doubling = Array.from({ length: 40 }, (_, n) => [
    `n${n}`,
    { include: n < 38 ? [{ set: `n${n + 1}` }, { set: `n${n + 2}` }] : [] },
  ]);
  const holding = (set) => ({ include: [{ set }] });
  const { fates, picking, folder } = project({
    top: holding('a'),
    a: holding('b'),
    b: holding('a'),
    c: holding('gone'),
    ...Object.fromEntries(doubling),
  });
  await expect(fates(picking('top'))).rejects.toThrow('A set cannot contain itself: a → b → a.');
  await expect(loadSet(folder, 'b', DISK)).rejects.toThrow('b → a → b');
  await expect(fates(picking('c'))).rejects.toThrow('The set "c" contains "gone", but');
  await expect(fates(picking('gone'))).rejects.toThrow('There is no set "gone"');
  await expect(fates(picking('n0'))).rejects.toThrow('over 200 sets');
  await expect(fates(addSet({}, 'file:///closed', 'a'))).rejects.toThrow('no longer in the workspace');
});

test.each([
  ['out/secret.txt', 'leaves the workspace folder'],
  ['out', 'leaves the workspace folder'],
  ['out/not-yet.txt', 'leaves the workspace folder'],
  ['out.txt', 'leaves the workspace folder'],
  ['broken', 'target is unknown'],
  ['.git/config', 'version control'],
  ['.GIT./config', 'version control'],
  ['history/config', 'version control'],
  ['certs/server.PEM', 'a key file'],
  ['certs/id_rsa', 'a key file'],
  ['notes.txt', 'a key file'],
])('a set may not name %s', async (named, why) => {
  const { path, folder, fates, picking } = project(
    { s: { include: [named] } },
    { 'certs/id_rsa': 'x' },
    repositoryWith(),
  );
  const outside = folderWith({ 'secret.txt': 'x' });
  const links = {
    out: outside,
    'out.txt': join(outside, 'secret.txt'),
    broken: 'nothing',
    history: '.git',
    'notes.txt': 'certs/id_rsa',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(path, name));
  await expect(fates(picking('s'))).rejects.toThrow(why);
  await expect(loadSet(folder, 's', DISK)).rejects.toThrow(why);
});

test("a set's folders skip keys and outward links, and a link that stays inside can be named", async () => {
  const { path, fates, picking } = project(
    { s: { include: ['src', 'alias.md', '%2e%2e/x'] } },
    { 'src/a.key': 'x', 'docs/d.md': 'd' },
  );
  symlinkSync(folderWith({ 'secret.txt': 'x' }), join(path, 'src/out'));
  symlinkSync('docs/d.md', join(path, 'alias.md'));
  expect(await fates(picking('s'))).toEqual({
    'alias.md': 's',
    'src/a.key': 'key-file',
    'src/out': 'link-outside',
    '%2e%2e/x': 'missing',
  });
});

test('sets of one name in two folders are two picks, and a renamed one keeps its choices', () => {
  const both = edit.setCap(addSet(addSet({}, 'file:///a', 's'), 'file:///b', 's'), row('s'), 9);
  expect(Object.keys(addSet(both, 'file:///b', 's'))).toEqual([...row('s'), ...row('s in b')]);
  expect(renamePickedSet(both, { folder: 'file:///a', name: 's' }, 't')).toMatchObject({
    [row('t')[0]]: { cap: 9, origin: { name: 't' } },
  });
});

test('what a shared file cannot hold is left out and named', () => {
  const folder = 'file:///p';
  let selection = edit.add({}, [`${folder}/a.ts`, `${folder}/id_rsa`, `${folder}/a%5Cb`, 'file:///far.ts']);
  selection = edit.addOrigin(selection, textPick('clipboard', 'pasted'));
  selection = edit.setAllowedSecrets(addDiff(selection, folder, { of: 'staged' }), `${folder}/a.ts`, ['id']);
  selection = edit.setTicked(selection, [`${originUri('staged diff')}/b.ts`], false);
  const { set, notSaved } = savedSetOf(selection, folder, new Map([[`${folder}/id_rsa`, 'a key file']]));
  expect(set).toEqual({ include: [{ diff: 'staged' }, 'a.ts'] });
  expect(Object.fromEntries(notSaved)).toEqual({
    'pasted text': ['clipboard'],
    'allowed secrets': ['a.ts'],
    'a key file': ['id_rsa'],
    'names that are not portable': ['a\\b'],
    'outside this workspace folder': ['far.ts'],
    'choices within a diff': ['b.ts'],
  });
});

test('any selection says the same of every file after it is saved and loaded, or added as a set', async () => {
  const inner = { include: [{ path: 'a', pinned: true }], adjust: [{ path: 'a/y', ticked: false }] };
  const { path, folder, at, picking } = project({}, {});
  const files = at('a/x', 'a/y', 'a/b/z', 'a/b/w', 'c:d');
  const place = fc.constantFrom(...files, ...at('.', 'a', 'a/b'), ...row('inner'));
  const step = fc.tuple(fc.nat(7), place, fc.boolean()).map(([kind, uri, on]) => (selection) => {
    const isRow = uri === row('inner')[0];
    if (kind <= 1 || (isRow && !selection[uri]))
      return isRow ? addSet(selection, folder, 'inner') : edit.add(selection, [uri]);
    if (kind === 2) return edit.remove(selection, [uri]);
    if (kind === 3) return edit.setCap(selection, [uri], on ? 100 : undefined);
    if (kind === 4)
      return files.includes(uri) ? edit.addLines(selection, uri, [on ? [1, 1] : [5, 9]]) : selection;
    return [edit.setTicked, edit.setPinned, edit.setMapOnly][kind - 5](selection, [uri], on);
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 12, size: 'max' }), async (steps) => {
      const selection = steps.reduce((now, next) => next(now), edit.EMPTY_SELECTION);
      const before = parseSets(folder, JSON.stringify({ version: 1, sets: { inner } }));
      const text = withSet(before, 's', savedSetOf(selection, folder).set);
      const unsaved = { [at('.vscode/context-fit.json')[0]]: text };
      const said = async (given) => {
        const all = await withSetMembers(
          { ...requestFor(path, { workspace: { unsaved } }), selection: given },
          DISK,
        );
        return files.map((uri) => {
          const state = edit.choiceFor(all, uri, 'state') ?? 'ticked';
          if (state === 'removed' || !edit.isCovered(uri, new Set(pickedUris(all)))) return undefined;
          const { pinned = false, mapOnly, lines, caps } = choicesFor(all, uri);
          return { state, pinned, mapOnly: !pinned && !!mapOnly, lines, caps: caps?.length };
        });
      };
      const expected = await said(selection);
      expect(await said(selectionOf(parseSets(folder, text).sets.get('s')!, folder))).toEqual(expected);
      expect(await said(picking('s'))).toEqual(expected);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('a mistake in one set stops only the sets that need it', async () => {
  const sets = {
    good: { include: ['docs'] },
    bad: { include: ['../x'] },
    user: { include: [{ set: 'bad' }] },
    odd: null,
  };
  const { fates, picking, folder } = project(sets);
  expect(await fates(picking('good'))).toEqual({ 'docs/d.md': 'good' });
  for (const name of ['bad', 'user']) {
    await expect(fates(picking(name))).rejects.toThrow(/context-fit\.json:1:\d+: The path "\.\.\/x"/);
    await expect(loadSet(folder, name, DISK)).rejects.toThrow('The path "../x"');
  }
  const file = parseSets(folder, JSON.stringify({ version: 1, sets }));
  const added = { include: ['src'] };
  expect(JSON.parse(withSet(file, 'added', added)).sets).toEqual({ ...sets, added });
  expect(() => withSet(file, 'odd', added)).toThrow('"odd" must be an object');
});

test('a pattern is refused as one, unless a file has that name', async () => {
  const { fates, picking } = project(
    {
      star: { include: ['src/**/*.ts'] },
      braces: { include: ['src'], exclude: ['src/{a,b}.ts'] },
      real: { include: ['{x,y}.md', '[id].md'] },
    },
    { ...FILES, '{x,y}.md': 'x' },
  );
  await expect(fates(picking('star'))).rejects.toThrow('names "src/**/*.ts", but sets hold no patterns');
  await expect(fates(picking('braces'))).rejects.toThrow('sets hold no patterns');
  expect(await fates(picking('real'))).toEqual({ '{x,y}.md': 'real', '[id].md': 'missing' });
});

test("a submodule's diff is named as not saved, and never becomes its parent's", () => {
  const folder = 'file:///project';
  const selection = addDiff(edit.add({}, [`${folder}/a.ts`]), `${folder}/lib`, { of: 'working' }, 'lib');
  const { set, notSaved } = savedSetOf(selection, folder);
  expect(set).toEqual({ include: ['a.ts'] });
  expect([...notSaved]).toEqual([[expect.stringContaining('submodule'), ['uncommitted diff in lib']]]);
});
