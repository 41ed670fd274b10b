// Every command, flag and exit code of 0.1.0, through the built command line. Repeatable flags are given twice.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { type Files, folderWith } from '../support/folders';
import { serve } from '../support/loopback';
import { cli, CLI } from '../support/product';
import { fakeGithubToken } from '../support/secrets';
import cacheFolder from './0.1.0/cacheFolder.base64.json';
import released from './0.1.0/surface.json';
import { byPath, numbered, output, packed, shopWith } from './shop';

const { commands, exitCodes } = released.cli;
const ABC = { 'a.txt': numbered('apple', 5), 'b.md': numbered('bean', 5), 'c.ts': numbered('// corn', 5) };
/** About 2,500 and 10,000 tokens. */
const SIZES = {
  'm.txt': numbered('medium', 625),
  'l.txt': numbered('large', 2_200),
};

const pack = (files: Files, ...args: string[]) => packed(folderWith(files), args);
const packShop = (...args: string[]) => packed(shopWith(ABC), args);
const paths = ({ report }) => report.files.map(({ path }) => path).sort();
const rows = ({ report }) => byPath(report.files);

/** The flags that `pack` and `count` share. `run` gives a report. */
function readingChecks(run: (files: Files, ...args: string[]) => { report }) {
  return {
    '--model'() {
      expect(run(ABC, '--model', 'Claude-Haiku-4-5').report.exact).toBe(false);
    },
    '--exclude'() {
      expect(paths(run(ABC, '--exclude', '*.md', '--exclude', 'c.*'))).toEqual(['a.txt']);
    },
    '--no-default-excludes'() {
      const files = { 'made.ts': '// @generated\n', 'yarn.lock': 'locked\n' };
      expect(paths(run(files, '--no-default-excludes'))).toEqual(['made.ts', 'yarn.lock']);
    },
    '--encoding'() {
      const files = { 'a.txt': Buffer.from('caf\xe9\n', 'latin1') };
      expect(rows(run(files, '--encoding', 'koi8-r'))['a.txt'].encoding).toBe('koi8-r');
    },
    '--allow-secret'() {
      const twoSecrets = `${fakeGithubToken(1)}\n${fakeGithubToken(2)}\n`;
      const files = { 'a.txt': twoSecrets, 'b.txt': twoSecrets };
      expect(rows(run(files, '--allow-secret', 'a.txt', '--allow-secret', 'b.txt:2'))).toMatchObject({
        'a.txt': { secrets: [{ allowed: true }, { allowed: true }] },
        'b.txt': { secrets: [{ allowed: false }, { allowed: true }] },
      });
    },
  };
}

/** Packs with a server of embeddings, and gives the requests that it got. */
async function embeddingRequests(args: string[], cache: Files = {}) {
  const { url, heard } = await serve(({ body }) => {
    const embeddings = body.input.map((text) => [1, text.length % 7, 2]);
    return { body: { embeddings, data: embeddings.map((embedding, index) => ({ index, embedding })) } };
  });
  const cart = Array.from({ length: 100 }, (_, n) => `export const price${n} = ${n};\n`).join('');
  const task = ['--budget', '500', '--task', 'What does it cost?'];
  const endpoint = ['--embeddings-url', url, '--embeddings-model', 'mini'];
  // Not `cli`, which would block the server in this process.
  await promisify(execFile)(process.execPath, [CLI, 'pack', ...task, ...endpoint, ...args], {
    cwd: folderWith({ 'cart.ts': cart }),
    env: { ...process.env, XDG_CACHE_HOME: folderWith(cache), CONTEXT_FIT_EMBEDDINGS_KEY: 'open-sesame' },
  });
  return heard;
}

