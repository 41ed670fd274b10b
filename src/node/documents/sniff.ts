// What a file's bytes tell before they are decoded: whether it is binary, and whether it is UTF-16 or UTF-32.
/* eslint-disable no-control-regex */
import { isUtf8 } from 'node:buffer';

/** How much of a file `startsBinary` looks at. */
export const HEAD_BYTES = 8192;
const BLOCK_BYTES = 1024;

/** Formats that can pass for text: PDF, ar and tar. */
const SIGNATURE = /^(?:%PDF-\d\.\d ?[\r\n%]|!<arch>\n|[^]{257}ustar(?:\0| {2}\0))/;
/** MPEG-TS has a G every 188 bytes, and may open with packets that hold little else. */
const VIDEO = /^(?:G[^]{187}){4}/;
/** Control codes, but for those of terminals and old editors: bell to carriage return, Ctrl-Z and escape. */
const ANY_CONTROL = /[\0-\x06\x0e-\x19\x1c-\x1f]/;
/** The same, as a bit for each code. */
const CONTROL_BITS = 0xf3ffc07f;

/** Whether a file is binary by its first `HEAD_BYTES` alone, which spares reading the rest. */
export function startsBinary(start: Uint8Array): boolean {
  const head = Buffer.from(start.buffer, start.byteOffset, Math.min(start.length, HEAD_BYTES));
  const marked = byteOrderMark(head)?.encoding;
  if (marked?.startsWith('utf-32')) return false;
  if (marked?.startsWith('utf-16')) {
    // An MPEG audio frame can begin with the same two bytes.
    const text = utf16Text(head, marked);
    return count(text, NOT_TEXT) > Math.max(2, text.length * 0.05);
  }
  const raw = head.toString('latin1');
  if (SIGNATURE.test(raw)) return true;
  if (!ANY_CONTROL.test(raw) || unmarkedUtf16(head)) return false;

  const { controls, nulRuns, nuls } = controlsIn(head);
  const length = raw.length - nuls;
  // In a padded log, NULs follow whole lines; in a binary header, they follow a few bytes of signature.
  if (nulRuns > 0 && !raw.includes('\n') && length < 16) return true;
  if (!isUtf8Head(head)) {
    if (VIDEO.test(raw)) return true;
    return controls > Math.max(length < 32 ? 0 : 2, length * 0.02) || nulRuns > 4;
  }
  // Valid UTF-8 with many control codes but no NULs is a delimited record, as in FIX logs.
  return controls > (nulRuns > 0 ? Math.max(2, length * 0.02) : length * 0.3);
}

/** A run of NULs counts as one control code. */
function controlsIn(bytes: Uint8Array): { controls: number; nulRuns: number; nuls: number } {
  const found = { controls: 0, nulRuns: 0, nuls: 0 };
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte >= 32 || !((CONTROL_BITS >> byte) & 1)) continue;
    if (byte === 0) found.nuls++;
    if (byte === 0 && at > 0 && bytes[at - 1] === 0) continue;
    found.controls++;
    if (byte === 0) found.nulRuns++;
  }
  return found;
}

/** Whether binary data follows a head of text, as in a self-extracting script. */
export function hasBinaryPayload(bytes: Buffer): boolean {
  const valid = isUtf8(bytes);
  if (valid && !bytes.includes(0)) return false;
  let total = 0;
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    const { controls } = controlsIn(bytes.subarray(start, start + BLOCK_BYTES));
    // About 9% of compressed data is control codes.
    if (!valid && controls > BLOCK_BYTES * 0.04) return true;
    total += controls;
  }
  return total > Math.max(8, bytes.length * 0.02);
}

/** UTF-32LE comes before UTF-16LE, whose mark begins its own. */
const MARKS = [
  { encoding: 'utf-8', bytes: [0xef, 0xbb, 0xbf] },
  { encoding: 'utf-32le', bytes: [0xff, 0xfe, 0, 0] },
  { encoding: 'utf-32be', bytes: [0, 0, 0xfe, 0xff] },
  { encoding: 'utf-16le', bytes: [0xff, 0xfe] },
  { encoding: 'utf-16be', bytes: [0xfe, 0xff] },
];

export function byteOrderMark(bytes: Buffer): { encoding: string; length: number } | undefined {
  const mark = MARKS.find((candidate) => candidate.bytes.every((byte, at) => bytes[at] === byte));
  return mark && { encoding: mark.encoding, length: mark.bytes.length };
}

const NOT_TEXT = /[\0-\x06\x0e-\x19\x1c-\x1f\x7f-\x9f\p{Surrogate}\p{Private_Use}\p{Unassigned}]/gu;
/** Latin to Khmer, and Vietnamese. One byte of each is a control code, so 8-bit text cannot pass for these. */
const ALPHABETIC = /[\t\n\r -~\xa0-\u06ff\u0904-\u137f\u1780-\u17ff\u1e00-\u1fff]/g;
/** Chinese, Japanese and Korean, with their punctuation. */
const EAST_ASIAN = /[\t\n\r -~\u2010-\u2026\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff5e]/g;

/** The byte order, if a file without a mark is UTF-16, which would otherwise pass for binary. */
export function unmarkedUtf16(bytes: Buffer): string | undefined {
  const head = bytes.subarray(0, HEAD_BYTES);
  const raw = head.toString('latin1');
  if (!/[\0-\x08\x0e-\x1a\x1c-\x1f]/.test(raw)) return undefined;
  const readings = ['utf-16le', 'utf-16be']
    .map((encoding) => ({ encoding, text: utf16Text(head, encoding) }))
    .filter(({ text }) => text.length >= 2 && isNearlyAllText(text));
  const alphabetic = readings.find(({ text }) => {
    // A table of small numbers reads as letters too, but has no spaces or line ends.
    const isSpaced = text.length < 12 || count(text, /[ \n\r]/g) >= text.length / 64;
    const letters = count(text, isSpaced ? ALPHABETIC : /[\t-~]/g);
    return letters >= Math.max(Math.min(4, text.length), text.length * 0.3);
  });
  if (alphabetic) return alphabetic.encoding;
  // Any two ASCII letters read as one Chinese character, so UTF-8 with NULs or with delimiters is ruled out.
  if (isUtf8Head(head) && !(raw.includes('\0') && /[\x01-\x08\x0e-\x1f]/.test(raw))) return undefined;
  return readings.find(({ text }) => count(text, EAST_ASIAN) >= Math.max(4, text.length * 0.95))?.encoding;
}

/** Its start rules most binaries out, and is quick to check. */
function isNearlyAllText(text: string): boolean {
  const most = text.length * 0.002;
  return (
    count(text.slice(0, 64).replace(/\p{Surrogate}$/u, ''), NOT_TEXT) <= most && count(text, NOT_TEXT) <= most
  );
}

/** Without the NULs that may pad it. */
function utf16Text(head: Buffer, encoding: string): string {
  const units = Buffer.from(head.subarray(0, head.length & ~1));
  let end = units.length;
  while (end > 0 && units.readUInt16LE(end - 2) === 0) end -= 2;
  return (encoding === 'utf-16be' ? units.swap16() : units).toString('utf16le', 0, end);
}

/** A full head may end inside a character. */
function isUtf8Head(head: Buffer): boolean {
  if (head.length < HEAD_BYTES) return isUtf8(head);
  const lastStart = head.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  return isUtf8(head.subarray(0, Math.max(lastStart, HEAD_BYTES - 4)));
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
