import { expect, test } from 'vitest';
import { DISK, uriOfPath } from '../../../../src/node/platform/disk';
import { withPathRenamed } from '../../../../src/node/sources/sets/edit';
import { parseSets } from '../../../../src/node/sources/sets/readSets';
import { setWarnings, withLineHashes } from '../../../../src/node/sources/sets/setWarnings';
import { folderWith, writeFiles } from '../../../support/folders';

const fileOf = (set: string) => `{ "version": 1, "sets": { "s": ${set} } } // Ours`;
const renamed = (set: string, from: string, to: string) =>
  withPathRenamed(parseSets('file:///w', fileOf(set)), `file:///${from}`, `file:///${to}`);

test('a rename is followed in every list, and spares namesakes and comments', () => {
  const set = (name: string) =>
    `{ "include": ["${name}", /* why */ "src2", { "path": "${name}/a.ts", "lines": "1" }], "exclude": ["${name}/b"], "adjust": [{ "path": "${name}/c", "ticked": false }] }`;
  expect(renamed(set('src'), 'w/src', 'w/lib')).toBe(fileOf(set('lib')));
  expect(renamed(set('src'), 'w/src', 'outside')).toBe(fileOf(set('src')));
});

test('a file that leaves an excluded folder stays out', () => {
  expect(renamed('{ "include": ["."], "exclude": ["private"] }', 'w/private/a.md', 'w/a.md')).toBe(
    fileOf('{ "include": ["."], "exclude": ["private", "a.md"] }'),
  );
});

test('a set warns once its lines have moved, but not for other changes', async () => {
  const root = folderWith({ 'a.ts': 'one\ntwo\nthree\n' });
  const folder = uriOfPath(root);
  const place = { folder, fileSystem: DISK, unsaved: {} };
  const inner = await withLineHashes({ include: [{ path: 'a.ts', lines: '2' }] }, place);
  const sets = { inner, outer: { include: [{ set: 'inner' }] } };
  writeFiles(root, { '.vscode/context-fit.json': JSON.stringify({ version: 1, sets }) });
  const warningsFor = (text: string) => {
    writeFiles(root, { 'a.ts': text });
    return setWarnings(folder, 'outer', DISK);
  };
  expect(await warningsFor('ONE\r\n  two\r\n')).toEqual([]);
  expect(await warningsFor('zero\none\ntwo\n')).toEqual([
    'The set "inner" names lines that have moved or changed since it was saved: a.ts:2.',
  ]);
});
