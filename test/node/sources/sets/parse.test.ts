import Ajv from 'ajv';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import schema from '../../../../media/sets.schema.json';
import { DISK, uriOfPath } from '../../../../src/node/platform/disk';
import { loadSet } from '../../../../src/node/sources/sets/openSets';
import { parseSets, requireValid, SetsFileError } from '../../../../src/node/sources/sets/readSets';
import { folderWith } from '../../../support/folders';

const FILE = '.vscode/context-fit.json';
const VERSION_1 = readFileSync(new URL('fixtures/version1.jsonc', import.meta.url), 'utf8');
const bySchema = new Ajv({ strict: false }).compile(schema);

function mistakeIn(text: string) {
  try {
    const file = parseSets('file:///project', text);
    for (const name of file.sets.keys()) requireValid(file, name);
    return undefined;
  } catch (error) {
    if (!(error instanceof SetsFileError)) throw error;
    return error.message.replace(`${FILE}:`, '');
  }
}

test('a file of version 1 opens as it always did', async () => {
  const folder = uriOfPath(folderWith({ [FILE]: VERSION_1 }));
  const { selection, ...about } = await loadSet(folder, 'auth', DISK);
  expect(about).toEqual({ task: 'Why does login fail?', prompts: ['review', 'concise'], mapOnly: true });
  const pick = { picked: true, state: 'ticked' };
  expect(Object.fromEntries(Object.entries(selection).filter(([, { origin }]) => !origin))).toEqual({
    [`${folder}/src`]: pick,
    [`${folder}/main.ts`]: {
      ...pick,
      pinned: true,
      lines: [
        [10, 40],
        [55, 55],
      ],
    },
    [`${folder}/a%20%231.txt`]: { ...pick, state: 'unticked' },
    [`${folder}/src/old`]: { state: 'removed' },
    [`${folder}/src/big`]: { cap: 500, state: 'unticked', pinned: false },
  });
  expect(Object.values(selection).filter(({ origin }) => origin)).toEqual([
    { ...pick, cap: 2000, mapOnly: true, origin: { kind: 'set', folder, name: 'docs' } },
    { ...pick, origin: { kind: 'diff', folder, scope: { of: 'working' } } },
    { ...pick, origin: { kind: 'diff', folder, scope: { of: 'staged' } } },
    { ...pick, origin: { kind: 'diff', folder, scope: { of: 'since', ref: 'origin/main' } } },
    { ...pick, origin: { kind: 'log', folder, commits: 20 } },
    { ...pick, origin: { kind: 'log', folder, commits: 5, since: 'main' } },
    { ...pick, origin: { kind: 'problems' } },
  ]);
});

test.each([
  ['{\r\n  "version": 1\r\n  "sets": {}\r\n}', '3:3: Syntax error: comma expected.'],
  ['{ "version": 2, "sets": [] }', '1:14: Version 2 is from a newer Context Fit. Update to use these sets.'],
  ['{ "sets": {} }', '1:1: "version" is missing.'],
  ['[]', '1:1: The content must be an object.'],
  ['{ "version": 1, "sets": {\n"a": { "include": [] },\n"a": {} } }', '3:1: "a" is there twice.'],
  ['{ "version": 1, "sets": {\n"a": { "inculde": [] } } }', '2:6: "include" is missing.'],
  [
    '{ "version": 1, "sets": { "a": { "include": [\n{ "path": "a", "cap": 0 }] } } }',
    '2:23: "cap" must be a whole number above 0.',
  ],
  ['['.repeat(100_000), '1:1: It is nested too deeply.'],
])('mistake %# is pointed at', (text, expected) => {
  expect(mistakeIn(text)).toBe(expected);
});