const PACK_CHECKS = {
  ...readingChecks(pack),
  '--include'() {
    expect(paths(pack(ABC, '--include', '*.md', '--include', '*.ts'))).toEqual(['b.md', 'c.ts']);
  },
  '--files-from'() {
    const root = folderWith({ ...ABC, list: 'a.txt\n' });
    const result = packed(root, ['--files-from', 'list', '--files-from', '-'], 'Show me c.ts:2-3\n');
    expect(paths(result)).toEqual(['a.txt', 'c.ts']);
    expect(rows(result)['c.ts'].lines).toEqual([[2, 3]]);
  },
  '--log'() {
    const root = folderWith({ 'build.log': '\x1b[31mBuild\x1b[0m failed\n' });
    const { text } = packed(root, ['--log', 'build.log', '--log', '-'], 'Tests failed\n');
    expect(text).toContain('Build failed');
    expect(text).toContain('Tests failed');
  },
  '--changed'() {
    expect(paths(packShop('--changed'))).toEqual(['edited.txt', 'staged.txt']);
  },
  '--diff'() {
    expect(packShop('--diff').text).toContain('-before\n+after\n');
  },
  '--staged'() {
    expect(paths(packShop('--staged'))).toEqual(['staged.txt']);
  },
  '--since'() {
    expect(paths(packShop('--since', 'release/1'))).toEqual(['committed.txt', 'edited.txt', 'staged.txt']);
  },
  '--commits'() {
    const { text } = packShop('--commits', '1');
    expect(text).toContain('Add the tax');
    expect(text).not.toContain('Open the shop');
  },
  '--set'() {
    const sets = JSON.stringify({
      version: 1,
      sets: { a: { include: ['a.txt'] }, b: { include: ['b.md'] } },
    });
    const files = { ...ABC, '.vscode/context-fit.json': sets };
    expect(paths(pack(files, '--set', 'a', '--set', 'b'))).toEqual(['a.txt', 'b.md']);
  },
  '--pin'() {
    expect(
      rows(pack({ ...ABC, ...SIZES }, '--budget', '4000', '--pin', 'a.txt', '--pin', 'm.txt')),
    ).toMatchObject({
      'a.txt': { pinned: true, status: 'whole' },
      'm.txt': { pinned: true, status: 'whole' },
      'l.txt': { pinned: false, status: 'cut' },
    });
  },
  '--outline'() {
    expect(rows(pack(ABC, '--outline', 'a.txt', '--outline', 'b.md'))).toMatchObject({
      'a.txt': { mapOnly: true, keptTokens: 0 },
      'b.md': { mapOnly: true, keptTokens: 0 },
      'c.ts': { status: 'whole' },
    });
  },
  '--cap'() {
    const capped = rows(pack(SIZES, '--cap', 'm.txt=200', '--cap', 'l.txt=1k'));
    expect(capped['m.txt'].keptTokens).toBeLessThanOrEqual(200);
    expect(capped['l.txt'].keptTokens).toBeLessThanOrEqual(1_000);
    expect(capped['l.txt'].keptTokens).toBeGreaterThan(500);
  },
  async '--embeddings-url'() {
    const requests = await embeddingRequests([]);
    expect(requests[0]).toMatchObject({
      path: '/v1/embeddings',
      headers: { authorization: 'Bearer open-sesame' },
    });
    expect(requests.flatMap(({ body }) => body.input).join()).toContain('price7');
  },
  async '--embeddings-model'() {
    expect((await embeddingRequests([]))[0].body.model).toBe('mini');
  },
  async '--embeddings-api'(value) {
    const [{ path }] = await embeddingRequests(['--embeddings-api', value]);
    expect(path).toBe({ openai: '/v1/embeddings', ollama: '/api/embed' }[value]);
  },
  '--budget'() {
    const spellings = { '8,000': 8_000, '1.5k': 1_500, '1M': 1_000_000 };
    for (const [typed, tokens] of Object.entries(spellings)) {
      expect(pack(ABC, `--budget=${typed}`).report.budget).toBe(tokens);
    }
  },
  '--task'() {
    expect(pack(ABC, '--task', '-1 is returned. Why?').text).toContain(
      '<task>\n-1 is returned. Why?\n</task>',
    );
  },
  '--prompt'() {
    const files = { 'a.txt': 'a\n', 'own.md': 'Be kind.\n', '.github/prompts/team.prompt.md': 'Be exact.\n' };
    const { text } = pack(
      files,
      'a.txt',
      ...[...released.prompts, 'team', 'own.md'].flatMap((id) => ['--prompt', id]),
    );
    const gists = ['Review', 'Explain', 'root cause', 'Write tests', 'No preamble', 'Be exact.', 'Be kind.'];
    expect(gists.filter((gist) => !text.includes(gist))).toEqual([]);
  },
  '--instructions'() {
    expect(pack(ABC, '--instructions', 'Be brief.').text).toContain(
      '<instructions>\nBe brief.\n</instructions>',
    );
  },
  '--strategy'(value) {
    const kept = rows(pack(SIZES, '--budget', '4000', '--strategy', value));
    const ratio = kept['l.txt'].keptTokens / kept['m.txt'].keptTokens;
    if (value === 'level') expect(ratio).toBeCloseTo(1, 1);
    else expect(kept['m.txt'].status).toBe('whole');
  },
  '--small-item-tokens'() {
    const kept = rows(pack(SIZES, '--budget', '9000', '--small-item-tokens', '3000'));
    expect(kept['m.txt'].status).toBe('whole');
  },
  '--floor-tokens'() {
    const kept = rows(pack(SIZES, '--budget', '3000', '--floor-tokens', '1000'));
    expect(kept['l.txt'].keptTokens).toBeGreaterThan(900);
  },
  '--format'(value) {
    expect(pack(ABC, '--format', value).text).toContain(
      { xml: '<file path="a.txt">', markdown: '## `a.txt`' }[value],
    );
  },
  '--line-numbers'() {
    expect(pack(ABC, '--line-numbers').text).toContain('\n3|apple 3\n');
  },
  '--map-only'() {
    const { text } = pack(ABC, '--map-only');
    expect(text).toContain('a.txt');
    expect(text).not.toContain('apple');
  },
  '--split'() {
    const root = folderWith(SIZES);
    output(root, ['pack', 'm.txt', '--split', '2k', '--output', 'part.xml']);
    expect(readFileSync(join(root, 'part.1.xml'), 'utf8')).toContain('medium 1\n');
    expect(readFileSync(join(root, 'part.2.xml'), 'utf8')).toContain('medium 625\n');
  },
  '--report'() {
    const json = output(folderWith(ABC), ['pack', 'a.txt', '--report', '-', '--output', 'pack.xml']);
    expect(JSON.parse(json).files).toMatchObject([{ path: 'a.txt' }]);
  },
  '--output'() {
    for (const flag of ['--output', commands.pack['--output'].short]) {
      const root = folderWith(ABC);
      expect(output(root, ['pack', flag, 'pack.xml'])).toBe('');
      expect(readFileSync(join(root, 'pack.xml'), 'utf8')).toContain('apple 1\n');
    }
  },
};

