import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, remove, setAllowedSecrets, setTicked } from '../../../src/engine/selection/selection';
import { uriOfPath } from '../../../src/node/platform/disk';
import { folderWith, repositoryWith } from '../../support/folders';
import { fakeGithubToken } from '../../support/secrets';
import { toolsIn } from './call';

const HIDDEN = 'marmalade\n';

function workspace() {
  const outside = folderWith({ 'out.txt': HIDDEN });
  const root = repositoryWith({
    '.gitignore': 'build/\n.env\n',
    '.contextfitignore': 'private.txt\n',
    ...Object.fromEntries(
      ['.env', 'build/a.js', 'private.txt', 'id_rsa', '.git/note'].map((path) => [path, HIDDEN]),
    ),
    'src/a.txt': 'alpha\n',
  });
  symlinkSync(join(outside, 'out.txt'), join(root, 'to-outside'));
  symlinkSync(outside, join(root, 'to-folder'));
  symlinkSync(join(root, '.env'), join(root, 'to-env'));
  symlinkSync(join(root, '.git/note'), join(root, 'to-git'));
  return { root, outside, uri: (path: string) => uriOfPath(join(root, path)) };
}

test('no tool gives what is outside, ignored or a key, though it is named', async () => {
  const { root, outside } = workspace();
  const call = toolsIn(root);
  const reasons = {
    '.env': 'ignored',
    'build/a.js': 'ignored',
    'private.txt': 'excluded',
    id_rsa: 'key-file',
    '.git/note': 'No readable file',
    'to-outside': 'link-outside',
    'to-folder/out.txt': 'link-outside',
    'to-env': 'ignored',
    'to-git': 'ignored',
    'src/../../out.txt': 'outside the workspace',
    [join(outside, 'out.txt')]: 'outside the workspace',
    [join(root, '.env')]: 'ignored',
    'a\n\0b': 'No readable file',
  };
  for (const [path, reason] of Object.entries(reasons)) {
    for (const [name, input] of Object.entries({
      read: { path },
      outline: { path },
      diff: { path },
      search: { path, query: 'a' },
      pack: { paths: [path] },
    })) {
      expect(await call(name, input), `${name} ${path}`).toMatch(new RegExp(`^! .*${reason}.*$`));
    }
  }
  expect(await call('search', { query: 'marmalade' })).toMatch(/^Nothing matches/);
  expect(await call('search', { query: 'marm.*', regex: true, path: '**' })).toMatch(/^Nothing matches/);
  for (const path of ['build/*', '*.env', 'id_*', 'to-*', '../*'])
    expect(await call('outline', { path })).toMatch(/^! /);
  expect(await call('pack')).not.toContain(HIDDEN);
  expect(await call('read', { path: join(root, 'src/a.txt') })).toBe('src/a.txt (1 line)\n1|alpha');
}, 30_000);

test('what the user picked by name is readable, and its neighbours are not', async () => {
  const { root, outside, uri } = workspace();
  const call = toolsIn(root, {
    selection: add({}, [uri('build/a.js'), uriOfPath(join(outside, 'out.txt'))]),
  });
  expect(await call('read', { path: 'build/a.js' })).toContain('1|marmalade');
  expect(await call('read', { path: '(external)/out.txt' })).toContain('1|marmalade');
  expect(await call('outline')).toContain('(external)/ (1 file)');
  expect(await call('read', { path: 'private.txt' })).toMatch(/^! /);
});

test('what the user unticked or removed is not, also through a link', async () => {
  const root = folderWith({
    'src/a.txt': HIDDEN,
    'src/b.txt': HIDDEN,
    'off/c.txt': HIDDEN,
    'off/d.txt': 'delta\n',
  });
  symlinkSync(join(root, 'src/a.txt'), join(root, 'link.txt'));
  const uris = (...paths: string[]) => paths.map((path) => uriOfPath(join(root, path)));
  const unticked = setTicked(add({}, uris('src', 'off')), uris('src/a.txt', 'off'), false);
  const call = toolsIn(root, {
    selection: remove(setTicked(unticked, uris('off/d.txt'), true), uris('src/b.txt')),
  });
  for (const path of ['src/a.txt', 'src/b.txt', 'off/c.txt'])
    expect(await call('read', { path })).toMatch(/^! The user left/);
  expect(await call('read', { path: 'link.txt' })).toMatch(/^! /);
  expect(await call('read', { path: 'c.txt' })).not.toContain('off/');
  expect(await call('search', { query: 'marmalade' })).toMatch(/^Nothing matches/);
  expect(await call('outline', { path: '*.txt' })).toBe('1 file:\noff/d.txt (1 line)');
  expect(await call('outline', { path: 'off' })).toBe('off/d.txt (1 line)');
});

test('a secret can be neither read nor searched for, even if it is allowed in the pack', async () => {
  const token = fakeGithubToken();
  const root = folderWith({ 'a.ts': `use("${token}");\n` });
  const call = toolsIn(root, { selection: setAllowedSecrets({}, uriOfPath(join(root, 'a.ts')), 'all') });
  expect(await call('read', { path: 'a.ts' })).toContain('use("[REDACTED: GitHub token]");');
  expect(await call('search', { query: token.slice(4, 20) })).toMatch(/^Nothing matches/);
});

test("with several roots, paths start with the root's name", async () => {
  const [one, two] = [folderWith({ 'a b.txt': 'first\n' }), folderWith({ 'a b.txt': 'second\n' })];
  const roots = [
    { uri: uriOfPath(one), name: 'one' },
    { uri: uriOfPath(two), name: 'two' },
  ];
  const call = toolsIn(one, { workspace: { roots, trusted: true, unsaved: {} } });
  expect(await call('outline')).toBe('one/ (1 file): a b.txt\ntwo/ (1 file): a b.txt');
  expect(await call('read', { path: 'two/a b.txt' })).toContain('1|second');
  expect(await call('read', { path: 'a b.txt' })).toContain('Did you mean one/a b.txt or two/a b.txt?');
});
