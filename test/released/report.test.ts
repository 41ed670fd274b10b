import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, repositoryWith, runGit } from '../support/folders';
import { fakeGithubToken } from '../support/secrets';
import released from './0.1.0/surface.json';
import { byPath, numbered, output, packed } from './shop';

const TOO_MANY_BYTES = 200 * 1024 * 1024;
const FILES = {
  'plain.txt': numbered('line', 5),
  'wide.txt': Buffer.from('\ufefftext\n', 'utf16le'),
  'legacy.txt': Buffer.from('\xe0\xe1\xe2\n', 'latin1'),
  'damaged.txt': Buffer.concat([Buffer.from('\ufeffcafé '), Buffer.from([0xff])]),
  'notes.ipynb': JSON.stringify({
    nbformat: 4,
    metadata: {},
    cells: [{ cell_type: 'code', source: ['x = 1'] }],
  }),
  'token.txt': `\n${fakeGithubToken()}\n`,
  'logo.png': Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'),
  'node_modules/a.js': '',
  'huge.txt': 'text\n'.repeat(2_000),
};
const READ = {
  'plain.txt': { tokens: 20 },
  'wide.txt': { encoding: 'utf-16le' },
  'legacy.txt': { encodingUncertain: true },
  'damaged.txt': { badBytes: 1 },
  'notes.ipynb': { notebook: true },
  'token.txt': { secrets: [{ line: 2, kind: 'GitHub token', allowed: false }] },
};
const SKIPPED = {
  'logo.png': { reason: 'binary' },
  node_modules: { reason: 'dependencies', folder: true },
  'huge.txt': { reason: 'too-large', detail: expect.any(String) },
};

function folderOfEveryKind(more = {}) {
  const root = folderWith({ ...FILES, ...more });
  truncateSync(join(root, 'huge.txt'), TOO_MANY_BYTES);
  return root;
}

/** Such as `files.secrets.line`. */
function fieldsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value)) return value.flatMap(fieldsIn);
  return Object.entries(value).flatMap(([key, inner]) => [
    key,
    ...fieldsIn(inner).map((field) => `${key}.${field}`),
  ]);
}

function missingFields(fields: string[], ...reports: object[]) {
  const found = fieldsIn(reports);
  return fields.filter((field) => !found.includes(field));
}

/** Seen from another folder, a row's `path` and `name` differ. */
function expectNames(report, root: string) {
  expect(byPath(report.files)[`../${basename(root)}/plain.txt`].name).toBe('plain.txt');
  expect(byPath(report.skipped)[`../${basename(root)}/logo.png`].name).toBe('logo.png');
}

test('count --json has every released field', () => {
  const root = folderOfEveryKind();
  const report = JSON.parse(output(root, ['count', '--json']));
  const tokens = report.files.reduce((sum, file) => sum + file.tokens, 0);
  expect(report).toMatchObject({ version: 1, exact: true, tokens });
  expect(byPath(report.files)).toMatchObject(READ);
  expect(byPath(report.skipped)).toMatchObject(SKIPPED);

  const fromOutside = JSON.parse(output(folderWith(), ['count', root, '--json']));
  expectNames(fromOutside, root);
  expect(missingFields(released.report.count, report, fromOutside)).toEqual([]);
});

