import { isAscii, isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import type Iconv from 'iconv-lite';
import type { EncodingDoubt, ReadNotes } from '../../engine/model/report';
import type { FileSystem } from '../platform/fileSystem';
import { LIMITS } from '../platform/limits';
import { byteOrderMark, hasBinaryPayload, startsBinary, unmarkedUtf16 } from './sniff';

export interface Decoded {
  readonly text: string;
  /** How the text was stored, such as "utf-8" or "shift_jis". iconv-lite knows it by this name. */
  readonly encoding: string;
  readonly hasByteOrderMark: boolean;
  readonly notes: Pick<ReadNotes, 'encoding' | 'encodingUncertain' | 'encodingDoubt' | 'badBytes'>;
}

const REPLACEMENT = '\uFFFD';

/** The text of a file, or undefined if it is binary. `stated` is the encoding that the user chose for it. */
export function decode(content: Uint8Array, stated?: string): Decoded | undefined {
  const all = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (startsBinary(all)) return undefined;
  const mark = byteOrderMark(all);
  const bytes = all.subarray(mark?.length);
  const { encoding, doubt }: Choice = mark ?? chooseEncoding(bytes, stated && canonicalName(stated));
  if (unitBytes(encoding) === 1 && hasBinaryPayload(bytes)) return undefined;

  const { text, badBytes } = decodeAs(bytes, encoding);
  const notes: Decoded['notes'] = {
    ...((encoding !== 'utf-8' || doubt) && { encoding }),
    ...(doubt && { encodingUncertain: true, encodingDoubt: doubt }),
    ...(badBytes > 0 && { badBytes }),
  };
  return { text, encoding, hasByteOrderMark: mark !== undefined, notes };
}

/** `text` stored as `like` was, or undefined if the encoding lacks one of its characters. */
export function encode(text: string, like: Decoded, stated?: string): Uint8Array | undefined {
  // ASCII reads the same in every encoding, so only the user's choice tells how to store other characters.
  const isOpen = like.encoding === 'utf-8' && !like.hasByteOrderMark && isAscii(Buffer.from(like.text));
  const encoding = (isOpen && stated && canonicalName(stated)) || like.encoding;
  const marked = like.hasByteOrderMark ? `\uFEFF${text}` : text;
  const bytes =
    encoding === 'utf-8' ? Buffer.from(marked) : iconv().encode(marked, encoding, { addBOM: false });
  return decodeAs(bytes, encoding).text === marked ? bytes : undefined;
}

/** For files that need not exist, such as `.gitignore`. */
export async function readTextIfAny(fileSystem: FileSystem, uri: string): Promise<string | undefined> {
  try {
    const { kind, size } = await fileSystem.stat(uri);
    if (kind !== 'file' || size > LIMITS.fileBytes) return undefined;
    return decode(await fileSystem.read(uri))?.text;
  } catch {
    return undefined;
  }
}

export function isKnownEncoding(name: string): boolean {
  return canonicalName(name) !== undefined;
}

interface Choice {
  readonly encoding: string;
  readonly doubt?: EncodingDoubt;
}

function chooseEncoding(bytes: Buffer, stated: string | undefined): Choice {
  const utf16 = unmarkedUtf16(bytes);
  if (stated === 'utf-16') return { encoding: utf16 ?? 'utf-16le' };
  if (stated && unitBytes(stated) > 1) return { encoding: stated };
  // Before a stated 8-bit encoding, which may be a whole folder's and cannot read UTF-16.
  if (utf16) return { encoding: utf16, doubt: 'no-byte-order-mark' };
  if (isAscii(bytes)) return { encoding: 'utf-8' };
  if (!isUtf8(bytes)) return stated ? { encoding: stated } : { encoding: guess(bytes), doubt: 'not-utf-8' };
  return stated && stated !== 'utf-8' ? { encoding: stated, doubt: 'valid-utf-8' } : { encoding: 'utf-8' };
}

/** The detector reads only a few megabytes a second. */
const SAMPLE_BYTES = 32 * 1024;

function guess(bytes: Buffer): string {
  // The detector rules UTF-8 out at the first bad byte, which would garble all the rest of a damaged file.
  // One damaged byte also spoils the other bytes of its character, so the first few count as one.
  const utf8 = bytes.toString().replace(/\uFFFD{2,4}/, REPLACEMENT);
  const invalid = occurrences(utf8, REPLACEMENT) - occurrences(bytes, REPLACEMENT);
  if (invalid <= utf8.replace(/[^\x80-\uffff]+/g, '').length / 2) return 'utf-8';
  const start = Math.max(0, utf8.search(/[\x80-\uffff]/) - 8);
  return canonicalName(chardetng(bytes.subarray(start, start + SAMPLE_BYTES))) ?? 'windows-1252';
}

/** Node's own types leave WebAssembly out. */
declare const WebAssembly: {
  Module: new (code: Buffer) => object;
  Instance: new (module: object, imports: object) => { exports: Chardetng };
};

interface Chardetng {
  readonly memory: { readonly buffer: ArrayBuffer };
  __wbindgen_malloc(length: number): number;
  /** Writes the address and the length of the encoding's name at `result`. */
  detect(result: number, input: number, length: number): void;
}

/** Firefox's detector, called directly: its own wrapper imports WASM as a module, which Node 20 cannot. */
function chardetng(bytes: Buffer): string {
  const code = readFileSync(require.resolve('chardetng-wasm/dist/chardetng_wasm_bg.wasm'));
  const imports = { './chardetng_wasm_bg.js': { __wbindgen_throw: () => undefined } };
  const wasm = new WebAssembly.Instance(new WebAssembly.Module(code), imports).exports;
  const [result, input] = [wasm.__wbindgen_malloc(8), wasm.__wbindgen_malloc(bytes.length)];
  new Uint8Array(wasm.memory.buffer).set(bytes, input);
  wasm.detect(result, input, bytes.length);
  const [name = 0, length] = new Uint32Array(wasm.memory.buffer, result, 2);
  return Buffer.from(wasm.memory.buffer, name, length).toString();
}

/** What is not text in `encoding` becomes U+FFFD, and `badBytes` counts it. */
function decodeAs(bytes: Buffer, encoding: string): { text: string; badBytes: number } {
  const unit = unitBytes(encoding);
  // Not TextDecoder, which on Node 20 reads Windows-1252 as Latin-1.
  let text = encoding === 'utf-8' ? bytes.toString() : iconv().decode(bytes, encoding, { stripBOM: false });
  let badBytes = bytes.length % unit;
  if (badBytes > 0) text += REPLACEMENT;
  if (encoding === 'utf-8') badBytes = badUtf8Bytes(bytes, text);
  else if (unit === 1) badBytes = occurrences(text, REPLACEMENT);
  if (unit === 1 && !bytes.includes(0)) return { text, badBytes };

  // A NUL would end the text on a clipboard. A run becomes one U+FFFD, so that padding costs no tokens.
  text = text.replace(/\0+|\p{Surrogate}/gu, (run) => {
    badBytes += run.length * unit;
    return REPLACEMENT;
  });
  return { text, badBytes };
}

/** A U+FFFD that the file itself holds is not counted. */
function badUtf8Bytes(bytes: Buffer, text: string): number {
  if (isUtf8(bytes)) return 0;
  const added = occurrences(text, REPLACEMENT) - occurrences(bytes, REPLACEMENT);
  return bytes.length - Buffer.byteLength(text) + added * Buffer.byteLength(REPLACEMENT);
}

function occurrences(within: string | Buffer, wanted: string): number {
  let count = 0;
  for (let at = within.indexOf(wanted); at >= 0; at = within.indexOf(wanted, at + 1)) count++;
  return count;
}

function unitBytes(encoding: string): number {
  if (encoding.startsWith('utf-32')) return 4;
  return encoding.startsWith('utf-16') ? 2 : 1;
}

/** Other labels of an encoding, without their punctuation, by its name in the report. */
const ALIASES = Object.entries({
  'utf-8': ['utf8', 'utf8bom', 'utf8sig'],
  'utf-16le': ['ucs2'],
  shift_jis: ['shiftjis', 'sjis', 'cp932', 'windows31j'],
  'euc-kr': ['cp949'],
  gbk: ['gb2312', 'cp936'],
  big5: ['cp950'],
  cp866: ['ibm866'],
  // As in browsers: files labelled Latin-1 use the quotes and dashes of Windows-1252.
  'windows-1252': ['latin1', 'iso88591'],
});

/** iconv-lite takes these too, but they are not encodings of a text file, or leave the byte order open. */
const UNSUPPORTED =
  /^(?:base64|hex|binary|utf7.*|utf32|ucs4.*|internal|sbcs|dbcs|constructor|proto|\d{0,2})$/;

/** The usual spelling of any label, such as "windows-1251" for VS Code's "windows1251". */
function canonicalName(name: string): string | undefined {
  const label = name.toLowerCase().replace(/[^a-z\d]/g, '');
  const aliased = ALIASES.find(([, labels]) => labels.includes(label))?.[0];
  if (aliased) return aliased;
  if (UNSUPPORTED.test(label) || !iconv().encodingExists(label)) return undefined;
  return label
    .replace(/^(?:windows|cp)(?=125\d$|874$)/, 'windows-')
    .replace(/^iso8859/, 'iso-8859-')
    .replace(/^(?:utf|euc|koi8|big5)(?=.)/, '$&-');
}

/** Loaded at first use, since most workspaces hold only UTF-8. */
function iconv(): typeof Iconv {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('iconv-lite') as typeof Iconv;
}
