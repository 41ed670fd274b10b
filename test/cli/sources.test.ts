import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILT_IN_PROMPTS } from '../../src/engine/model/prompts';
import { referenceCount } from '../support/counters';
import { folderWith, repositoryWith, runGit, writeFiles } from '../support/folders';
import { blocksOf, textOfTokens } from '../support/packs';
import { cli } from '../support/product';

const project = () =>
  folderWith({ 'src/a.ts': 'a1\na2\na3\na4\n', 'src/my b.py': 'b1\n', 'docs/c.md': 'c1\n', 'd.ts': 'd1\n' });

function packed(folder: string, args: string[], input?: string) {
  const { code, out, err } = cli(folder, ['pack', ...args], { input });
  expect(code, err).toBe(0);
  return Object.fromEntries(blocksOf(out));
}
const names = (...given: Parameters<typeof packed>) => Object.keys(packed(...given));

describe('files', () => {
  test('by line ranges, which add up', () => {
    expect(packed(project(), ['src/a.ts:2', 'src/a.ts:4-9'])).toEqual({
      'src/a.ts': '[line 1 omitted]\na2\n[line 3 omitted]\na4\n',
    });
    expect(packed(project(), ['src/a.ts', 'src/a.ts:2'])['src/a.ts']).toBe('a1\na2\na3\na4\n');
  });

  test('by glob, in the folders given or in all', () => {
    expect(names(project(), ['--include', '*.ts'])).toEqual(['d.ts', 'src/a.ts']);
    expect(names(project(), ['src', 'docs/c.md', '--include', '*.ts'])).toEqual(['docs/c.md', 'src/a.ts']);
  });

  test("by a model's answer, or a plain list", () => {
    expect(packed(project(), ['--files-from', '-'], 'Show me `src/a.ts:2-3` and docs/c.md.')).toEqual({
      'docs/c.md': 'c1\n',
      'src/a.ts': '[line 1 omitted]\na2\na3\n[line 4 omitted]\n',
    });
    expect(names(project(), ['--files-from', '-'], 'src/my b.py\nd.ts\n')).toEqual(['d.ts', 'src/my b.py']);
  });

  test('by an answer in prose, with what was understood and what was not', () => {
    const input =
      'The problem is not in d.ts. In `a.ts`, please send lines 3 to the end, and the last 20 lines.';
    const { out, err } = cli(project(), ['pack', '--files-from', '-'], { input });
    expect([...blocksOf(out)]).toEqual([['src/a.ts', '[lines 1-2 omitted]\na3\na4\n']]);
    expect(err).toContain(
      'Asked for: src/a.ts:3-end\nNamed but not asked for: d.ts\nNumbers not understood: last 20 lines\n',
    );
  });

  test('by a name that only one selected file has', () => {
    const folder = folderWith({ 'api/a.ts': 'x1\nx2\n', 'web/a.ts': 'y1\ny2\n' });
    const input = 'Send a.ts:2-2';
    expect(packed(folder, ['web', '--files-from', '-'], input)).toEqual({
      'web/a.ts': '[line 1 omitted]\ny2\n',
    });
    const env = { ...process.env, XDG_CACHE_HOME: folderWith() };
    expect(cli(folder, ['pack', '--files-from', '-'], { input, env }).err).toContain('Not found: a.ts\n');
  });

  test.each(['xml', 'markdown'])('by a pack in %s, which gives the same pack', (format) => {
    const folder = project();
    const { out } = cli(folder, ['pack', 'src/a.ts:2,4', 'd.ts', '--format', format]);
    expect(out).toContain('[line 3 omitted]');
    expect(cli(folder, ['pack', '--files-from', '-', '--format', format], { input: out }).out).toBe(out);
  });

  test('that a list names in vain are said', () => {
    const { err } = cli(project(), ['pack', '--files-from', '-'], { input: 'd.ts\nsrc/gone.ts\n' });
    expect(err).toContain('Not found: src/gone.ts\n');
  });

  test('by a stack trace, which comes along without its colours', () => {
    const trace = '\x1b[31mError: boom\x1b[0m\n    at run (/app/src/a.ts:3:1)\n';
    expect(packed(project(), ['--files-from', '-', '--log', '-'], trace)).toEqual({
      '(stdin)': 'Error: boom\n    at run (/app/src/a.ts:3:1)\n',
      'src/a.ts': 'a1\na2\na3\na4\n',
    });
  });

  test('need not be named by a text that is also the log', () => {
    const { code, out, err } = cli(project(), ['pack', '--files-from', '-', '--log', '-'], {
      input: '5 failed',
    });
    expect([code, [...blocksOf(out).values()]]).toEqual([0, ['5 failed\n']]);
    expect(err).toContain('names no file');
  });

  test('that lack the lines are said', () => {
    expect(cli(project(), ['pack', 'd.ts:9-12', 'src/a.ts:1']).err).toContain('No such lines: d.ts\n');
  });

  test('never include what the run writes', () => {
    const folder = project();
    cli(folder, ['pack', '-o', 'out.xml']);
    expect(cli(folder, ['pack', '--include', '*', '-o', 'out.xml']).code).toBe(0);
    expect([...blocksOf(readFileSync(join(folder, 'out.xml'), 'utf8')).keys()]).toHaveLength(4);
  });
});