test.each([
  [{ include: 'a' }, '"include" must be a list.'],
  [{ include: [], task: 1 }, '"task" must be a string.'],
  [{ include: [], prompts: [1] }, 'This entry must be a string.'],
  [{ include: [], adjust: [{ cap: 1 }] }, '"path" is missing.'],
  [
    { include: [5] },
    'This entry must be a path, or an object with exactly one of path, set, filesAfter, problems, diff, log.',
  ],
  [
    { include: [{ path: 'a', log: 1 }] },
    'An entry is a path, or an object with exactly one of path, set, filesAfter, problems, diff, log.',
  ],
  [{ include: [{ path: 'a', pinned: 1 }] }, '"pinned" must be true or false.'],
  [{ include: [{ path: 'a', lines: '0' }] }, '"lines" must be ranges such as "10-40, 55".'],
  [{ include: [{ diff: 'all' }] }, '"diff" must be "working", "staged" or "branch".'],
  [{ include: [{ diff: 'branch' }] }, '"since" is missing.'],
  [{ include: [{ log: 1.5 }] }, '"log" must be a whole number above 0.'],
  [{ include: [{ log: 1, since: '-a' }] }, '"since" must be a git ref that does not start with "-".'],
  [{ include: [{ problems: false }] }, '"problems" must be true.'],
  [
    { include: [{ set: ' a' }] },
    "A set's name is one line of 1 to 80 characters, with no space at either end.",
  ],
])('the set %j is told what to mend', (set, expected) => {
  expect(mistakeIn(JSON.stringify({ version: 1, sets: { set } }))?.replace(/^1:\d+: /, '')).toBe(expected);
});

test.each([
  '..',
  '../a',
  'a/../../b',
  '/etc/hosts',
  '//host/a',
  'C:/a',
  'c:a',
  'a\\b',
  'file:///a',
  '',
  'a\0',
])('the path %j is refused by the parser and by the schema', (path) => {
  const sets = [
    { include: [path] },
    { include: [{ path }] },
    { include: [], exclude: [path] },
    { include: [], adjust: [{ path }] },
  ];
  for (const set of sets) {
    const content = { version: 1, sets: { set } };
    expect(mistakeIn(JSON.stringify(content))).toContain(`The path ${JSON.stringify(path)}`);
    expect(bySchema(content)).toBe(false);
  }
});

test('the schema and the parser agree on every change to one place of a full file', () => {
  const values = [
    undefined,
    null,
    true,
    false,
    0,
    1,
    1.5,
    2 ** 53,
    '',
    'a',
    ' a',
    '-a',
    '1-2,3',
    '0-1',
    'branch',
    'staged',
    'x'.repeat(81),
    [],
    ['a'],
    [1],
    {},
    { path: 'a' },
    { path: 'a', set: 'b' },
    { include: [] },
  ];
  const content = parse(VERSION_1);
  const verdicts = new Set();
  const visit = (holder) => {
    const keys = Array.isArray(holder) ? [] : ['path', 'since', 'lines', 'cap', ' ', 'new'];
    for (const key of [...Object.keys(holder), ...keys]) {
      const [had, old] = [key in holder, holder[key]];
      for (const value of values) {
        holder[key] = value;
        const text = JSON.stringify(content);
        const isValid = bySchema(JSON.parse(text));
        expect(mistakeIn(text) === undefined, text).toBe(isValid);
        verdicts.add(isValid);
      }
      if (had) holder[key] = old;
      else delete holder[key];
      if (typeof old === 'object') visit(old);
    }
  };
  visit(content);
  expect(verdicts).toEqual(new Set([true, false]));
});

test('the schema and the parser agree on paths and names', () => {
  const odd = fc.string({
    unit: fc.constantFrom('a', '.', '..', '/', ':', '\\', ' ', '\n', '\0', '\x85', '😀'),
    maxLength: 6,
  });
  fc.assert(
    fc.property(odd, (text) => {
      for (const sets of [{ a: { include: [text] } }, { [text]: { include: [] } }]) {
        expect(mistakeIn(JSON.stringify({ version: 1, sets })) === undefined).toBe(
          bySchema({ version: 1, sets }),
        );
      }
    }),
    { seed: 6, numRuns: 2000 },
  );
});

test('the example in the docs is valid', () => {
  const docs = readFileSync(new URL('../../../../docs/sets.md', import.meta.url), 'utf8');
  expect([...parseSets('file:///project', /```jsonc\n([^]*?)```/.exec(docs)![1]).sets.keys()]).toEqual([
    'docs',
    'auth',
  ]);
});

test('a missing set, a missing file and a file in another encoding are told apart', async () => {
  const load = (files) => loadSet(uriOfPath(folderWith(files)), 'nope', DISK);
  await expect(load({ [FILE]: `\uFEFF${VERSION_1}` })).rejects.toThrow(
    `There is no set "nope" in ${FILE}. It has "docs", "auth".`,
  );
  await expect(load({})).rejects.toThrow(/^There is no set "nope" in \S+$/);
  await expect(load({ [FILE]: Buffer.from('// caf\xe9', 'latin1') })).rejects.toThrow('is not UTF-8');
  await expect(load({ [`${FILE}/a`]: '' })).rejects.toThrow('is not a file');
});
