// The built command line on Windows' Node, under Wine.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { ensureWindowsNode } from '../../scripts/install';
import { referenceCount } from '../support/counters';
import { folderWith, repositoryWith } from '../support/folders';
import { cli, CLI } from '../support/product';
import { fakeGithubToken } from '../support/secrets';

let windows: Awaited<ReturnType<typeof ensureWindowsNode>>;
beforeAll(async () => void (windows = await ensureWindowsNode()));

const windowsPath = (path: string) => `Z:${path.replaceAll('/', '\\')}`;
const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');

/** Under Wine, Node's standard streams must be files. */
function run(folder: string, args: string[], { input = '', env = {} } = {}) {
  const streams = folderWith({ in: input, out: '', err: '' });
  const stdio = ['in', 'out', 'err'].map((name) => openSync(join(streams, name), 'r+'));
  const { status } = spawnSync(windows.wine, [windows.node, windowsPath(CLI), ...args], {
    cwd: folder,
    env: { ...windows.env, ...env },
    stdio,
    timeout: 100_000,
  });
  for (const descriptor of stdio) closeSync(descriptor);
  return { code: status, out: read(streams, 'out'), err: read(streams, 'err') };
}

const source = (name: string, count: number) =>
  Array.from(
    { length: count },
    (_, at) => `export function ${name}${at}() {\r\n  return ${at};\r\n}\r\n`,
  ).join('');

const PROJECT = {
  'src/a.ts': source('alpha', 200),
  'src/größe 10%/b.ts': source('beta', 2),
  'notes.txt': Buffer.from('\uFEFFGröße\r\n', 'utf16le'),
  '.env': `TOKEN=${fakeGithubToken()}\r\n`,
  '.gitignore': 'out/\r\n',
  'out/built.js': 'built\r\n',
};

