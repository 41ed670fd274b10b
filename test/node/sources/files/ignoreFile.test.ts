import { describe, expect, test } from 'vitest';
import { folderWith, repositoryWith, writeFiles } from '../../../support/folders';
import { localPacker, outcomes, requestFor } from '../../../support/product';

const FILES = { 'main.js': 'm', 'private/plan.md': 'p', 'app/[id]/page.ts': 'i' };
const OWN = '.contextfitignore';
const wide = (text: string) => Buffer.from(text, 'utf16le');
const joined = (...parts: (string | Buffer)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const pack = (root: string) => localPacker().pack(requestFor(root));

test.each([
  './private',
  './private/',
  '.\\private\\',
  'private\\plan.md',
  'private\\*.md',
  'private//plan.md',
  '  private  ',
  '"private/" \r\n',
  '*.csv\rprivate\r',
  '*.csv\n\uFEFFprivate\n',
  'ROOT/private',
])('the line %j keeps its folder out', async (text) => {
  const root = folderWith(FILES);
  writeFiles(root, { [OWN]: text.replace('ROOT', root) });
  expect((await pack(root)).report.files.map(({ path }) => path).sort()).toEqual([
    OWN,
    'app/[id]/page.ts',
    'main.js',
  ]);
});

test('a name with brackets is literal too, and "./" is the folder of the file', async () => {
  const root = folderWith({ ...FILES, 'app/main.js': 'm', [`app/${OWN}`]: '[id]/\n./main.js\n./private' });
  expect(await outcomes(root)).toMatchObject({
    'app/[id]/': 'excluded',
    'app/main.js': 'excluded',
    'main.js': 'packed',
    'private/plan.md': 'packed',
  });
});

test('UTF-16 is read, also with East Asian names', async () => {
  const root = folderWith({ ...FILES, [OWN]: wide('\uFEFF文中上/\r\nprivate/\r\n') });
  expect(await outcomes(root)).toMatchObject({ 'private/': 'excluded' });
});

test('a line that looks mistaken is named if it matches nothing', async () => {
  const root = folderWith({ ...FILES, 'a,bc': 'x', [OWN]: '*.{md,csv}\n*.log\na,bc\n# a, comment\n' });
  expect((await pack(root)).notices).toEqual([
    `The exclusion "*.{md,csv}" in ${OWN} matches nothing. Braces are not expanded: give each pattern by itself.`,
  ]);
});

describe.each([
  [OWN, folderWith],
  ['.gitignore', folderWith],
  ['.gitignore', repositoryWith],
  ['app/.gitignore', repositoryWith],
])('%s stops the pack (%#)', (name, create) => {
  test.each([
    ['mixes UTF-16', joined('*.csv\r\n', wide('private/\r\n'))],
    ['mixes UTF-16', joined('a\n', wide('private/of/a/long/name\n'))],
    ['mixes UTF-16', joined('*.csv\n'.repeat(300), wide('private/\r\n'))],
    ['mixes UTF-16', joined(wide('\uFEFF*.csv\r\n'), 'private/\r\n')],
    ['mixes UTF-16', joined(wide('\uFEFF*.csv\r\n'), 'private\n')],
    ['line 2 has bytes', joined('été/àéè\n', Buffer.from([0x70, 0xff, 0x0a]))],
  ])('when it %s (%#)', async (why, bytes) => {
    const { text, problem } = await pack(create({ ...FILES, [name]: bytes }));
    expect(text).toBe('');
    expect(problem.message).toContain(`${name} cannot be read whole`);
    expect(problem.message).toContain(why);
  });
});

test('a .gitignore in UTF-16, which git passes over, stops the pack of a folder below it', async () => {
  const root = repositoryWith({ ...FILES, '.gitignore': wide('\uFEFF*.md\r\n') });
  const { problem } = await localPacker().pack(requestFor(root, { picks: ['private'] }));
  expect(problem.message).toContain('Git cannot read .gitignore');
});
