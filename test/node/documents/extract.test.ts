import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { LocalPacker } from '../../../src/node/packer/localPacker';
import { DISK, uriOfPath } from '../../../src/node/platform/disk';
import { LIMITS, type Limits } from '../../../src/node/platform/limits';
import { docxOf, paragraph, pdfOf, xlsxOf } from '../../support/documents';
import { type Files, folderWith, writeFiles } from '../../support/folders';
import { blocksOf } from '../../support/packs';
import { cli, DIST, localPacker, requestFor } from '../../support/product';
import { fakeCharacters, fakeGithubToken, fakePrivateKey } from '../../support/secrets';

const MB = 1024 * 1024;

/** Picks each file by name. */
async function pack(files: Files, limits: Partial<Limits> = {}) {
  const packer = new LocalPacker({ fileSystem: DISK, assets: DIST, limits: { ...LIMITS, ...limits } });
  const packed = await packer.pack(requestFor(folderWith(files), { picks: Object.keys(files) }));
  return { ...packed, ...packed.report, blocks: blocksOf(packed.text) };
}

describe('a document that is picked by name', () => {
  test('PDF: has its pages, and says which gave no text', async () => {
    const { blocks, files } = await pack({ 'a.PDF': pdfOf([['One', 'Two'], [], ['Three']]) });
    expect(blocks.get('a.PDF')).toBe(
      '# Page 1\n\nOne\nTwo\n\n# Page 2\n\n[This page has no text.]\n\n# Page 3\n\nThree\n',
    );
    expect(files[0]).toMatchObject({ extractedFrom: 'PDF', notExtracted: '1 of 3 pages: blank or scanned' });
  });

  test('PDF: has what was filled in and noted', async () => {
    const pageEntries =
      '/Annots[<</Subtype/Widget/FT/Tx/T(City)/V(Oslo)/Rect[0 0 9 9]>><</Subtype/Text/Contents(Check this)/Rect[0 0 9 9]>>]';
    const { blocks } = await pack({ 'a.pdf': pdfOf([['Form']], { pageEntries }) });
    expect(blocks.get('a.pdf')).toContain('Note: Check this');
    expect(blocks.get('a.pdf')).toContain('City: Oslo');
  });

  test('Word: has its headings, lists, tables and footnotes', async () => {
    const item = (text: string, level: number) =>
      paragraph(text, `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr>`);
    const cell = (text: string, merge = '') => `<w:tc><w:tcPr>${merge}</w:tcPr>${paragraph(text)}</w:tc>`;
    const body = [
      paragraph('Größe', '<w:pStyle w:val="berschrift2"/>'),
      '<w:p><w:r><w:t>snake_case</w:t><w:footnoteReference w:id="7"/></w:r></w:p>',
      item('First', 0) + item('Inner', 1) + item('Second', 0),
      `<w:tbl><w:tr>${cell('A', '<w:vMerge w:val="restart"/>')}${cell('B|C')}</w:tr>`,
      `<w:tr>${cell('', '<w:vMerge/>')}${cell('D')}</w:tr></w:tbl>`,
    ];
    const docx = docxOf(body.join(''), {
      styles: '<w:style w:type="paragraph" w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>',
      numbering:
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl><w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
      footnotes: `<w:footnote w:id="7">${paragraph('A note.')}</w:footnote>`,
    });
    expect((await pack({ 'a.docx': docx })).blocks.get('a.docx')).toBe(
      '## Größe\n\nsnake_case[^1]\n\n1. First\n   - Inner\n2. Second\n\n| A | B\\|C |\n|  | D |\n\n[^1]: A note.\n',
    );
  });

  test('Excel: has its sheets, with numbers and dates as they are read', async () => {
    const rows = [
      ['a\nb', undefined, true],
      [],
      [],
      [0.1 + 0.2, { days: 45292 }, { days: 45292.5 }, { days: 0.25 }],
    ];
    expect((await pack({ 'a.xlsx': xlsxOf({ Costs: rows, Spare: [] }) })).blocks.get('a.xlsx')).toBe(
      '# Sheet: Costs\n\n| a b |  | TRUE |\n\n| 0.3 | 2024-01-01 | 2024-01-01 12:00:00 | 06:00:00 |\n\n# Sheet: Spare\n\n[This sheet is empty.]\n',
    );
  });

  test('is cut along its sheets, within the budget', async () => {
    const rows = Array.from({ length: 500 }, (_, at) => [`item ${at}`, at * 7]);
    const root = folderWith({ 'a.xlsx': xlsxOf({ First: rows, Last: rows }) });
    const request = requestFor(root, { picks: ['a.xlsx'], settings: { budget: 2000 } });
    const { text, report } = await localPacker().pack(request);
    expect(report.tokens).toBeLessThanOrEqual(2000);
    expect(report.tokens).toBeGreaterThanOrEqual(1900);
    expect(text).toMatch(/# Sheet: First\n\n\| item 0 [^]*# Sheet: Last\n/);
  });

  test('has its secrets redacted, there and in other files', async () => {
    const [a, b, c] = [1, 2, 3].map(fakeGithubToken);
    const [password, key] = [fakeCharacters(16), fakePrivateKey()];
    const { text, files } = await pack({
      'a.pdf': pdfOf([[a, `password: ${password}`]]),
      'b.docx': docxOf(
        paragraph([b.slice(0, 9), b.slice(9)]) +
          key
            .split('\n')
            .map((line) => paragraph(line))
            .join(''),
      ),
      'c.xlsx': xlsxOf({ Keys: [[c, key]] }),
      'd.txt': `log in with ${password}\n`,
    });
    expect([a, b, c, password, key.split('\n')[2]].filter((secret) => text.includes(secret))).toEqual([]);
    expect(files.map(({ secrets }) => secrets?.length)).toEqual([2, 2, 2, 1]);
  });

  test('still gives away its secrets when it is no longer selected', async () => {
    const password = fakeCharacters(16);
    const root = folderWith({ 'a.pdf': pdfOf([[`password: ${password}`]]), 'b.txt': `try ${password}\n` });
    const secretSources = [{ uri: uriOfPath(join(root, 'a.pdf')) }];
    const { text } = await localPacker().pack({ ...requestFor(root, { picks: ['b.txt'] }), secretSources });
    expect(text).toContain('try [REDACTED');
  });

  test('is read once, and again when it changes', async () => {
    const root = folderWith({ 'a.docx': docxOf(paragraph('Old')) });
    const read = vi.fn((uri: string) => DISK.read(uri));
    const packer = new LocalPacker({ fileSystem: { ...DISK, read }, assets: DIST });
    const request = requestFor(root, { picks: ['a.docx'] });
    await packer.overview(request);
    read.mockClear();
    expect((await packer.pack(request)).text).toContain('Old');
    expect(read).not.toHaveBeenCalled();
    writeFiles(root, { 'a.docx': docxOf(paragraph('Newer, and longer')) });
    expect((await packer.pack(request)).text).toContain('Newer');
  });

  test('is not edited, nor made, by an answer', () => {
    const docx = docxOf(paragraph('Old'));
    const root = folderWith({ 'a.docx': docx });
    const block = (path: string, old: string) =>
      `${path}\n<<<<<<< SEARCH\n${old}=======\nNew\n>>>>>>> REPLACE\n`;
    const { code, out, err } = cli(root, ['apply'], { input: block('a.docx', 'Old\n') + block('b.pdf', '') });
    expect(code).toBe(1);
    expect(out + err).toContain('Word files are sent as text');
    expect(out + err).toContain('PDF files are sent as text');
    expect(readFileSync(join(root, 'a.docx'))).toEqual(docx);
  });
});

test('a document in a folder is skipped, with the way to include it', () => {
  const root = folderWith({ 'a.pdf': pdfOf([['Hello']]), 'b.txt': 'b\n' });
  const { out, err } = cli(root, ['pack']);
  expect(out).not.toContain('Hello');
  expect(err).toContain('a.pdf (pick it by name to include its text)');
  expect(cli(root, ['pack', '.', 'a.pdf']).out).toContain('Hello');
});

describe('a document that gives no text says why', () => {
  const COMPOUND = Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(600, 1)]);
  const hex = `<${'ab'.repeat(32)}>`;
  const trailerEntries = `/ID[${hex}${hex}]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${hex}/U${hex}>>`;
  const font =
    '/Subtype/Type0/BaseFont/X/Encoding/90ms-RKSJ-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/X/FontDescriptor<</FontName/X/Flags 4>>>>]';

  test.each([
    ['scan.pdf', pdfOf([[]]), 'a scan needs OCR'],
    ['locked.pdf', pdfOf([['a']], { trailerEntries }), 'encrypted'],
    ['japanese.pdf', pdfOf([['ab']], { font }), 'character map'],
    ['short.pdf', pdfOf([['a']]).subarray(0, 40), 'damaged'],
    ['short.docx', docxOf(paragraph('a')).subarray(0, 150), 'damaged'],
    ['empty.docx', docxOf(''), 'no text'],
    ['misnamed.xlsx', docxOf(paragraph('a')), 'no Excel file'],
    ['locked.xlsx', Buffer.concat([COMPOUND, Buffer.from('EncryptedPackage', 'utf16le')]), 'encrypted'],
    ['old.docx', COMPOUND, 'Office 97-2003'],
    ['old.xls', COMPOUND, 'Office 97-2003'],
  ])('%s', async (name, bytes, cause) => {
    const { skipped, blocks } = await pack({ [name]: bytes, 'other.txt': 'kept\n' });
    expect(skipped[0].detail).toContain(cause);
    expect([...blocks.keys()]).toEqual(['other.txt']);
  });
});

