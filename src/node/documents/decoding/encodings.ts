import { isUtf8 } from 'node:buffer';
import type Iconv from 'iconv-lite';

const REPLACEMENT = '\uFFFD';

/** The report's names, by VS Code's ids and usual labels without their punctuation. */
const NAMES = new Map(
  Object.entries({
    'utf-8': 'utf8 utf8bom utf8sig',
    'utf-16': 'utf16',
    'utf-16le': 'utf16le ucs2',
    'utf-16be': 'utf16be',
    'utf-32le': 'utf32le',
    'utf-32be': 'utf32be',
    shift_jis: 'shiftjis sjis cp932 windows31j',
    'euc-jp': 'eucjp',
    'euc-kr': 'euckr cp949',
    gbk: 'gb2312 cp936',
    big5: 'cp950',
    'big5-hkscs': 'big5hkscs',
    'koi8-r': 'koi8r',
    'koi8-u': 'koi8u',
    // As in browsers: files labelled Latin-1 use the quotes and dashes of Windows-1252.
    'windows-1252': 'latin1 iso88591',
  }).flatMap(([name, labels]) => labels.split(' ').map((label) => [label, name] as const)),
);

/** iconv-lite takes these too, but they are not encodings of a text file, or leave the byte order open. */
const REFUSED = /^(?:base64|hex|binary|utf7.*|utf32|ucs4.*|internal|sbcs|dbcs|constructor|proto|\d{0,2})$/;

export function isKnownEncoding(name: string): boolean {
  return canonicalEncoding(name) !== undefined;
}

export function canonicalEncoding(name: string): string | undefined {
  const label = name.toLowerCase().replace(/[^a-z\d]/g, '');
  const known = NAMES.get(label);
  if (known) return known;
  if (REFUSED.test(label) || !iconv().encodingExists(label)) return undefined;
  return label.replace(/^(?:windows|cp)(?=125\d$|874$)/, 'windows-').replace(/^iso8859/, 'iso-8859-');
}

export function unitBytes(encoding: string): number {
  if (encoding.startsWith('utf-32')) return 4;
  return encoding.startsWith('utf-16') ? 2 : 1;
}

export function isWide(encoding: string): boolean {
  return unitBytes(encoding) > 1;
}

/** What is not text in `encoding` becomes U+FFFD. */
export function decodeAs(bytes: Buffer, encoding: string): { text: string; badBytes: number } {
  if (encoding === 'utf-8') {
    const text = bytes.toString();
    return { text, badBytes: isUtf8(bytes) ? 0 : badUtf8Bytes(bytes, text) };
  }
  // Not TextDecoder: what it knows depends on the runtime, and some versions read Windows-1252 as Latin-1.
  const text = iconv().decode(bytes, encoding, { stripBOM: false });
  if (!isWide(encoding)) return { text, badBytes: occurrences(text, REPLACEMENT) };

  const rest = bytes.length % unitBytes(encoding);
  let badBytes = rest;
  const wellFormed = text.replace(/\p{Surrogate}/gu, () => {
    badBytes += unitBytes(encoding);
    return REPLACEMENT;
  });
  return { text: rest > 0 ? wellFormed + REPLACEMENT : wellFormed, badBytes };
}

/** All bytes but those of the characters that the file really holds, a true U+FFFD among them. */
function badUtf8Bytes(bytes: Buffer, text: string): number {
  const added = occurrences(text, REPLACEMENT) - occurrences(bytes, REPLACEMENT);
  return bytes.length - (Buffer.byteLength(text) - added * Buffer.byteLength(REPLACEMENT));
}

function occurrences(within: string | Buffer, wanted: string): number {
  let count = 0;
  for (let at = within.indexOf(wanted); at >= 0; at = within.indexOf(wanted, at + 1)) count++;
  return count;
}

let loaded: typeof Iconv | undefined;

/** Loaded on first use: most workspaces hold only UTF-8. */
function iconv(): typeof Iconv {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (loaded ??= require('iconv-lite') as typeof Iconv);
}
