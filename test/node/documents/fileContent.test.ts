import { expect, test } from 'vitest';
import { Document } from '../../../src/engine/text/document';
import { decode } from '../../../src/node/documents/decode';
import { FileContent } from '../../../src/node/documents/fileContent';
import { fakeGithubToken } from '../../support/secrets';

async function documentOf(content: FileContent, path: string, allowedSecrets?: 'all') {
  return (await content.toDocument('file:///a', path, { allowedSecrets })) as Document;
}

test('one text under two names gets the sections of each language', async () => {
  const content = FileContent.of('a', '# Title\n\ndef run():\n    pass\n');
  const kinds = async (path: string) => (await documentOf(content, path)).sections.map(({ kind }) => kind);
  expect(await kinds('a.md')).toEqual(['heading']);
  expect(await kinds('b.py')).toEqual(['comment', 'definition']);
});

test('a document knows how its file was stored', async () => {
  const bytes = Buffer.from('\uFEFFone\r\ntwo\r\n', 'utf16le');
  expect(await documentOf(FileContent.of('a.txt', decode(bytes)!), 'a.txt')).toMatchObject({
    text: 'one\ntwo\n',
    storage: { encoding: 'utf-16le', hasByteOrderMark: true, lineEnd: '\r\n' },
    hash: 'c3f9c8c283a2b1f2f1896f27a01cbe3cddc0c9d93f752e4639035a0f5b36f6e8',
  });
});

test('its redactions lead back to the real text, and its notes hold none of that', async () => {
  const token = fakeGithubToken();
  const text = `first("${token}");\nsecond("${token}");\n`;
  const content = FileContent.of('a.js', text);
  const document = await documentOf(content, 'a.js');
  const restored = document.redactions.reduceRight(
    (result, { start, end, hiddenText }) => result.slice(0, start) + hiddenText + result.slice(end),
    document.text,
  );
  expect(restored).toBe(text);
  expect(JSON.stringify([document.text, document.notes])).not.toContain(token);
  expect((await documentOf(content, 'a.js', 'all')).text).toBe(text);
  expect(await documentOf(content, 'a.js')).toBe(document);
});
