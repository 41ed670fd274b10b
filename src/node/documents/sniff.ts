import { isUtf8 } from 'node:buffer';
import { isWide } from './decoding/encodings';
import { byteOrderMark, isFalseUtf16, unmarkedUtf16 } from './decoding/unicode';

/** How much of a file `startsBinary` looks at. */
export const HEAD_BYTES = 8192;
const BLOCK_BYTES = 1024;

/** Formats that can pass for text: PDF, ar and tar. */
const SIGNATURE = /^(?:%PDF-\d\.\d ?[\r\n%]|!<arch>\n|[^]{257}ustar(?:\0| {2}\0))/;

/** MPEG-TS has a G every 188 bytes, and may open with packets that hold little else. */
const VIDEO = /^(?:G[^]{187}){4}/;

/** Control codes, but for those of terminals and old editors: bell to carriage return, Ctrl-Z and escape. */
// eslint-disable-next-line no-control-regex
const CONTROLS = /\0+|[\x01-\x06\x0e-\x19\x1c-\x1f]/g;

/** Whether a file is binary by its first `HEAD_BYTES` alone. `decode` asks this first, so the two agree. */
export function startsBinary(start: Uint8Array): boolean {
  const head = Buffer.from(start.buffer, start.byteOffset, Math.min(start.length, HEAD_BYTES));
  const mark = byteOrderMark(head);
  if (mark && isWide(mark.encoding)) {
    return mark.encoding.startsWith('utf-16') && isFalseUtf16(head, mark.encoding);
  }
  const raw = head.toString('latin1');
  if (SIGNATURE.test(raw)) return true;
  const controls = raw.match(CONTROLS);
  if (!controls || unmarkedUtf16(head)) return false;

  const nulRuns = controls.filter((run) => run.startsWith('\0'));
  const length = raw.length - nulRuns.join('').length;
  // Padding or a hole follows whole lines; in a binary header, NULs follow a few bytes of signature.
  if (nulRuns.length > 0 && !raw.includes('\n') && length < 16) return true;
  if (!isUtf8(withoutLastCharacter(head))) {
    if (VIDEO.test(raw)) return true;
    return controls.length > Math.max(length < 32 ? 0 : 2, length * 0.02) || nulRuns.length > 4;
  }
  // Valid UTF-8 with many control codes but no NULs is a delimited record, as in FIX logs.
  return controls.length > (nulRuns.length > 0 ? Math.max(2, length * 0.02) : length * 0.3);
}

/** Whether binary data follows a head of text, as in a self-extracting script. */
export function hasBinaryPayload(bytes: Buffer): boolean {
  const valid = isUtf8(bytes);
  if (valid && !bytes.includes(0)) return false;
  let total = 0;
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    const controls = bytes.toString('latin1', start, start + BLOCK_BYTES).match(CONTROLS)?.length ?? 0;
    // Compressed data has about 9% of them.
    if (!valid && controls > BLOCK_BYTES * 0.04) return true;
    total += controls;
  }
  return total > Math.max(8, bytes.length * 0.02);
}

/** A full head may end inside a character. */
function withoutLastCharacter(head: Buffer): Buffer {
  if (head.length < HEAD_BYTES) return head;
  const lastStart = head.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  return head.subarray(0, Math.max(lastStart, HEAD_BYTES - 4));
}
