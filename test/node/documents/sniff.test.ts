import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { decode } from '../../../src/node/documents/decode';
import { HEAD_BYTES, startsBinary } from '../../../src/node/documents/sniff';

const CODE = 'export const answer: number = 42;\n'.repeat(400);
const read = (content: Buffer, stated?: string) => {
  const decoded = decode(content, stated);
  return decoded && { text: decoded.text, notes: decoded.notes };
};
const bytes = (...parts: (string | number[] | Buffer)[]) =>
  Buffer.concat(parts.map((part) => Buffer.from(part)));
const noise = (outputLength: number) => createHash('shake256', { outputLength }).update('seed').digest();
const videoPacket = bytes([0x47, 0x40, 0x11, 0x10], noise(184));
const paddingPacket = bytes([0x47, 0x1f, 0xff, 0x10], Buffer.alloc(184, 0xff));

test.each([
  ['MPEG-TS video', bytes(...Array(50).fill(videoPacket))],
  ['MPEG-TS that starts with padding', bytes(...Array(50).fill(paddingPacket))],
  ['PNG', bytes([0x89], 'PNG\r\n\x1a\n\0\0\0\rIHDR', noise(100))],
  ['gzip', gzipSync(CODE)],
  ['tar of text', bytes('a.ts', Buffer.alloc(253), 'ustar\0', Buffer.alloc(249), CODE)],
  ['PDF in ASCII', bytes('%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n')],
  ['noise without NULs', bytes([...noise(4000)].filter(Boolean))],
  ['noise after a UTF-16 mark', bytes([0xff, 0xfe], noise(4000))],
  ['a table of 16-bit numbers', Buffer.from(Uint16Array.from({ length: 900 }, (_, at) => at * 7).buffer)],
  [
    'short records with length bytes',
    bytes('STORE0003', [0xfe], '\0\t\x04list\x10\x02\x02a1\x02\0b1\x02a2\x02\0b2', [0xff, 0xff]),
  ],
  ['zeros', Buffer.alloc(5000)],
  ['a few bytes', bytes([0, 1, 2])],
])('%s is binary, whatever encoding is stated', (_, content) => {
  expect(startsBinary(content)).toBe(true);
  for (const stated of [undefined, 'windows1252', 'utf16le']) expect(decode(content, stated)).toBeUndefined();
});

test.each([
  ['TypeScript', CODE],
  ['a coloured log', '\x1b[32mok\x1b[0m\x07\n'.repeat(50)],
  ['form feeds and overstrikes', 'N\bNA\bAM\bME\bE\n\f\n'],
  ['records with control codes between fields', '8=FIX.4.2\x019=65\x0135=A\x01\n'.repeat(50)],
  ['a character across the end of the head', `${'a\x01bc'.repeat(HEAD_BYTES / 4).slice(1)}語`],
])('%s is text', (_, text) => {
  expect(startsBinary(bytes(text).subarray(0, HEAD_BYTES))).toBe(false);
  expect(read(bytes(text))).toEqual({ text, notes: {} });
});

test('text followed by a payload is binary', () => {
  expect(decode(bytes(CODE, noise(3000)))).toBeUndefined();
});

test.each([
  ['early in source', "const separator = '", 1, "';\n"],
  ['late in source', CODE, 1, CODE],
  ['that pad a short log', 'started\n', 20_000, ''],
  ['that pad one word', 'Schlüsseltabellentyp\n', 512, ''],
  ['that pad a long log', CODE, 20_000, ''],
  ['in a hole of a log', 'started\n', 4096, CODE],
])('NULs %s are replaced and counted', (_, before, count, after) => {
  expect(read(bytes(before, Buffer.alloc(count), after))).toEqual({
    text: `${before}\uFFFD${after}`,
    notes: { badBytes: count },
  });
});
