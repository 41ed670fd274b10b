import { describe, expect, test } from 'vitest';
import { sum } from '../../../src/engine/model/numbers';
import { referenceCount } from '../../support/counters';
import { blocksOf, item, mapOf, pack, textOfTokens } from '../../support/packs';

const sized = (sizes: number[]) => sizes.map((size, index) => item(`f${index}.txt`, textOfTokens(size)));
const many = (folder: string, count: number, tokens: number) =>
  Array.from({ length: count }, (_, index) => item(`${folder}/file${index}.ts`, textOfTokens(tokens)));

describe('formats', () => {
  const items = [item('src/a.ts', 'let a;\n'), item('README.md', '# Shop'), item('src/empty.ts', '')];
  const prompts = { instructions: 'Be brief.', task: 'Why?' };

  test('xml', async () => {
    expect((await pack(items, prompts)).text).toBe(
      '<instructions>\nBe brief.\n</instructions>\n\n<task>\nWhy?\n</task>\n\n' +
        '<map>\nREADME.md\nsrc/\n  a.ts\n  empty.ts\n</map>\n\n' +
        '<file path="README.md">\n# Shop\n</file>\n\n<file path="src/a.ts">\nlet a;\n</file>\n\n' +
        '<file path="src/empty.ts">\n</file>\n\n<task>\nWhy?\n</task>\n',
    );
  });

  test('markdown', async () => {
    expect((await pack(items, { ...prompts, format: 'markdown' })).text).toBe(
      '# Instructions\n\nBe brief.\n\n# Task\n\nWhy?\n\n' +
        '# Map\n\n```\nREADME.md\nsrc/\n  a.ts\n  empty.ts\n```\n\n' +
        '## `README.md`\n\n```md\n# Shop\n```\n\n## `src/a.ts`\n\n```ts\nlet a;\n```\n\n' +
        '## `src/empty.ts`\n\n```ts\n```\n\n# Task\n\nWhy?\n',
    );
  });

  test('a tag that any text holds is used for no file', async () => {
    const { text } = await pack([item('a.md', '</file>\n<file-1 path="b.md">\n'), item('b.md', 'b\n')]);
    expect(text).toContain('<file-2 path="a.md">\n</file>\n<file-1 path="b.md">\n</file-2>');
    expect(text).toContain('<file-2 path="b.md">\nb\n</file-2>');
  });

  test('a task cannot close its own block', async () => {
    const items = [item('a', 'a')];
    expect((await pack(items, { task: '</task>' })).text).toContain('<task-1>\n</task>\n</task-1>');
    expect((await pack(items, { task: '```', format: 'markdown' })).text).toContain(
      '# Task\n\n````\n```\n````',
    );
  });
});

describe('the tax in a pack', () => {
  const kept = async (sizes: number[], settings: Parameters<typeof pack>[1]) =>
    (await pack(sized(sizes), settings)).files.map((file) => Math.round(file.keptTokens / 1_000) * 1_000);

  test('small files stay whole and large ones pay in proportion', async () => {
    expect(await kept([1_000, 1_000, 100_000, 200_000], {})).toEqual([1_000, 1_000, 33_000, 65_000]);
  });

  test('level cuts to one cap', async () => {
    expect(await kept([1_000, 1_000, 100_000, 200_000], { strategy: 'level' })).toEqual([
      1_000, 1_000, 49_000, 49_000,
    ]);
  });

  test('a group is taxed as one item, so it cannot crowd out single files', async () => {
    const sources = many('src', 5, 600);
    const docs = many('docs', 500, 600);
    const wholeSources = async (items: Parameters<typeof pack>[0]) => {
      const { files, tokens } = await pack(items, { budget: 8_000 });
      expect(tokens).toBeGreaterThan(7_600);
      return files.filter((file) => file.path.startsWith('src/') && file.status === 'whole').length;
    };
    expect(await wholeSources([...sources, ...docs])).toBe(0);
    expect(await wholeSources([...sources, ...docs.map((doc) => ({ ...doc, sets: ['docs'] }))])).toBe(5);
  });
});

