import { describe, expect, it } from 'vitest';
import { rowText } from '../../../src/vscode/tree/rowText';
import { topNodes } from '../../../src/vscode/tree/treeModel';
import { file, fitOf, uriOf } from '../fits';

function firstRow(given) {
  const fit = fitOf(given);
  return rowText(topNodes(fit, 'name')[0], fit);
}

const cut = file('a.ts', 12_400, {
  keptTokens: 3_100,
  kept: [
    [1, 40],
    [90, 90],
  ],
});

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
    ['0/1', { unticked: ['d/b.ts'] }],
    ['binary file', { skipped: [{ uri: uriOf('a.png'), path: 'a.png', reason: 'binary' }] }],
    ['all skipped', { skipped: [{ uri: uriOf('d/a.png'), path: 'd/a.png', reason: 'binary' }] }],
  ])('reads "%s"', (description, given) => {
    expect(firstRow(given).description).toBe(description);
  });

  it.each([
    [[], { badBytes: 0 }],
    [['Read as gbk.'], { encoding: 'gbk' }],
    [
      ['Read as gbk, which is a guess. If it is wrong, use Reopen with Encoding.'],
      { encoding: 'gbk', encodingUncertain: true },
    ],
    [['2 invalid bytes replaced by \ufffd.'], { badBytes: 2 }],
    [['A notebook, packed as the text of its cells.'], { notebook: true }],
    [
      ['2 secrets redacted.', '1 secret allowed.'],
      { secrets: [{ allowed: false }, { allowed: true }, { allowed: false }] },
    ],
  ])('tells how its file was read: %j', (sentences, notes) => {
    expect(firstRow({ files: [file('a.ts', 100, notes)] }).details).toEqual([
      '100 tokens.',
      'Kept whole.',
      ...sentences,
    ]);
  });

  it("gives a skipped file's reason and detail", () => {
    const skipped = [{ uri: uriOf('a.csv'), path: 'a.csv', reason: 'excluded', detail: '*.csv' }];
    expect(firstRow({ skipped }).details).toEqual(['Skipped: excluded (*.csv).']);
  });

  it('says why a file is cut, and which lines it keeps', () => {
    expect(firstRow({ files: [cut] }).details).toEqual([
      'Keeps 3,100 of 12,400 tokens.',
      'Cut because the selection exceeds the 8,000-token budget; larger files give up more.',
      'Lines kept: 1–40, 90.',
      'Pin it to keep it whole.',
    ]);
  });
});