describe('a document that swells', () => {
  const large = () => docxOf(paragraph('a'.repeat(2 * MB)));

  test.each<[Partial<Limits>, string]>([
    [{ unpackedBytes: MB }, 'it unpacks to over 1 MB'],
    [{ fileBytes: MB }, 'its text is over 1 MB'],
    [{ extractionSeconds: 0 }, 'reading it takes over 0 seconds'],
  ])('is stopped by %o', async (limits, detail) => {
    expect((await pack({ 'a.docx': large() }, limits)).skipped).toMatchObject([
      { reason: 'too-large', detail },
    ]);
  });

  test('gains nothing by understating its size', async () => {
    const docx = large();
    docx.writeUInt32LE(100, docx.lastIndexOf('PK\x01\x02') + 24);
    expect((await pack({ 'a.docx': docx }, { unpackedBytes: MB })).skipped[0].detail).toContain('damaged');
  });

  test('is stopped by the memory that its streams take', async () => {
    const { skipped } = await pack(
      { 'a.pdf': pdfOf([Buffer.alloc(100 * MB, ' ')]) },
      { extractionMemory: 64 * MB },
    );
    expect(skipped[0].detail).toBe('reading it takes over 64 MB of memory');
  });

  test('counts toward the limit of all text', async () => {
    expect((await pack({ 'a.docx': large() }, { totalBytes: MB })).problem?.kind).toBe('over-limit');
  });
});
