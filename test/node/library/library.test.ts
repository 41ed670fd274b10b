import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../support/folders';
import { cli, DIST } from '../../support/product';
import { fakeGithubToken } from '../../support/secrets';

const { pack, count, applyEdits, progressiveTax } = createRequire(import.meta.url)(join(DIST, 'index.js'));
const FILES = {
  'src/a.ts': Array.from({ length: 400 }, (_, n) => `export const value${n} = compute(${n});\n`).join(''),
  'src/key.ts': `export const token = '${fakeGithubToken()}';\n`,
  'private/plan.md': 'plan\n',
};

test('gives the text and the reports of the command line', async () => {
  const cwd = folderWith(FILES);
  const { text, report } = await pack({ cwd, exclude: ['./private'], task: 'Explain value7', budget: 900 });
  const args = ['pack', '--exclude', './private', '--task', 'Explain value7', '--budget', '900'];
  expect(text).toBe(cli(cwd, args).out);
  expect(report).toStrictEqual(
    JSON.parse(cli(cwd, [...args, '--report', '-', '-o', join(folderWith(), 'out')]).out),
  );
  expect(await count({ cwd, paths: ['src'] })).toStrictEqual(
    JSON.parse(cli(cwd, ['count', 'src', '--json']).out),
  );
});

test('applies a returned pack, whose markers and redactions stand for the real text', async () => {
  const cwd = folderWith(FILES);
  const { text } = await pack({ cwd, paths: ['src'], budget: 900 });
  const result = await applyEdits({ cwd, answer: text.replace('compute(1)', 'compute(-1)') });
  expect(result).toMatchObject({
    written: true,
    changes: [{ path: 'src/a.ts', added: 1, removed: 1 }],
    unchanged: ['src/key.ts'],
  });
});

test.each([
  [{ excludes: ['private'] }, 'usage', 'Unknown option "excludes"'],
  [{ paths: 'src' }, 'usage', 'paths must be a list'],
  [{ budget: 0.5 }, 'usage', 'budget must be'],
  [{ paths: ['none'] }, 'usage', 'No such file or folder: "none"'],
  [{ model: 'gpt-0' }, 'usage', 'gpt-0'],
  [{ budget: 1 }, 'cannot-fit', 'Cannot fit'],
  [{ prompts: ['none'] }, 'bad-source', '"none"'],
])('rejects %j', async (options, code, message) => {
  await expect(pack({ cwd: folderWith(FILES), ...options })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});

test('the bare tax refuses what is no count', () => {
  expect(() => progressiveTax([1, NaN], 1)).toThrow('whole numbers');
});

test('a pack of only a damaged document says that it is damaged', async () => {
  const cwd = folderWith({ 'cut.docx': 'PK\x03\x04\0\0\0\0' });
  await expect(pack({ cwd, paths: ['cut.docx'], cache: false })).rejects.toThrow(
    /cut\.docx: .*it is damaged/,
  );
});