test('git gives the changed files, their diff and the commits', () => {
  const folder = repositoryWith({ 'a.ts': 'a\n', 'b.ts': 'b\n', 'c.ts': 'c\n', 'same.ts': 's\n' });
  runGit(folder, 'add', '.');
  runGit(folder, 'commit', '-m', 'Start');
  runGit(folder, 'branch', 'base');
  writeFiles(folder, { 'a.ts': 'committed\n', 'b.ts': 'staged\n', 'c.ts': 'edited\n' });
  runGit(folder, 'commit', '-m', 'Change a', 'a.ts');
  runGit(folder, 'add', 'b.ts');

  expect(names(folder, ['--changed'])).toEqual(['b.ts', 'c.ts']);
  expect(names(folder, ['--staged'])).toEqual(['b.ts']);
  expect(names(folder, ['--since', 'base'])).toEqual(['a.ts', 'b.ts', 'c.ts']);
  expect(packed(folder, ['--staged', '--diff'])).toEqual({
    '(staged diff)/b.ts.diff': expect.stringContaining('-b\n+staged\n'),
  });
  const log = packed(folder, ['--since', 'base', '--commits', '5']);
  expect(log).toEqual({ '(commits since base)': expect.stringContaining('Change a') });
  expect(log['(commits since base)']).not.toContain('Start');
  for (const flags of [[], ['--diff'], ['--commits', '1']]) {
    const { code, err } = cli(folder, ['pack', '--since=--output=x', ...flags]);
    expect([code, err]).toEqual([1, expect.stringMatching(/^context-fit: .*"--output=x".*\n$/)]);
  }
  expect(readdirSync(folder)).not.toContain('x');
});

describe('--set', () => {
  const withSets = () => {
    const folder = project();
    const sets = { docs: { include: ['docs'], task: 'Is it clear?', prompts: ['concise'] } };
    writeFiles(folder, { '.vscode/context-fit.json': JSON.stringify({ version: 1, sets }) });
    return folder;
  };

  test('alone brings its task and prompts', () => {
    const { out } = cli(withSets(), ['pack', '--set', 'docs']);
    expect([...blocksOf(out).keys()]).toEqual(['docs/c.md']);
    expect(out).toContain(`${BUILT_IN_PROMPTS.concise.text}\n</instructions>\n\n<task>\nIs it clear?`);
    expect(cli(withSets(), ['pack', '--set', 'docs', '--task', 'Why?']).out).toContain('<task>\nWhy?');
  });

  test('beside other sources is one item, which the report names', () => {
    const { out } = cli(withSets(), ['pack', 'd.ts', '--set', 'docs', '-o', 'out.xml', '--report', '-']);
    expect(JSON.parse(out).files).toMatchObject([
      { path: 'd.ts' },
      { path: 'docs/c.md', sets: ['set docs'] },
    ]);
  });

  test('that does not exist is named', () => {
    const { code, err } = cli(withSets(), ['pack', '--set', 'doc']);
    expect([code, err]).toEqual([1, expect.stringContaining('"doc"')]);
  });
});