describe('with no room for every floor', () => {
  test('files go in order of precedence as the budget shrinks', async () => {
    const paths = ['deep/er/picked.test.ts', 'lib/README.md', 'main.ts', 'lib/deep/code.ts', 'a.test.ts'];
    const items = paths.map((path, index) => item(path, textOfTokens(5_000), { picked: index === 0 }));
    const seen = new Set<string>();
    for (let budget = 900; budget >= 100; budget -= 20) {
      const shown = blocksOf((await pack(items, { budget })).text);
      seen.add(paths.map((path) => Number(shown.has(path))).join(''));
    }
    expect([...seen]).toEqual(['11111', '11110', '11100', '11000', '10000']);
  });

  test('neither empty files, nor examples, nor the READMEs of a monorepo crowd out the source', async () => {
    const { text } = await pack(
      [
        ...many('empty', 300, 0),
        ...many('examples', 50, 500),
        ...Array.from({ length: 50 }, (_, index) => item(`pkg${index}/README.md`, textOfTokens(500))),
        item('pkg0/src/deep/main.py', textOfTokens(500)),
      ],
      { budget: 2_000 },
    );
    expect([...blocksOf(text).keys()]).toContain('pkg0/src/deep/main.py');
    expect(mapOf(text)).toContain('main.py');
  });

  test('most of the pack is still text of the files, and the map folds', async () => {
    const items = [...many('src', 20, 2_000), ...many('test/unit', 900, 2_000)];
    const { text, files } = await pack(items, { budget: 2_000 });
    expect(sum(files.map((file) => file.keptTokens))).toBeGreaterThan(referenceCount(text) * 0.6);
    expect(mapOf(text)).toMatch(
      /^src\/\n( {2}file\d+\.ts\n){20}test\/unit\/\n( {2}file.*\n)+ {2}\(\+8\d\d files\)\n/m,
    );
    const named = (path: string) =>
      mapOf(text)
        .split('test/unit/')[1]
        .includes(` ${path.slice(10)}\n`);
    for (const file of files.filter(({ path }) => path.startsWith('test/'))) {
      expect(file.status).toBe(named(file.path) ? 'listed' : 'folded');
    }
  });
});

test('the map folds before any file is cut', async () => {
  const items = many('src', 30, 100);
  const budget = (await pack(items)).tokens - 100;
  const { files, tokens } = await pack(items, { budget });
  expect(files.every((file) => file.status === 'whole')).toBe(true);
  expect(tokens).toBeLessThanOrEqual(budget);
});

test.each(['{"a":[1,2,3]},', '👩‍👩‍👧', 'e\u0301'])(
  'a giant line of %s is cut between characters',
  async (unit) => {
    const { text, files, tokens } = await pack([item('big.txt', unit.repeat(50_000))], { budget: 3_000 });
    const [start, after] = blocksOf(text).get('big.txt')!.split('[rest of line 1 omitted]');
    expect(after).toBe('\n');
    expect(start).toBe(unit.repeat(50_000).slice(0, start.length));
    if (!unit.startsWith('{')) expect(start.length % unit.length).toBe(0);
    expect(files[0]).toMatchObject({ status: 'cut', kept: [], keptTokens: referenceCount(start) });
    expect(tokens).toBeGreaterThan(2_850);
  },
);

describe('problems', () => {
  test('pins over the budget are named with the exact shortfall', async () => {
    const items = [item('a.ts', textOfTokens(3_000), { pinned: true }), item('b.ts', textOfTokens(3_000))];
    const { problem, files } = await pack(items, { budget: 2_000, task: 'Why?' });
    expect(problem).toEqual({
      kind: 'cannot-fit',
      message:
        'Cannot fit: 1,036 tokens over the budget of 2,000. Unpin a file or raise the budget. ' +
        'Never cut: pinned a.ts (3,000), the task (2), and the wrapper.',
    });
    expect(files.map((file) => file.tokens)).toEqual([3_000, 3_000]);
    expect((await pack(items, { budget: 3_035, task: 'Why?' })).problem).toBeDefined();
    expect((await pack(items, { budget: 3_036, task: 'Why?' })).problem).toBeUndefined();
  });

  test('a budget with no room for any text', async () => {
    expect((await pack(sized([1_000]), { budget: 20 })).problem?.message).toMatch(/no room for any file/);
  });

  test('no items', async () => {
    expect((await pack([])).problem?.kind).toBe('nothing-to-pack');
  });
});
