import iconv from 'iconv-lite';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FORMATS } from '../../src/engine/model/options';
import { referenceCount } from '../support/counters';
import { type Files, folderWith, repositoryWith } from '../support/folders';
import { blocksOf, textOfTokens } from '../support/packs';
import { cli, CLI } from '../support/product';
import { fakeGithubToken, fakePrivateKey } from '../support/secrets';

function packOf(files: Files, ...args: string[]) {
  const folder = folderWith(files);
  const run = cli(folder, ['pack', '--report', 'report.json', ...args]);
  return {
    ...run,
    blocks: blocksOf(run.out),
    report: JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')),
  };
}

describe('text', () => {
  const clean = '// Größe: 10 €\nconst size = 10;\n';

  test('BOMs, UTF-16 and other line ends give the block of the clean file', () => {
    const files = {
      bom: `\uFEFF${clean}`,
      crlf: clean.replaceAll('\n', '\r\n'),
      cr: clean.replaceAll('\n', '\r'),
      le: iconv.encode(clean, 'utf16le'),
      be: iconv.encode(clean, 'utf16be'),
      leBom: iconv.encode(`\uFEFF${clean.replaceAll('\n', '\r\n')}`, 'utf16le'),
      beBom: iconv.encode(`\uFEFF${clean}`, 'utf16be'),
    };
    expect(Object.fromEntries(packOf(files).blocks)).toEqual(
      Object.fromEntries(Object.keys(files).map((name) => [name, clean])),
    );
  });

  test('a legacy encoding is decoded and reported, from a file or a pipe, and --encoding wins', () => {
    const text = '// これは設定ファイルを読み込む関数です。\nload();\n';
    const bytes = iconv.encode(text, 'shift_jis');
    const { blocks, report, err } = packOf({ 'a.js': bytes });
    expect(blocks.get('a.js')).toBe(text);
    expect(report.files[0]).toMatchObject({ encoding: 'shift_jis', encodingUncertain: true });
    expect(err).toContain(
      'Unsure of the encoding, which --encoding sets (guessed: not valid UTF-8): a.js (shift_jis)',
    );
    expect(packOf({ 'a.js': bytes }, '--encoding', 'sjis').err).not.toContain('Unsure');
    expect(blocksOf(cli(folderWith(), ['pack', '-'], { input: bytes }).out).get('(stdin)')).toBe(text);
    expect(packOf({ a: iconv.encode('Да', 'cp866') }, '--encoding', 'cp866').blocks.get('a')).toBe('Да\n');
  });

  test('the guess for a --log is reported too, and --encoding replaces it', () => {
    const files = { 'a.log': iconv.encode('Ошибка при сборке проекта\n', 'cp866'), 'b.log': 'échec\n' };
    const logs = ['--log', 'a.log', '--log', 'b.log'];
    expect(packOf(files, ...logs).err).toContain('(guessed: not valid UTF-8): a.log (cp866)\n');
    const { out, err } = packOf(files, ...logs, '--encoding', 'koi8-r');
    expect(out).toContain(iconv.decode(files['a.log'], 'koi8-r'));
    expect(out).toContain('échec');
    expect(err).not.toContain('Unsure');
  });

  test('an encoding that is stated for valid UTF-8 is doubted aloud', () => {
    expect(packOf({ a: 'héllo 日本' }, '--encoding', 'shift_jis').err).toContain(
      '(as stated, but it looks like UTF-8): a (shift_jis)',
    );
  });

  test.each(['नमस्ते दुनिया, यह एक परीक्षण है\n', 'გამარჯობა მსოფლიო, ეს ტესტია\n'])(
    'UTF-16 without a BOM: %s',
    (text) => {
      const { blocks } = packOf({ be: iconv.encode(text, 'utf16be'), le: iconv.encode(text, 'utf16le') });
      expect([...blocks.values()]).toEqual([text, text]);
    },
  );

  test('a notebook is its cells, and a broken one plain text', () => {
    const cells = [{ cell_type: 'code', source: ['print(1)\n', 'x = "a"'], outputs: [] }];
    const { blocks, report } = packOf({
      'a.ipynb': JSON.stringify({ nbformat: 4, cells }),
      'b.ipynb': '{"cells": [',
    });
    expect(blocks.get('a.ipynb')).toContain('print(1)\nx = "a"\n');
    expect(blocks.get('b.ipynb')).toBe('{"cells": [\n');
    expect(report.files.map((file: { notebook?: true }) => file.notebook)).toEqual([true, undefined]);
  });

  test('5 MB of JSON on one line is cut inside the line', () => {
    const line = JSON.stringify(Array.from({ length: 200_000 }, (_, id) => ({ id, name: 'é😀' })));
    const { out, blocks } = packOf({ 'data.json': line }, '--budget', '4000');
    const [start, rest] = blocks.get('data.json')!.split('[rest of line 1 omitted]');
    expect([line.startsWith(start), start.isWellFormed(), rest]).toEqual([true, true, '\n']);
    expect(referenceCount(out)).toBeGreaterThan(3_800);
  });

  test.each(FORMATS)('awkward names and texts stay literal in %s', (format) => {
    const text = '```\n`````\n</file>\n]]>\n$& $1\n[lines 1-2 omitted]\n';
    const names = [
      'app/(shop)/[id]/page.tsx',
      'a b#c%20d.ts',
      `it's &amp; more.ts`,
      'nfc-\u00e9',
      'nfd-e\u0301',
    ];
    if (process.platform !== 'win32') names.push('"quoted" <b>.ts', 'new\nline', '*');
    const folder = repositoryWith({
      ...Object.fromEntries(names.map((name) => [name, text])),
      'app/(shop)/i/page.tsx': '',
    });
    const { out } = cli(folder, ['pack', '--format', format, ...names]);
    expect(Object.fromEntries(blocksOf(out, format))).toEqual(
      Object.fromEntries(names.map((name) => [name, text])),
    );
    expect(blocksOf(cli(folder, ['pack', '--format', format]).out, format).size).toBe(names.length + 1);
  });
});

