import { renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { uriOfPath } from '../../src/node/platform/disk';
import { commit, onMain } from '../node/sources/git/repositories';
import { folderWith } from '../support/folders';
import { blocksOf } from '../support/packs';
import { cli } from '../support/product';

function pack(...args: string[]) {
  const env = { ...process.env, XDG_CACHE_HOME: folderWith(), GIT_ALLOW_PROTOCOL: 'file' };
  return cli(folderWith({ 'own.ts': 'own\n' }), ['pack', ...args], { env });
}

test('--remote packs a repository in place of the working folder, or beside a path', () => {
  const root = onMain({ 'a.ts': 'a\n', 'b.md': 'b\n', 'gen/c.ts': 'c\n' });
  const names = (...args: string[]) =>
    [...blocksOf(pack('--remote', uriOfPath(root), ...args).out).keys()]
      .map((name) => name.replace(basename(root), 'r'))
      .sort();
  expect(names('--include', '*.ts', '--exclude', 'gen/')).toEqual(['(r)/a.ts']);
  expect(names('own.ts')).toEqual(['(r)/a.ts', '(r)/b.md', '(r)/gen/c.ts', 'own.ts']);
});

test('a bad address is wrong usage, and a failure gives the cause', () => {
  expect(pack('--remote=--upload-pack=x').code).toBe(2);
  expect(pack('--remote', uriOfPath(folderWith()))).toMatchObject({
    code: 1,
    err: expect.stringContaining('does not appear to be a git repository'),
  });
});

test('--since takes a range, whose files are as they were then', () => {
  const root = onMain({ 'a.txt': 'one\n' });
  for (const text of ['two\n', 'three\n']) commit(root, { 'a.txt': text });
  const { out } = cli(root, [
    'pack',
    '--since',
    'HEAD~2..HEAD~1',
    '--changed',
    '--diff',
    '--prompt',
    'review',
  ]);
  expect(Object.fromEntries(blocksOf(out))).toEqual({
    '(diff of HEAD~2..HEAD~1)/a.txt.diff': expect.stringContaining('\n-one\n+two\n'),
    '(files after HEAD~2..HEAD~1)/a.txt': '1|two\n',
  });
});

test('a URL that is given as a path is not repeated', () => {
  const { code, err } = pack('https://ann:hunter2@example.com/shop');
  expect([code, err]).toEqual([2, expect.stringContaining('--remote URL')]);
  expect(err).not.toContain('hunter2');
});

/** Packs a remote repository, `(shop)`, in one folder and with one cache each time. */
function packerOf(files: Record<string, string>, own: Record<string, string> = {}) {
  const shop = join(folderWith(), 'shop');
  renameSync(onMain(files), shop);
  const env = { ...process.env, XDG_CACHE_HOME: folderWith(), GIT_ALLOW_PROTOCOL: 'file' };
  const folder = folderWith(own);
  return (...args: string[]) => cli(folder, ['pack', '--remote', uriOfPath(shop), ...args], { env });
}

test("an answer that asks for a remote's file gets that, and not its namesake here", () => {
  const own = { 'src/a.ts': 'own\n', 'answer.txt': 'Please show me `(shop)/src/a.ts:2-2`.' };
  const { out } = packerOf({ 'src/a.ts': 'one\ntwo\n', 'b.ts': 'b\n' }, own)('--files-from', 'answer.txt');
  expect([...blocksOf(out)]).toEqual([['(shop)/src/a.ts', expect.stringMatching(/two\n$/)]]);
});

test("an answer that asks for a past commit's file gets it as it was then", () => {
  const root = onMain({ 'src/a.ts': 'one\n' });
  commit(root, { 'src/a.ts': 'two\n', 'b.ts': 'b\n' });
  commit(root, { 'src/a.ts': 'three\n', 'answer.txt': 'Please show me (files after HEAD~1)/src/a.ts' });
  const { out } = cli(root, ['pack', '--since', 'HEAD~1^!', '--files-from', 'answer.txt']);
  expect([...blocksOf(out)]).toEqual([['(files after HEAD~1)/src/a.ts', 'two\n']]);
});

const WITH_SECRET = { '.env': 'DB_PASSWORD=Zk39dkLqp02mZx\n', 'db.ts': 'connect("Zk39dkLqp02mZx");\n' };

test.each([
  ['--include', 'db.ts'],
  ['--exclude', '.env'],
  ['--files-from', 'list.txt'],
])('what a pack of a remote hid stays hidden in a follow-up with %s', (...narrowing) => {
  const packShop = packerOf(WITH_SECRET, { 'list.txt': '(shop)/db.ts\n' });
  packShop('--map-only');
  const { out } = packShop(...narrowing, '--follow-up');
  expect(blocksOf(out).get('(shop)/db.ts')).toContain('connect("[REDACTED');
});

test('what a pack of a past commit hid stays hidden in a follow-up', () => {
  const root = onMain({ 'a.ts': 'a\n' });
  commit(root, WITH_SECRET);
  const env = { ...process.env, XDG_CACHE_HOME: folderWith() };
  const packCommit = (...args: string[]) => cli(root, ['pack', '--since', 'HEAD^!', ...args], { env }).out;
  packCommit('--map-only');
  expect(packCommit('--exclude', '.env', '--follow-up')).toContain('connect("[REDACTED');
});

test('--allow-secret takes the place that the summary names', () => {
  const packShop = packerOf(WITH_SECRET);
  expect(packShop().err).toContain('(shop)/.env:1');
  expect(packShop('--allow-secret', '(shop)/.env:1').out).toContain(WITH_SECRET['.env']);
  expect(packShop('--allow-secret', '(shoq)/.env:1').code).toBe(2);
});

test("--allow-secret takes a file's diff whole, and says so", () => {
  const root = onMain({ 'a.ts': 'a\n' });
  commit(root, WITH_SECRET);
  const allowing = (place: string) =>
    cli(root, ['pack', '--since', 'HEAD^!', '--diff', '--allow-secret', place]);
  expect(allowing('(diff of HEAD)/.env.diff').out).toContain(WITH_SECRET['.env']);
  expect(allowing('(diff of HEAD)/.env.diff:4').err).toContain('only be allowed together');
});

test('--related finds the callers of what a past commit changed, and says what it cannot search', () => {
  const price = (rate: number) => `export function applyDiscount(price) {\n  return price * ${rate};\n}\n`;
  const cart = "import { applyDiscount } from './price';\nexport const total = applyDiscount(1);\n";
  const root = onMain({ 'price.ts': price(1), 'cart.ts': cart });
  for (const rate of [2, 3]) commit(root, { 'price.ts': price(rate) });
  const related = (...args: string[]) => cli(root, ['pack', '--since', 'HEAD~1^!', '--related', ...args]).err;
  expect(related('--changed', '--diff')).toContain('Added callers in cart.ts.');
  expect(related('--diff')).toContain('needs their changed files');
  expect(packerOf({ 'price.ts': price(1) })('--related').err).toContain('not searched');
});
