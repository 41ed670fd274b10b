import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutSet, withSet, withSetRenamed } from '../../../../src/node/sources/sets/edit';
import { parseSets } from '../../../../src/node/sources/sets/readSets';

const file = (text: string) => parseSets('file:///project', text);

const BY_HAND = `// Ours
{
\t"version": 1,
\t"team": ["x"], // unknown
\t"sets": {
\t\t// The manual
\t\t"docs": { "include": ["docs/"] }, // keep short
\t\t"auth": {
\t\t\t"note": "unknown",
\t\t\t"include": [
\t\t\t\t"./src/", // the core
\t\t\t\t{ "path": "a.ts", "why": "entry", "pinned": true },
\t\t\t\t{ "set": "docs" },
\t\t\t\t"old.ts"
\t\t\t]
\t\t} // last
\t}
}
`.replaceAll('\n', '\r\n');

/** BY_HAND with these replacements. */
function changed(...pairs: [string, string][]) {
  return pairs.reduce(
    (text, [old, now]) => text.replace(old.replaceAll('\n', '\r\n'), now.replaceAll('\n', '\r\n')),
    BY_HAND,
  );
}

test('a new file has one entry to a line', () => {
  expect(withSet(file(''), 'a', { task: 'Why?', include: ['src', { path: 'a.ts', pinned: true }] })).toBe(`{
  "version": 1,
  "sets": {
    "a": {
      "task": "Why?",
      "include": [
        "src",
        { "path": "a.ts", "pinned": true }
      ]
    }
  }
}
`);
});

test('a new set follows the indentation and line ends, and comments stay where they are', () => {
  expect(withSet(file(BY_HAND), 'b', { include: ['b'] })).toBe(
    changed(['} // last', '}, // last\n\t\t"b": {\n\t\t\t"include": [\n\t\t\t\t"b"\n\t\t\t]\n\t\t}']),
  );
});

test('saving over a set changes only the entries that differ', () => {
  expect(
    withSet(file(BY_HAND), 'auth', { include: ['a.ts', 'new.ts', 'src', { set: 'docs', cap: 9 }] }),
  ).toBe(
    changed([', "pinned": true', ''], ['"set": "docs"', '"set": "docs", "cap": 9'], ['old.ts', 'new.ts']),
  );
});

test('renaming follows references, and deleting takes them out', () => {
  expect(withSetRenamed(file(BY_HAND), 'docs', 'manual')).toBe(BY_HAND.replaceAll('"docs"', '"manual"'));
  expect(withoutSet(file(BY_HAND), 'docs')).toBe(
    changed(['"docs": { "include": ["docs/"] }, ', ''], ['\n\t\t\t\t{ "set": "docs" },', '']),
  );
});

test.each([[['c']], [['a', 'c']], [['b']], [['a']]])(
  'a list on one line stays tidy when cut to %j',
  (include) => {
    const holding = (paths: string[]) =>
      `{ "version": 1, "sets": { "s": { "include": ["${paths.join('", "')}"] } } }`;
    expect(withSet(file(holding(['a', 'b', 'c'])), 's', { include })).toBe(holding(include));
  },
);

test('a name that is taken, and a set that would contain itself, are refused', () => {
  expect(() => withSetRenamed(file(BY_HAND), 'docs', 'auth')).toThrow('There is a set "auth" already.');
  expect(() => withSet(file(BY_HAND), 'docs', { include: [{ set: 'auth' }] })).toThrow('docs → auth → docs');
});

test.each([
  '// only this',
  '{ "version": 1 }',
  '{"version":1,"sets":{}}',
  '{"version":1,"sets":{/* none */},}',
])('a set can be saved into %s, under any name', (text) => {
  const saved = withSet(file(text), '__proto__', { include: ['a'] });
  expect([...file(saved).sets]).toEqual([['__proto__', { include: ['a'] }]]);
  expect(saved.match(/only this|none/)?.[0]).toBe(text.match(/only this|none/)?.[0]);
});

test('in any layout, an edit gives the wanted sets and keeps the comments outside what it removes', () => {
  const gaps = fc.infiniteStream(
    fc.constantFrom('', '', ' ', '\n  ', '\r\n\t', '/*#*/', ' //#\n', '\n//#\n'),
  );
  const paths = fc.subarray(['a', 'b', 'c', 'd']);
  const listed = (items: string[], comma: boolean) =>
    items.join('~,~') + (comma && items.length > 0 ? '~,~' : '~');
  fc.assert(
    fc.property(gaps, paths, paths, paths, fc.boolean(), (gap, before, after, exclude, comma) => {
      const include = `"include"~:~[~${listed(
        before.map((path) => `"${path}"`),
        comma,
      )}]`;
      const sets = [`"x"~:~{~${listed([include, '"task":"t"'], comma)}}`, '"y":{"include":[]}'];
      let comments = 0;
      const text = `~{~"version"~:~1~,~"sets"~:~{~${listed(sets, comma)}}~}~`
        .replaceAll('~', () => gap.next().value)
        .replaceAll('#', () => `#${comments++}`);
      const commentsIn = (edited: string) => edited.match(/#\d+/g) ?? [];

      const set = { include: after, ...(exclude.length > 0 && { exclude }) };
      const saved = withSet(file(text), 'x', set);
      const read = file(saved).sets.get('x')!;
      expect({ ...read, include: read.include.toSorted() }).toEqual(set);
      const added = withSet(file(saved), 'z', set);
      const deleted = withoutSet(file(added), 'y');
      expect([...file(deleted).sets.keys()]).toEqual(['x', 'z']);
      expect(commentsIn(deleted)).toEqual(commentsIn(text));
      expect([...file(withoutSet(file(withoutSet(file(text), 'y')), 'x')).sets]).toEqual([]);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('an entry that spans lines keeps its comments and its layout when its choices change', () => {
  const holding = (...lines: string[]) =>
    `{"version":1,"sets":{"s":{"include":[\n    {\n        ${lines.join('\n        ')}\n    }\n]}}}`;
  const text = holding('"path": "a", // the entry', '"pinned": true, // for now', '"cap": 5 // small');
  expect(withSet(file(text), 's', { include: [{ path: 'a', cap: 9, mapOnly: true }] })).toBe(
    holding('"path": "a", // the entry', '// for now', '"cap": 9, // small', '"mapOnly": true'),
  );
});

test('a reference is renamed also in a set that has a mistake', () => {
  const text = '{"version":1,"sets":{"a":{"include":[]},"b":{"include":[{"set":"a"},5]},"c":null}}';
  expect(withSetRenamed(file(text), 'a', 'z')).toBe(text.replaceAll('"a"', '"z"'));
});