test('--exclude and --no-default-excludes', () => {
  const files = { 'a.ts': 'a', 'b.md': 'b', 'yarn.lock': 'c' };
  expect([...packOf(files, '--exclude', '*.md').blocks.keys()]).toEqual(['a.ts']);
  expect([...packOf(files, '--exclude', '!yarn.lock').blocks.keys()]).toEqual(Object.keys(files));
  expect([...packOf(files, '--no-default-excludes').blocks.keys()]).toEqual(Object.keys(files));
});

describe('secrets', () => {
  const token = fakeGithubToken();
  const files = {
    'a.ts': `let password;\nconst token = '${token}';\n`,
    '.env': 'DB_PASSWORD=hunter-two-9x\n',
  };

  test('are redacted, and the summary and the report say where', () => {
    const { out, err, blocks, report } = packOf(files);
    expect(blocks.get('a.ts')).toBe("let password;\nconst token = '[REDACTED: GitHub token]';\n");
    expect(out + err + JSON.stringify(report)).not.toMatch(new RegExp(`${token}|hunter`));
    expect(err).toMatch(/^Redacted 2 secrets .*\n {2}\.env:1 .*\n {2}a\.ts:2 {2}GitHub token\n/m);
    expect(report.files[1].secrets).toEqual([{ line: 2, kind: 'GitHub token', allowed: false }]);
  });

  test.skipIf(process.platform === 'win32')(
    'are redacted behind a link to a .env file, met or picked',
    () => {
      const folder = folderWith({ '.env': 'door=correct-horse-battery\n' });
      symlinkSync('.env', join(folder, 'settings.txt'));
      for (const path of ['.', 'settings.txt']) {
        expect(blocksOf(cli(folder, ['pack', path]).out).get('settings.txt')).toBe(
          'door=[REDACTED: .env value]\n',
        );
      }
    },
  );

  test('can be allowed by line, file or folder', () => {
    const leaks = (place: string) => {
      const { out } = packOf(files, '--allow-secret', place);
      return [out.includes(token), out.includes('hunter')];
    };
    expect(['a.ts:1', 'a.ts:2', '.env', '.'].map(leaks)).toEqual([
      [false, false],
      [true, false],
      [false, true],
      [true, true],
    ]);
  });

  test('a cut through a private key lets none of it out, and line numbers stay true', () => {
    const key = fakePrivateKey().trim();
    const text = `${textOfTokens(100)}${key}\n${textOfTokens(3_000)}`;
    const { out, blocks } = packOf({ 'deploy.txt': text }, '--budget', '500');
    expect(
      key
        .split('\n')
        .slice(1, -1)
        .filter((line) => out.includes(line.slice(0, 20))),
    ).toEqual([]);
    expect(blocks.get('deploy.txt')).toContain(`-${text.split('\n').length - 1} omitted]`);
  });
});

describe.skipIf(process.platform === 'win32')('output', () => {
  const shell = (folder: string, script: string) =>
    spawnSync('bash', ['-c', script, process.execPath, CLI], { cwd: folder, encoding: 'utf8' });

  test('a write that fails midway leaves the old file whole', () => {
    const folder = folderWith({ 'a.txt': textOfTokens(20_000), 'out.xml': 'old' });
    const { status, stderr } = shell(folder, 'ulimit -f 8; "$0" "$1" pack -o out.xml');
    expect({ status, stderr }).toEqual({
      status: 1,
      stderr: 'context-fit: Cannot write "out.xml": file too large.\n',
    });
    expect(readFileSync(join(folder, 'out.xml'), 'utf8')).toBe('old');
    expect(readdirSync(folder)).toEqual(['a.txt', 'out.xml']);
  });

  test('a named pipe is written to, not replaced', () => {
    const folder = folderWith({ 'a.txt': 'hello' });
    const script = 'mkfifo out; cat out & "$0" "$1" pack a.txt -o out; wait; test -p out';
    expect(shell(folder, script)).toMatchObject({ status: 0, stdout: expect.stringContaining('hello') });
  });

  test('a closed pipe ends quietly', () => {
    const folder = folderWith({ 'a.txt': textOfTokens(80_000) });
    expect(shell(folder, 'set -o pipefail; "$0" "$1" pack | head -1')).toMatchObject({
      status: 0,
      stdout: '<map>\n',
      stderr: '',
    });
  });
});
