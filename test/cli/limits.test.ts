import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, watch } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderWith, writeFiles } from '../support/folders';
import { cli, CLI } from '../support/product';

const isWindows = process.platform === 'win32';
const MB = 1024 * 1024;

/** A run that lacks a limit then fails, and does not take the machine with it. */
const capped = (script = 'exec "$@"') => ({
  wrapper: ['sh', '-c', `ulimit -d 1500000; ${script}`, 'sh'],
  timeout: 50_000,
});

describe.skipIf(isWindows)('input past a limit', () => {
  test.each(['pack --log', 'pack --files-from', 'apply'])('%s stops reading an endless pipe', (command) => {
    const folder = folderWith({ 'a.txt': 'a' });
    execFileSync('mkfifo', [join(folder, 'pipe')]);
    const cases = [
      ['pipe', 'yes > pipe 2> /dev/null & exec "$@"', '"pipe"'],
      ['-', 'yes 2> /dev/null | "$@"', 'Standard input'],
    ] as const;
    for (const [path, script, subject] of cases) {
      const err = `context-fit: ${subject} is over the limit of 50 MB.\n`;
      expect(cli(folder, [...command.split(' '), path], capped(script))).toEqual({ code: 2, out: '', err });
    }
  });

  test('endless standard input is given no size', () => {
    const { err } = cli(folderWith(), ['pack', '-'], capped('yes 2> /dev/null | "$@"'));
    expect(err).toContain('(over the limit of 50 MB)');
  });

  test('a file of too many lines is skipped, and refused as a log', () => {
    const folder = folderWith({ 'a.txt': 'a', 'long.txt': 'x\n'.repeat(5_000_001) });
    const err = expect.stringContaining('(5,000,001 lines; the limit is 5,000,000)');
    expect(cli(folder, ['pack'], capped())).toMatchObject({ code: 0, err });
    expect(cli(folder, ['pack', '--log', 'long.txt'], capped())).toMatchObject({ code: 2, err });
  });

  test('apply refuses a file of too many lines', () => {
    const folder = folderWith({ 'a.txt': `one\n${'x\n'.repeat(300_000)}` });
    const input = 'a.txt\n<<<<<<< SEARCH\none\n=======\ntwo\n>>>>>>> REPLACE\n';
    const err = expect.stringContaining('(300,001 lines; the limit is 300,000)');
    expect(cli(folder, ['apply'], { input })).toMatchObject({ code: 1, err });
  });

  test('a giant file in the way of an output is not read', () => {
    const folder = folderWith({ 'a.txt': 'a', 'all.1.xml': '' });
    truncateSync(join(folder, 'all.1.xml'), 3072 * MB);
    expect(cli(folder, ['pack', 'a.txt', 'all.1.xml', '-o', 'all.1.xml'], capped()).err).toContain(
      'both an input and an output',
    );
    expect(cli(folder, ['pack', 'a.txt', '--split', '1k', '-o', 'all.xml'], capped()).err).toContain(
      '"all.1.xml", which is over 50 MB',
    );
  });

  test('the MCP server says why it stops at a giant message', () => {
    const { code, err } = cli(folderWith(), ['mcp'], capped(`yes 2> /dev/null | tr -d '\\n' | "$@"`));
    expect([code, err]).toEqual([1, expect.stringContaining('over the limit of 10 MB')]);
  });
});

test.each([
  ['a.yaml', '- id: 1\r\n  tags:\r\n    - x\r\n'],
  ['a.ts', 'function f() {\n  g();\n}\n'],
  ['a.md', '# a\n\nb\n\n'],
  ['a.log', 'error\n'],
])('8 MB of short lines in %s fit a small heap', (name, lines) => {
  const folder = folderWith({ [name]: lines.repeat((8 * MB) / lines.length) });
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=100' };
  expect(cli(folder, ['pack', '--budget', '8000'], { env })).toMatchObject({
    code: 0,
    err: expect.stringContaining('1 cut'),
  });
});

describe.skipIf(isWindows)('--split', () => {
  const args = ['pack', 'a.txt', '--split', '300', '-o', 'out/part.xml'];
  const partsIn = (folder: string) =>
    readdirSync(join(folder, 'out')).map((name) => readFileSync(join(folder, 'out', name), 'utf8'));

  function splitOnce() {
    const folder = folderWith({ 'a.txt': 'old line\n'.repeat(10_000), 'out/part.001.xml': '' });
    expect(cli(folder, args).code).toBe(0);
    writeFiles(folder, { 'a.txt': 'new line\n'.repeat(10_000) });
    return { folder, old: partsIn(folder) };
  }

  test.each(['SIGINT', 'SIGTERM'] as const)(
    '%s leaves all old parts or all new ones, and nothing else',
    async (signal) => {
      const { folder, old } = splitOnce();
      const child = spawn(process.execPath, [CLI, ...args], { cwd: folder, stdio: 'ignore' });
      const watcher = watch(join(folder, 'out')).once('change', () => child.kill(signal));
      onTestFinished(() => watcher.close());
      await once(child, 'exit');
      expect([old, old.map((part) => part.replaceAll('old line', 'new line'))]).toContainEqual(
        partsIn(folder),
      );
    },
  );

  test('an output that cannot be written leaves the others as they were', () => {
    const { folder, old } = splitOnce();
    const last = readdirSync(join(folder, 'out')).at(-1) ?? '';
    rmSync(join(folder, 'out', last));
    mkdirSync(join(folder, 'out', last));
    expect(cli(folder, args)).toMatchObject({
      code: 1,
      err: expect.stringContaining(`Cannot write "out/${last}"`),
    });
    rmSync(join(folder, 'out', last), { recursive: true });
    expect(partsIn(folder)).toEqual(old.slice(0, -1));
  });
});

test.skipIf(isWindows)('no message has the control characters of a name', () => {
  const name = 'a\x1b[31m\x9b\n';
  const folder = folderWith({
    'a.txt': 'a',
    [`${name}.7.xml`]: '',
    [`.github/prompts/${name}.prompt.md`]: 'a',
  });
  for (const args of [
    ['--split', '1k', '-o', `${name}.xml`],
    ['--prompt', 'none'],
    [name],
    ['--log', name],
  ]) {
    const { err } = cli(folder, ['pack', 'a.txt', ...args]);
    expect(err).toContain('a\\u001b[31m\\u009b\\n');
    expect(err).not.toMatch(/[^\P{Cc}\n]/u);
  }
});
