import { describe, expect, it } from 'vitest';
import { rowText, withFiguresFirst } from '../../../../src/vscode/features/filesView/rowText';
import { topNodes } from '../../../../src/vscode/features/filesView/treeModel';
import { file, fitOf, uriOf } from '../../fits';

async function firstRow(given) {
  const fit = fitOf(given);
  return rowText((await topNodes(fit, 'name'))[0], fit);
}

const cut = file('a.ts', 12_400, {
  keptTokens: 3_100,
  kept: [
    [1, 40],
    [90, 90],
  ],
});

const mapped = file('d/m.ts', 900, { keptTokens: 0, status: 'listed', mapOnly: true });

describe('a row', () => {
  it.each([
    ['950', { files: [file('a.ts', 950)] }],
    ['≈950', { files: [file('a.ts', 950)], exact: false }],
    ['12.4k → 3.1k', { files: [cut] }],
    ['12.4k', { files: [cut], problem: { kind: 'cannot-fit', message: '' } }],
    ['100 → 0', { files: [file('a.ts', 100, { keptTokens: 0, status: 'listed' })] }],
    ['100 · pinned', { files: [file('a.ts', 100, { pinned: true })] }],
    ['300 → 150', { files: [file('d/a.ts'), file('d/b.ts', 200, { keptTokens: 50 })] }],
    ['100 · 1/3', { files: [file('d/a.ts')], unticked: ['d/b.ts', 'd/e/c.ts'] }],
    ['100 · encoding?', { files: [file('a.ts', 100, { encoding: 'gbk', encodingUncertain: true })] }],
    ['not read', { problem: { kind: 'over-limit', message: '' } }],
    ['900 · map only', { files: [{ ...mapped, uri: uriOf('m.ts') }] }],
    ['900 · map only', { files: [mapped] }],
    ['1k → 100 · 1 map only', { files: [mapped, file('d/a.ts')] }],
    ['0/1', { unticked: ['d/b.ts'] }],
    ['binary file', { skipped: [{ uri: uriOf('a.png'), path: 'a.png', reason: 'binary' }] }],
    ['all skipped', { skipped: [{ uri: uriOf('d/a.png'), path: 'd/a.png', reason: 'binary' }] }],
  ])('reads "%s"', async (description, given) => {
    expect((await firstRow(given)).description).toBe(description);
  });

  it.each([
    [[], { badBytes: 0 }],
    [['Read as gbk.'], { encoding: 'gbk' }],
    [
      [
        'Read as gbk (guessed: not valid UTF-8).',
        'To choose another, use Reopen with Encoding or set files.encoding.',
      ],
      { encoding: 'gbk', encodingUncertain: true, encodingDoubt: 'not-utf-8' },
    ],
    [['2 invalid bytes replaced by \ufffd.'], { badBytes: 2 }],
    [['A notebook, packed as the text of its cells.'], { notebook: true }],
    [
      ['2 secrets redacted.', '1 secret allowed.'],
      { secrets: [{ allowed: false }, { allowed: true }, { allowed: false }] },
    ],
  ])('tells how its file was read: %j', async (sentences, notes) => {
    expect((await firstRow({ files: [file('a.ts', 100, notes)] })).details).toEqual([
      '100 tokens.',
      'Kept whole.',
      ...sentences,
    ]);
  });

  it("gives a skipped file's reason and detail", async () => {
    const skipped = [{ uri: uriOf('a.csv'), path: 'a.csv', reason: 'excluded', detail: '*.csv' }];
    expect((await firstRow({ skipped })).details).toEqual(['Skipped: excluded (*.csv).']);
  });

  it('says why the first few parts were kept', async () => {
    const deductions = [90, 1, 11, 21].map((line) => ({
      lines: [line, line === 90 ? 90 : line + 8],
      why: `defines f${line}`,
    }));
    expect((await firstRow({ files: [{ ...cut, deductions }] })).details.slice(1, -2)).toEqual([
      'Cut because the selection exceeds the 8,000-token budget; what the task needs stays first.',
      'Kept for the task:',
      '• Line 90: defines f90.',
      '• Lines 1–9: defines f1.',
      '• Lines 11–19: defines f11.',
      '• 1 more part.',
    ]);
  });

  it('does not call a map-only file cut', async () => {
    expect((await firstRow({ files: [mapped] })).details).toEqual(['900 tokens.', '1 file, 1 map only.']);
    expect((await firstRow({ files: [{ ...mapped, uri: uriOf('m.ts') }] })).details).toEqual([
      '900 tokens.',
      'Map only: its text is left out.',
    ]);
  });

  it('says why a file is cut, and which lines it keeps', async () => {
    expect((await firstRow({ files: [cut] })).details).toEqual([
      'Keeps 3,100 of 12,400 tokens.',
      'Cut because the selection exceeds the 8,000-token budget; larger files give up more.',
      'Lines kept: 1–40, 90.',
      'Pin it to keep it whole.',
    ]);
  });
});

it.each([
  ['12.4k → 3.1k · cap 4k', '→3.1k a.ts', 'cap 4k'],
  ['≈12.4k → 3.1k', '→≈3.1k a.ts', ''],
  ['≈12.4k → 0', '→0 a.ts', ''],
  ['≈950 · pinned', '≈950 · a.ts', 'pinned'],
  ['binary file', 'a.ts', 'binary file'],
])('in a narrow view, %j goes before the name', (wide, label, description) => {
  expect(withFiguresFirst('a.ts', wide)).toEqual({ label, description });
});
