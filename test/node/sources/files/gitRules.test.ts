import fc from 'fast-check';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { folderWith, repositoryWith, runGit, writeFiles } from '../../../support/folders';
import { outcomes } from '../../../support/product';

afterEach(() => vi.unstubAllEnvs());

async function packed(root: string, trusted: boolean, picks?: string[]) {
  const all = await outcomes(root, { picks, workspace: { trusted } });
  return Object.keys(all)
    .filter((path) => all[path] === 'packed')
    .sort();
}

const byGit = (folder: string) =>
  runGit(folder, 'ls-files', '-z', '-co', '--exclude-standard').split('\0').filter(Boolean).sort();

function commitAll(folder: string) {
  runGit(folder, 'add', '--all');
  runGit(folder, 'commit', '--quiet', '-m', 'Add files');
}

describe.each([
  ['asking git', true],
  ['applying the ignore files', false],
])('%s', (_, trusted) => {
  test('nested files and negations', async () => {
    const root = repositoryWith({
      '.gitignore': '\uFEFF*.log\r\n!keep.log\r\nbuild/\r\n/top.txt\r\n',
      'lib/.gitignore': '!*.log\n!build/\nsecret*\n',
      ...Object.fromEntries(
        [
          'a.log',
          'keep.log',
          'top.txt',
          'build/x',
          'lib/b.log',
          'lib/top.txt',
          'lib/build/y',
          'lib/secret.ts',
        ].map((path) => [path, 'x']),
      ),
    });
    const expected = ['.gitignore', 'keep.log', 'lib/.gitignore', 'lib/b.log', 'lib/build/y', 'lib/top.txt'];
    expect(byGit(root)).toEqual(expected);
    expect(await packed(root, trusted)).toEqual(expected);
  });

  test("a parent's rules when a subfolder is opened", async () => {
    const top = repositoryWith({
      '.gitignore': '/app/out\n*.tmp',
      'app/out/a': '',
      'app/b.tmp': '',
      'app/c': '',
    });
    expect(await outcomes(join(top, 'app'), { workspace: { trusted } })).toEqual({
      c: 'packed',
      'b.tmp': 'ignored',
      'out/': 'ignored',
    });
  });

  test('info/exclude and the global excludes file, by default and by setting', async () => {
    const home = folderWith({ '.config/git/ignore': 'a', 'my ignores': 'b' });
    vi.stubEnv('HOME', home);
    vi.stubEnv('XDG_CONFIG_HOME', '');
    vi.stubEnv('GIT_CONFIG_GLOBAL', undefined);
    const root = repositoryWith({ a: '', b: '', c: '', d: '' });
    writeFiles(root, { '.git/info/exclude': 'c' });
    expect(await packed(root, trusted)).toEqual(['b', 'd']);
    writeFiles(home, { '.gitconfig': '[core]\n\texcludesFile = "~/my ignores"\n' });
    expect(await packed(root, trusted)).toEqual(['a', 'd']);
  });

  test('a submodule and a nested repository follow their own rules', async () => {
    const library = repositoryWith({ '.gitignore': '*.o', 'lib.tmp': '' });
    commitAll(library);
    const root = repositoryWith({ '.gitignore': '*.tmp', 'main.o': '', 'nested/own.tmp': '' });
    runGit(join(root, 'nested'), 'init', '--quiet');
    runGit(root, 'submodule', 'add', '--quiet', library, 'sub');
    writeFiles(root, { 'sub/built.o': '', 'sub/new.tmp': '' });
    expect(await packed(root, trusted)).toEqual([
      '.gitignore',
      '.gitmodules',
      'main.o',
      'nested/own.tmp',
      'sub/.gitignore',
      'sub/lib.tmp',
      'sub/new.tmp',
    ]);
  });

  test("a worktree shares its repository's info/exclude", async () => {
    const main = repositoryWith({ a: '' });
    commitAll(main);
    writeFiles(main, { '.git/info/exclude': 'local' });
    const root = join(folderWith(), 'tree');
    runGit(main, 'worktree', 'add', '--quiet', root);
    writeFiles(root, { local: '', b: '' });
    expect(await packed(root, trusted)).toEqual(['a', 'b']);
  });

  test('an ignored file or folder that is picked by name is included', async () => {
    const root = repositoryWith({
      '.gitignore': 'dist/\n*.log',
      'dist/a.js': '',
      'dist/b/c.js': '',
      'x.log': '',
    });
    expect(await outcomes(root, { picks: ['.', 'dist', 'x.log'], workspace: { trusted } })).toEqual({
      '.gitignore': 'packed',
      'dist/a.js': 'packed',
      'dist/b/c.js': 'packed',
      'x.log': 'packed',
    });
  });

  test('a tracked file that matches a rule is included', async () => {
    const root = repositoryWith({ 'out/tracked.js': '', 'kept.log': '' });
    commitAll(root);
    writeFiles(root, { '.gitignore': 'out/\n*.log', 'out/built.js': '', 'new.log': '' });
    const expected = ['.gitignore', 'kept.log', 'out/tracked.js'];
    expect(await packed(root, trusted)).toEqual(expected);
    runGit(root, 'update-index', '--index-version', '4');
    expect(await packed(root, trusted)).toEqual(expected);
  });
});

test('without git, or outside a repository, the ignore files still hold', async () => {
  const files = { '.gitignore': 'b', a: '', b: '' };
  expect(await packed(folderWith(files), true)).toEqual(['.gitignore', 'a']);
  const root = repositoryWith(files);
  vi.stubEnv('PATH', folderWith());
  expect(await packed(root, true)).toEqual(['.gitignore', 'a']);
});

test('our reading of ignore files agrees with git on random ones', async () => {
  const pattern = fc
    .tuple(
      fc.constantFrom('', '', '!'),
      fc.constantFrom('', '', '/', '**/', 'a/', '*/'),
      fc.constantFrom('a', 'b', '*.x', 'f.*', '*', '[ab]', '?.y', '\\[id\\]', 'F.x', '**'),
      fc.constantFrom('', '', '/', '/**', '/*'),
    )
    .map((parts) => parts.join(''));
  const rules = fc.array(pattern, { maxLength: 4 }).map((lines) => lines.join('\n'));
  const folders = ['', 'a/', 'b/', 'a/a/', 'a/b/', '[id]/'];
  const root = repositoryWith(
    Object.fromEntries(folders.flatMap((at) => ['f.x', 'g.y'].map((name) => [at + name, '']))),
  );
  const property = fc.asyncProperty(rules, rules, async (top, nested) => {
    writeFiles(root, { '.gitignore': top, 'a/.gitignore': nested });
    expect(await packed(root, false)).toEqual(byGit(root));
  });
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.PROPERTY_RUNS ?? 100) });
});
