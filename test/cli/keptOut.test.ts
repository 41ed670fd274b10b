import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Files, folderWith, repositoryWith, runGit } from '../support/folders';
import { blocksOf } from '../support/packs';
import { cli } from '../support/product';

function pack(folder: string, args: string[], input?: string) {
  const { code, out, err } = cli(folder, ['pack', ...args], { input });
  return { code, err, names: [...blocksOf(out).keys()].sort() };
}

const ROUTES = {
  'app/[id]/page.ts': '1',
  'app/i/page.ts': '2',
  'app/(admin)/a.ts': '3',
  'app/admin/a.ts': '4',
};

describe('--exclude', () => {
  const FILES = { 'src/main.js': 'm', 'src/data/a.csv': 'c', 'private/plan.md': 'p' };

  test.each(['./private', '.\\private\\', 'ROOT/private/', '../NAME/private', 'private\\*.md'])(
    '%s',
    (given) => {
      const root = folderWith(FILES);
      const { names, err } = pack(root, [
        '--exclude',
        given.replace('ROOT', root).replace('NAME', basename(root)),
      ]);
      expect(names).toEqual(['src/data/a.csv', 'src/main.js']);
      expect(err).not.toContain('matches nothing');
    },
  );

  test('takes a path from the working folder, also through a link', () => {
    const [root, elsewhere] = [folderWith(FILES), folderWith()];
    symlinkSync(root, join(elsewhere, 'link'), 'junction');
    expect(pack(root, ['src', '--exclude', 'src/data']).names).toEqual(['src/main.js']);
    const link = join(elsewhere, 'link');
    const { names } = pack(join(root, 'private'), [join(link, 'src'), '--exclude', join(link, 'src/data')]);
    expect(names).toEqual(['main.js']);
  });

  test('takes a path that exists literally', () => {
    const { names } = pack(folderWith(ROUTES), ['--exclude', './app/[id]', '--exclude', 'app/(admin)']);
    expect(names).toEqual(['app/admin/a.ts', 'app/i/page.ts']);
  });

  test('is named, with the likely cause, if it keeps nothing out', () => {
    const patterns = ['private,src', '*.{md,csv}', 'data/a.csv', 'privat', 'src/main.js', '*.js'];
    const { code, err } = pack(
      folderWith(FILES),
      patterns.flatMap((pattern) => ['--exclude', pattern]),
    );
    expect(code).toBe(0);
    expect(err.split('\n').filter((line) => line.startsWith('The exclusion'))).toEqual([
      'The exclusion "private,src" matches nothing. A comma or a semicolon does not separate patterns: give each by itself.',
      'The exclusion "*.{md,csv}" matches nothing. Braces are not expanded: give each pattern by itself.',
      'The exclusion "data/a.csv" matches nothing. A pattern with a slash starts at the top: try "**/data/a.csv".',
      'The exclusion "privat" matches nothing.',
    ]);
  });

  test('says when a path that is given overrules it', () => {
    const { err } = pack(folderWith(FILES), ['src', 'private', '--exclude', 'private']);
    expect(err).toContain('The exclusion "private" does not hold for private, which you named yourself.');
  });
});

test.each([
  ['app/(admin)/**', ['app/(admin)/a.ts']],
  ['app/(admin)', ['app/(admin)/a.ts']],
  ['app/[id]/page.ts', ['app/[id]/page.ts']],
  ['**/[id]/*.ts', ['app/[id]/page.ts']],
  ['app\\admin\\*.ts', ['app/admin/a.ts']],
  ['app/[hi]/*', ['app/i/page.ts']],
  ['app/(admin|i)/*', ['app/admin/a.ts', 'app/i/page.ts']],
])('--include %s', (glob, expected) => {
  expect(pack(folderWith(ROUTES), ['--include', glob]).names).toEqual(expected);
});

test.each([[[]], [['-z']]])('--files-from reads git ls-files %j', (flags) => {
  const names = ['a', 'app/[id]/page.ts', 'café ü.ts', 'error.log', 'not needed.md', '文/档.md'];
  const root = repositoryWith(Object.fromEntries(names.map((name) => [name, 'x'])));
  const list = runGit(root, 'ls-files', '--others', ...flags);
  expect(pack(root, ['--files-from', '-'], list).names).toEqual(names);
});

test('--files-from reads a list with any line ends', () => {
  const list = 'app/i/page.ts\r./app/admin/a.ts\r\napp\\(admin)\\a.ts\n';
  const { names } = pack(folderWith(ROUTES), ['--files-from', '-'], list);
  expect(names).toEqual(['app/(admin)/a.ts', 'app/admin/a.ts', 'app/i/page.ts']);
});

describe('--set', () => {
  const withSet = (set: object, files: Files = { 'a.ts': 'a', 'private/b.ts': 'b' }) =>
    folderWith({ ...files, '.vscode/context-fit.json': JSON.stringify({ version: 1, sets: { s: set } }) });

  test.each(['excludes', 'Exclude', 'exlcude', 'excludePaths'])('is refused for the key %s', (key) => {
    const { code, err, names } = pack(withSet({ include: ['.'], [key]: ['private'] }), ['--set', 's']);
    expect([code, names]).toEqual([1, []]);
    expect(err).toContain(`"${key}" is no key of a set. Write "exclude".`);
  });

  test('names other unknown keys, and what is missing', () => {
    const set = { include: [{ path: 'a.ts', line: '1' }, 'gone.ts'], exclude: ['old'], ignore: [] };
    const { code, err } = pack(withSet(set), ['--set', 's']);
    expect(code).toBe(0);
    expect(err.split('\n').slice(0, 3)).toEqual([
      'The set "s" names what is missing: gone.ts.',
      'The set "s" keeps out what is missing, and may have come in under a new name: old.',
      'The set "s" has keys that are unknown and do nothing: ignore, line.',
    ]);
  });

  test('is refused for a path 10,000 deep', () => {
    const { code, err } = pack(withSet({ include: ['d/'.repeat(10_000)] }), ['--set', 's']);
    expect(code).not.toBe(0);
    expect(err).toContain('more than 100 levels deep');
  });
});