const count = (files: Files, ...args: string[]) => ({
  report: JSON.parse(output(folderWith(files), ['count', '--json', ...args])),
});

const COUNT_CHECKS = {
  ...readingChecks(count),
  '--json'() {
    expect(count(ABC, 'a.txt').report.tokens).toBe(20);
  },
};

describe.each(Object.entries({ pack: PACK_CHECKS, count: COUNT_CHECKS }))('%s', (command, checks) => {
  for (const [flag, { values = [''] }] of Object.entries(commands[command])) {
    for (const value of values) test(`${flag} ${value}`, () => checks[flag](value));
  }
});

test('a path is a file, its lines, a folder or standard input, and may follow "--"', () => {
  const root = folderWith({ ...ABC, 'docs/d.md': 'date\n', '-e.txt': 'elder\n' });
  const text = output(root, ['pack', 'a.txt:1-2,5', 'docs', '-', '--', '-e.txt'], 'piped\n');
  const lines = ['apple 2', 'apple 3', 'apple 5', 'bean 1', 'date', 'elder', 'piped'];
  expect(lines.filter((line) => text.includes(`\n${line}\n`))).toEqual([
    'apple 2',
    'apple 5',
    'date',
    'elder',
    'piped',
  ]);
});

test('count lists the tokens of each file', () => {
  expect(output(folderWith(ABC), ['count'])).toMatch(/^ *20 +a\.txt$/m);
});

test('models lists every released model', () => {
  const listed = output(folderWith(), ['models']).match(/^\S+/gm);
  expect(released.models.filter((id) => !listed.includes(id))).toEqual([]);
});

test.each([...released.cli.help, 'pack --help'])('%s prints help', (args) => {
  expect(output(folderWith(), args.split(' '))).toMatch(/usage:[^]*pack/i);
});

test.each(['--version', 'pack --version'])('%s prints the version', (args) => {
  expect(output(folderWith(), args.split(' '))).toBe(`${version}\n`);
});

test.each([
  ['pack a.txt', 'done'],
  ['pack --pin a.txt --budget 5', 'failed'],
  ['pack --exclude *', 'failed'],
  ['pack --set none', 'failed'],
  ['pack -o a.txt/pack.xml', 'failed'],
  ['', 'wrongUsage'],
  ['no-such-command', 'wrongUsage'],
  ['pack --no-such-flag', 'wrongUsage'],
  ['pack --budget', 'wrongUsage'],
  ['pack --budget much', 'wrongUsage'],
  ['pack --format none', 'wrongUsage'],
  ['pack --model none', 'wrongUsage'],
  ['count none.txt', 'wrongUsage'],
  ['mcp none', 'wrongUsage'],
])('"%s" exits as %s', (args, meaning) => {
  expect(cli(folderWith(ABC), args.split(' ').filter(Boolean)).code).toBe(exitCodes[meaning]);
});

test('passages whose vectors 0.1.0 cached are not sent again', async () => {
  const cache = Object.entries(cacheFolder).map(([path, bytes]) => [path, Buffer.from(bytes, 'base64')]);
  const sent = (await embeddingRequests([], Object.fromEntries(cache))).flatMap(({ body }) => body.input);
  expect(sent).toContain('What does it cost?');
  expect(sent.join()).not.toContain('price7');
});