describe('reading', () => {
  test.each([
    [['pack']],
    [['pack', '--budget', '1000', '--task', 'fix alpha150']],
    [['count']],
    [['count', '--json', 'src']],
  ])('%j gives what it does on Linux', (args) => {
    const folder = repositoryWith(PROJECT);
    const expected = cli(folder, args);
    expect(expected).toMatchObject({ code: 0, out: expect.stringContaining('src/a.ts') });
    expect(run(folder, args)).toEqual(expected);
  });

  test('paths may have backslashes, a drive in either case, and lines', () => {
    const folder = folderWith(PROJECT);
    const expected = cli(folder, ['pack', 'src/a.ts:4-6']).out;
    const absolute = windowsPath(join(folder, 'src/a.ts'));
    for (const path of ['.\\src\\a.ts', absolute, absolute.replace('Z', 'z')])
      expect(run(folder, ['pack', `${path}:4-6`]).out, path).toBe(expected);
  });

  test('a log on standard input names a file by its Windows path', () => {
    const folder = folderWith(PROJECT);
    const input = `Error: no\r\n    at alpha1 (${windowsPath(folder)}\\src\\a.ts:5:3)\r\n`;
    const { code, out } = run(folder, ['pack', '--files-from', '-'], { input });
    expect([code, out.match(/<file path="[^"]*"/g)]).toEqual([0, ['<file path="src/a.ts"']]);
  });

  test('the MCP server reads a file', () => {
    const params = { name: 'read', arguments: { path: 'src\\a.ts', symbol: 'alpha7' } };
    const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\r\n`;
    const { out } = run(folderWith(PROJECT), ['mcp'], { input });
    expect(JSON.parse(out).result.content[0].text).toContain('23|  return 7;');
  });

  test('the MCP configuration in the manual starts without a shell', () => {
    const manual = read(join(CLI, '../../docs'), 'tools.md');
    const blocks = [...manual.matchAll(/```json\n([^`]*)```/g)].map(([, json]) => JSON.parse(json));
    const { command, args } = blocks.at(-1).mcpServers['context-fit'];
    expect([command, args[0]]).toEqual(['node', expect.stringMatching(/^C:\/.*\/dist\/cli\.js$/)]);
    const params = { name: 'read', arguments: { symbol: 'alpha7' } };
    const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`;
    const { out } = run(folderWith(), [...args.slice(1, -1), `Z:${folderWith(PROJECT)}`], { input });
    expect(JSON.parse(out).result.content[0].text).toContain('23|  return 7;');
  });
});

describe('writing', () => {
  test('-o and --split replace their earlier files, and pack neither', () => {
    const folder = folderWith({ 'a.ts': source('alpha', 200) });
    for (const args of [
      ['-o', 'all.xml'],
      ['--split', '2000', '-o', '.\\part.xml'],
    ]) {
      expect(run(folder, ['pack', ...args]).code).toBe(0);
      expect(run(folder, ['pack', ...args])).toMatchObject({
        code: 0,
        err: expect.not.stringContaining('remain'),
      });
    }
    expect(readdirSync(folder)).toEqual(['a.ts', 'all.xml', 'part.1.xml', 'part.2.xml']);
    expect(read(folder, 'all.xml')).toBe(cli(folder, ['pack', 'a.ts']).out);
    expect(referenceCount(read(folder, 'part.1.xml'))).toBeLessThanOrEqual(2000);
  });

  test('-o NUL writes no file', () => {
    const folder = folderWith({ 'a.ts': source('alpha', 1) });
    expect(run(folder, ['pack', '-o', 'NUL'])).toMatchObject({ code: 0, out: '' });
    expect(readdirSync(folder)).toEqual(['a.ts']);
  });

  test('a follow-up knows the last pack', () => {
    const folder = folderWith(PROJECT);
    run(folder, ['pack']);
    expect(run(folder, ['pack', '--follow-up']).err).toContain('Nothing is new');
  });

  const edit = (path: string, before: string, after: string) =>
    `${path}\n<<<<<<< SEARCH\n${before}=======\n${after}>>>>>>> REPLACE\n\n`.replaceAll('\n', '\r\n');

  test('apply keeps CRLF and makes folders, and --undo takes all of it back', () => {
    const before = source('alpha', 3);
    const folder = folderWith({ 'src/a.ts': before });
    const input =
      edit('src\\a.ts', '  return 1;\n', '  return 10;\n') + edit('new/deep/b.ts', '', 'export {};\n');
    expect(run(folder, ['apply'], { input })).toMatchObject({
      code: 0,
      out: 'changed src/a.ts (+1 -1)\ncreated new/deep/b.ts (+1 -0)\n',
    });
    expect(read(folder, 'src/a.ts')).toBe(before.replace('return 1;', 'return 10;'));
    expect(read(folder, 'new/deep/b.ts')).toContain('export {};');

    expect(run(folder, ['apply', '--undo']).code).toBe(0);
    expect(read(folder, 'src/a.ts')).toBe(before);
    expect(readdirSync(folder, { recursive: true })).toEqual(['src', 'src/a.ts']);
  });

  test('apply makes no file that Windows could not open', () => {
    const folder = folderWith();
    const input = ['aux.ts', 'sub./b.ts', 'auxiliary.ts']
      .map((path) => edit(path, '', 'export {};\n'))
      .join('');
    const { err } = run(folder, ['apply', '--partial'], { input });
    expect(err.match(/Windows does not allow its name/g)).toHaveLength(2);
    expect(readdirSync(folder)).toEqual(['auxiliary.ts']);
  });

  test('apply takes two spellings for one file, which keeps its name', () => {
    const folder = folderWith({ 'Read.md': 'one\ntwo\n' });
    const input = edit('read.md', 'one\n', 'ONE\n') + edit('READ.md', 'two\n', 'TWO\n');
    expect(run(folder, ['apply'], { input }).code).toBe(0);
    expect([readdirSync(folder), read(folder, 'Read.md')]).toEqual([['Read.md'], 'ONE\nTWO\n']);
  });

  test('apply writes nothing outside the folder, or into .git', () => {
    const parent = folderWith({ 'project/.git/HEAD': '' });
    const folder = join(parent, 'project');
    for (const path of ['..\\b.ts', `${windowsPath(parent)}\\b.ts`, '.GIT\\b.ts', '.git.\\b.ts'])
      expect(run(folder, ['apply'], { input: edit(path, '', 'export {};\n') }).code, path).toBe(1);
    expect([join(parent, 'b.ts'), join(folder, '.git/b.ts')].filter(existsSync)).toEqual([]);
  });
});

test('a git.exe runs from PATH, and never from the repository', () => {
  // Node stands in for git: it shows that it ran by refusing git's options.
  const folder = repositoryWith({ 'a.ts': 'a\n' });
  symlinkSync(windows.node, join(folder, 'git.exe'));
  const failure = (WINEPATH: string) => run(folder, ['pack', '--changed'], { env: { WINEPATH } }).err;
  expect(failure('.')).toContain('Git is not installed');
  expect(failure(windowsPath(folder))).toContain('bad option: --no-pager');
});