test('--report has every released field', () => {
  const root = folderOfEveryKind({
    '.vscode/context-fit.json': JSON.stringify({ version: 1, sets: { all: { include: ['.'] } } }),
    'range.txt': numbered('line', 100),
    'outline.txt': 'text\n',
    'long.ts': `${numbered('// filler', 900)}export function refundInvoice() {}\n${numbered('// filler', 900)}`,
  });
  const choices = ['range.txt:2-3', '--set', 'all', '--pin', 'plain.txt', '--outline', 'outline.txt'];
  const { report } = packed(root, [...choices, '--budget', '3000', '--task', 'Fix refundInvoice']);
  expect(report).toMatchObject({ version: 1, exact: true, budget: 3_000, tokens: expect.closeTo(3_000, -3) });
  expect(byPath(report.files)).toMatchObject(READ);
  expect(byPath(report.files)).toMatchObject({
    'plain.txt': { status: 'whole', keptTokens: 20, kept: [[1, 5]], pinned: true },
    'range.txt': { status: 'cut', lines: [[2, 3]], kept: [[2, 3]], asAsked: true, pinned: false },
    'outline.txt': { status: 'listed', keptTokens: 0, kept: [], mapOnly: true },
    'long.ts': { status: 'cut', sets: ['set all'] },
  });
  const [{ lines, why }] = byPath(report.files)['long.ts'].deductions;
  expect([lines[0] <= 901, lines[1] >= 901, typeof why]).toEqual([true, true, 'string']);
  expect(byPath(report.skipped)).toMatchObject(SKIPPED);
  expect(byPath(report.skipped)['logo.png'].sets).toEqual(['set all']);

  const fromOutside = packed(folderWith(), [root]).report;
  expectNames(fromOutside, root);
  expect(missingFields(released.report.pack, report, fromOutside)).toEqual([]);
});

test('--report gives every released status', () => {
  const many = Array.from({ length: 300 }, (_, n) => [
    `src/part${n % 30}/file${n}.txt`,
    numbered('line', 100),
  ]);
  const root = folderWith({ ...Object.fromEntries(many), 'pinned.txt': 'text\n' });
  const { report } = packed(root, ['--budget', '2000', '--pin', 'pinned.txt']);
  expect(report.files.map(({ status }) => status)).toEqual(expect.arrayContaining(released.report.statuses));
});

test('--report gives every released reason to skip', () => {
  const overlongName = 'x'.repeat(300);
  const sets = { gone: { include: ['gone.txt', overlongName] } };
  const root = repositoryWith({
    ...FILES,
    '.vscode/context-fit.json': JSON.stringify({ version: 1, sets }),
    '.gitignore': 'by-git.txt\n',
    '.contextfitignore': 'by-us.txt\n',
    'by-git.txt': 'text\n',
    'by-us.txt': 'text\n',
    'yarn.lock': 'text\n',
    'a.js.map': '{}\n',
    'a.min.js': 'a\n',
    'made.ts': '// @generated\n',
    id_rsa: 'text\n',
    'earlier.xml': '<map>\na.txt\n</map>\n\n<file path="a.txt">\na\n</file>\n',
    'docs/a.txt': 'text\n',
  });
  runGit(root, 'commit', '--allow-empty', '--message', 'Start');
  truncateSync(join(root, 'huge.txt'), TOO_MANY_BYTES);
  execFileSync('mkfifo', [join(root, 'pipe')]);
  const links = { broken: 'nowhere', loop: '.', twice: 'docs', outside: folderWith() };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));

  const skipped = [
    ...packed(root, []).report.skipped,
    ...packed(root, ['plain.txt', '--set', 'gone', '--diff', '--staged']).report.skipped,
  ];
  const expected = {
    binary: 'logo.png',
    ignored: 'by-git.txt',
    excluded: 'by-us.txt',
    'lock-file': 'yarn.lock',
    'source-map': 'a.js.map',
    minified: 'a.min.js',
    generated: 'made.ts',
    dependencies: 'node_modules',
    'key-file': 'id_rsa',
    'earlier-pack': 'earlier.xml',
    'too-large': 'huge.txt',
    missing: 'gone.txt',
    'no-changes': '(staged diff)',
    unreadable: overlongName,
    'special-file': 'pipe',
    'broken-link': 'broken',
    'link-loop': 'loop',
    'link-duplicate': 'twice',
    'link-outside': 'outside',
  };
  const { skipReasons } = released.report;
  expect(skipReasons.map((reason) => byPath(skipped)[expected[reason]]?.reason)).toEqual(skipReasons);
});
