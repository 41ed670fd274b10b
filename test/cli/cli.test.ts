import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { MODELS } from '../../src/engine/budget/modelTable';
import { referenceCount } from '../support/counters';
import { folderWith } from '../support/folders';
import { blocksOf, textOfTokens } from '../support/packs';
import { cli } from '../support/product';

const project = () =>
  folderWith({
    'src/big.txt': textOfTokens(20_000),
    'small.txt': textOfTokens(100),
    'logo.png': new Uint8Array(9),
  });
const json = (folder: string, name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'));

describe('pack', () => {
  test('writes the pack, a summary and the report', () => {
    const folder = project();
    const { code, out, err } = cli(folder, ['pack', '--budget', '8k', '--report', 'report.json']);
    const tokens = referenceCount(out);
    expect(code).toBe(0);
    expect(tokens).toBeLessThanOrEqual(8_000);
    expect(tokens).toBeGreaterThanOrEqual(7_600);
    expect(err).toBe(
      `Packed ${tokens.toLocaleString('en')} of 8,000 tokens for any-128k. 2 files: 1 whole, 1 cut.\n` +
        'Skipped (binary file): logo.png\n',
    );
    const report = json(folder, 'report.json');
    const keptTokens = referenceCount(
      blocksOf(out)
        .get('src/big.txt')!
        .replace(/^\[.*\n/gm, ''),
    );
    expect(report).toMatchObject({
      version: 1,
      budget: 8_000,
      tokens,
      exact: true,
      files: [
        { path: 'small.txt', tokens: 100, keptTokens: 100, status: 'whole', kept: [[1, 10]] },
        { path: 'src/big.txt', tokens: 20_000, keptTokens, status: 'cut', kept: [[1, keptTokens / 10]] },
      ],
      skipped: [{ path: 'logo.png', reason: 'binary' }],
    });
    expect(JSON.stringify(report)).not.toContain(folder);
  });

  test("a model's budget and tokenizer", () => {
    const folder = project();
    const { out } = cli(folder, ['pack', '--model', 'gpt-4', '--report', 'r.json']);
    expect(json(folder, 'r.json')).toMatchObject({
      budget: 5_734,
      tokens: referenceCount(out, 'cl100k_base'),
    });
    expect(cli(folder, ['pack', '--model', 'llama3-70b-8192']).err).toMatch(/^Packed ≈5,\d+ of 5,734 /);
  });

  test('standard input, a task that starts with a dash, and Markdown', () => {
    const args = ['pack', '-', '--task', '- why?', '--format', 'markdown'];
    const { out } = cli(folderWith(), args, { input: 'piped\n' });
    expect([...blocksOf(out, 'markdown')]).toEqual([['(stdin)', 'piped\n']]);
    expect(out).toMatch(/^# Task\n\n- why\?\n/);
  });

  test('after "=" a value may look like a flag, and the last of a repeated flag wins', () => {
    const args = ['pack', '-', '--task=--budget', '--format', 'html', '--format', 'xml'];
    expect(cli(folderWith(), args, { input: 'piped\n' }).out).toContain('<task>\n--budget\n</task>');
  });

  test('a pin joins the selection and stays whole', () => {
    const folder = folderWith({ 'a.txt': textOfTokens(9_000), 'b.txt': textOfTokens(2_000) });
    const { out } = cli(folder, ['pack', 'a.txt', '--pin', 'b.txt', '--budget', '3000']);
    expect(blocksOf(out).get('b.txt')).toBe(textOfTokens(2_000));
  });

  test('-o and --report are not packed into the next run', () => {
    const folder = project();
    const run = () => {
      expect(cli(folder, ['pack', '-o', 'out.xml', '--report', 'r.json']).out).toBe('');
      return readFileSync(join(folder, 'out.xml'), 'utf8');
    };
    expect(run()).toBe(run());
  });

  test.runIf(process.platform === 'linux')('nor is the file that standard output goes to', () => {
    const folder = folderWith({ 'a.txt': 'a' });
    const output = openSync(join(folder, 'out.xml'), 'w');
    cli(folder, ['pack'], { stdio: ['ignore', output, 'pipe'] });
    closeSync(output);
    expect([...blocksOf(readFileSync(join(folder, 'out.xml'), 'utf8')).keys()]).toEqual(['a.txt']);
  });

  test('a folder elsewhere is named from itself in the pack, and from here in the report', () => {
    const folder = folderWith({ 'here/x': '', 'there/src/a.ts': 'a\n' });
    const { out } = cli(join(folder, 'here'), ['pack', join(folder, 'there'), '--report', 'r.json']);
    expect([...blocksOf(out).keys()]).toEqual(['src/a.ts']);
    expect(json(folder, 'here/r.json').files).toMatchObject([
      { path: '../there/src/a.ts', name: 'src/a.ts' },
    ]);
  });

  test('nothing leaves the machine: it opens no connection', () => {
    const guard = `
      const refuse = () => process.exit(99);
      require('node:net').Socket.prototype.connect = refuse;
      require('node:dgram').Socket.prototype.send = refuse;
      require('node:dns').lookup = refuse;`;
    const folder = folderWith({ 'guard.cjs': guard, 'a.txt': textOfTokens(9_000) });
    const env = { ...process.env, NODE_OPTIONS: '--require ./guard.cjs' };
    expect(cli(folder, ['pack', '--budget', '2000', '--task', 'seven'], { env }).code).toBe(0);
  });
});

test('count', () => {
  const folder = project();
  expect(cli(folder, ['count']).out).toBe('   100  small.txt\n20,000  src/big.txt\n20,100  total, 2 files\n');
  expect(JSON.parse(cli(folder, ['count', '--json']).out)).toEqual({
    version: 1,
    tokens: 20_100,
    exact: true,
    files: [
      { path: 'small.txt', tokens: 100 },
      { path: 'src/big.txt', tokens: 20_000 },
    ],
    skipped: [{ path: 'logo.png', reason: 'binary' }],
  });
});

test('models, --help and --version', () => {
  const folder = folderWith();
  const { out } = cli(folder, ['models']);
  expect(out).toMatch(/^gpt-5 +400,000 +272,000 +128,000 {2}o200k_base$/m);
  expect(MODELS.filter((model) => !out.includes(`\n${model.id} `))).toEqual([]);
  expect(cli(folder, ['pack', '--budget', '--help'])).toMatchObject({
    code: 0,
    out: expect.stringContaining('--budget'),
  });
  expect(cli(folder, ['--version']).out).toBe(`${version}\n`);
});

test.each([
  [[], 2, 'Name a command'],
  [['pak'], 2, 'Unknown command "pak". Did you mean pack?'],
  [['pack', '--buget', '5'], 2, 'Unknown option "--buget". Did you mean --budget?'],
  [['pack', '--api-key=s3cret'], 2, 'Unknown option "--api-key". See context-fit --help.'],
  [['pack', '--constructor'], 2, 'Unknown option "--constructor".'],
  [['pack', '--budget'], 2, '--budget needs a value.'],
  [['pack', '--task', '--budget', '5'], 2, '--task needs a value.'],
  [['pack', '--no\nsuch'], 2, 'Unknown option "--no\\nsuch".'],
  [['mcp', '--max-lines', '5'], 2, '--max-lines must be a whole number, 10 or more, not 5.'],
  [['pack', '--budget', '0'], 2, '--budget must be a positive whole number'],
  [['pack', '--budget', '-5'], 2, '--budget must be a positive whole number'],
  [['pack', '--budget', '8.000'], 2, 'not "8.000"'],
  [['pack', '--format', 'html'], 2, '--format must be one of xml, markdown, not "html".'],
  [['pack', '--model', 'gpt4o'], 2, 'Unknown model "gpt4o". Did you mean "gpt-4o"?'],
  [['pack', 'no\nsuch'], 2, 'No such file or folder: "no\\nsuch".'],
  [['pack', '--pin', 'nope'], 2, 'No such file or folder: "nope".'],
  [['pack', '-o', 'x', '--report', './x'], 2, 'cannot go to the same place'],
  [['pack', 'small.txt', 'src', '-o', 'small.txt'], 2, '"small.txt" is both an input and an output.'],
  [['count', '--json=yes'], 2, '--json takes no value.'],
  [['models', 'gpt'], 2, 'Too many arguments for "models". Expected 0 arguments but got 1.'],
  [['pack', '--budget', '5'], 1, 'tokens over the budget of 5'],
  [['pack', '--pin', 'src', '--budget', '5000'], 1, 'pinned src/big.txt (20,000)'],
  [
    ['pack', 'logo.png'],
    1,
    'Nothing to pack: the selection holds no text files. Skipped (binary file): logo.png.',
  ],
  [['pack', '-o', 'no/such/out.xml'], 1, 'Cannot write "no/such/out.xml": no such file or directory.'],
])('%j exits %i with one line', (args, code, message) => {
  const run = cli(project(), args);
  expect(run).toMatchObject({ code, out: '', err: expect.stringContaining(message) });
  expect(run.err).toMatch(/^context-fit: [^\n]+\n$/);
});