test('--cap limits a folder', () => {
  const folder = folderWith({ 'docs/a.txt': textOfTokens(3_000), 'b.txt': textOfTokens(3_000) });
  const { out, err } = cli(folder, ['pack', '--cap', 'docs=1k', '-o', 'out.xml', '--report', '-']);
  const [whole, capped] = JSON.parse(out).files;
  expect([whole.status, capped.asAsked]).toEqual(['whole', true]);
  expect(capped.keptTokens).toBeCloseTo(975, -2);
  expect(err).toContain('1 whole, 1 in part as asked');
});

test('prompts come by id, by name and by path, and count against the budget', () => {
  const folder = folderWith({
    '.github/prompts/audit.prompt.md': '---\nmode: ask\n---\nAudit it.\n',
    'mine.txt': 'Rhyme.',
    'a.txt': textOfTokens(5_000),
  });
  const prompts = ['explain', 'audit', 'mine.txt'].flatMap((name) => ['--prompt', name]);
  const { out } = cli(folder, [
    'pack',
    'a.txt',
    '--budget',
    '1000',
    ...prompts,
    '--instructions',
    'Be kind.',
  ]);
  expect(out).toContain(
    `<instructions>\n${BUILT_IN_PROMPTS.explain.text}\n\nAudit it.\n\nRhyme.\n\nBe kind.\n`,
  );
  expect(referenceCount(out)).toBeLessThanOrEqual(1_000);
});

describe('--split', () => {
  const texts = () => folderWith({ 'a.txt': textOfTokens(700), 'b.txt': textOfTokens(700) });

  test('writes numbered parts, and does not pack them the next time', () => {
    const folder = texts();
    for (const round of [1, 2]) {
      const { err } = cli(folder, ['pack', '--split', '1k', '-o', 'all.xml']);
      expect(err, `round ${round}`).toContain('into 2 parts of at most 1,000 (all.1.xml to all.2.xml)');
    }
    const parts = ['all.1.xml', 'all.2.xml'].map((name) => readFileSync(join(folder, name), 'utf8'));
    expect(parts.map((part) => /<file path="(.*)">/.exec(part)?.[1])).toEqual(['a.txt', 'b.txt']);
  });

  test('says which parts of an earlier run are left over', () => {
    const folder = texts();
    cli(folder, ['pack', '--split', '1k', '-o', 'all.xml']);
    expect(cli(folder, ['pack', '--split', '9k', '-o', 'all.xml']).err).toContain(
      'earlier run remain: all.2.xml\n',
    );
  });

  test('replaces no file of the user', () => {
    const folder = texts();
    writeFiles(folder, { 'notes.2.md': 'mine' });
    expect(cli(folder, ['pack', '--split', '1k', '-o', 'notes.md']).code).toBe(2);
    expect(readdirSync(folder)).toEqual(['a.txt', 'b.txt', 'notes.2.md']);
  });
});

test.each([
  [['src/a.ts:0-2'], 2, '0-2 in "src/a.ts:0-2" is not a range'],
  [['src/a.ts:5-2'], 2, 'is not a range'],
  [['src:1-2'], 2, '"src" is a folder'],
  [['--include', '*.rs'], 1, 'No file matches --include "*.rs"'],
  [['--log', 'src'], 2, '"src" is a folder'],
  [['--staged', '--since', 'main'], 2, 'not both'],
  [['--changed'], 1, 'git'],
  [['--commits', 'all'], 2, '--commits must be'],
  [['--cap', 'docs'], 2, 'PATH=TOKENS'],
  [['--prompt', 'reveiw'], 2, 'one of: review'],
  [['--split', '1k'], 2, 'needs -o'],
  [['--split', '1k', '--budget', '2k', '-o', 'x'], 2, 'not both'],
])('%j is refused in one line', (args, code, cause) => {
  const run = cli(project(), ['pack', ...args]);
  expect([run.code, run.out, run.err.split('\n').length]).toEqual([code, '', 2]);
  expect(run.err).toContain(cause);
});
