import { isAscii, isUtf8 } from 'node:buffer';
import type { ReadNotes } from '../../engine/model/report';
import type { FileSystem } from '../platform/fileSystem';
import { canonicalEncoding, decodeAs, isWide, unitBytes } from './decoding/encodings';
import { type Guess, guessEncoding } from './decoding/guessEncoding';
import { byteOrderMark, unmarkedUtf16 } from './decoding/unicode';
import { hasBinaryPayload, HEAD_BYTES, startsBinary } from './sniff';

export { HEAD_BYTES, startsBinary } from './sniff';
export { isKnownEncoding } from './decoding/encodings';

export interface Decoded {
  readonly text: string;
  /** How the text was stored, such as "utf-8" or "shift_jis". iconv-lite knows it by this name. */
  readonly encoding: string;
  readonly hasByteOrderMark: boolean;
  readonly notes: Pick<ReadNotes, 'encoding' | 'encodingUncertain' | 'badBytes'>;
}

/** The text of a file, or undefined if it is binary. `encoding` is the editor's or the user's word. */
export function decode(content: Uint8Array, encoding?: string): Decoded | undefined {
  const all = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (startsBinary(all)) return undefined;

  const mark = byteOrderMark(all);
  const bytes = all.subarray(mark?.length);
  const stated = encoding === undefined ? undefined : canonicalEncoding(encoding);
  const known = mark?.encoding ?? knownEncoding(bytes, stated);
  if (!(known && isWide(known)) && hasBinaryPayload(bytes)) return undefined;

  // Legacy text is hardly ever valid UTF-8 too, so such a statement was probably meant for other files.
  const doubtful = known !== undefined && known !== 'utf-8' && !isWide(known) && isUtf8(bytes);
  const choice: Guess = known ? { encoding: known, certain: !doubtful } : guessEncoding(bytes);
  const decoded = decodeAs(bytes, choice.encoding);
  const { text, nuls } = withoutNuls(decoded.text);
  const badBytes = decoded.badBytes + nuls * unitBytes(choice.encoding);
  return {
    text,
    encoding: choice.encoding,
    hasByteOrderMark: mark !== undefined,
    notes: {
      ...(choice.encoding !== 'utf-8' && { encoding: choice.encoding }),
      ...(!choice.certain && { encodingUncertain: true }),
      ...(badBytes > 0 && { badBytes }),
    },
  };
}

function knownEncoding(bytes: Buffer, stated: string | undefined): string | undefined {
  const utf16 = unmarkedUtf16(bytes.subarray(0, HEAD_BYTES));
  if (stated && isWide(stated)) return stated === 'utf-16' ? (utf16 ?? 'utf-16le') : stated;
  // No narrow encoding can read UTF-16: a folder's setting was not meant for this file.
  if (utf16) return utf16;
  if (stated && !isAscii(bytes)) return stated;
  return isUtf8(bytes) ? 'utf-8' : undefined;
}

/** A NUL would end the text on a clipboard. A run becomes one U+FFFD, so that padding costs no tokens. */
function withoutNuls(text: string): { text: string; nuls: number } {
  if (!text.includes('\0')) return { text, nuls: 0 };
  let nuls = 0;
  const replaced = text.replace(/\0+/g, (run) => {
    nuls += run.length;
    return '\uFFFD';
  });
  return { text: replaced, nuls };
}

/** For files that need not exist, such as `.gitignore`. */
export async function readTextIfAny(fileSystem: FileSystem, uri: string): Promise<string | undefined> {
  try {
    if ((await fileSystem.stat(uri)).kind !== 'file') return undefined;
    return decode(await fileSystem.read(uri))?.text;
  } catch {
    return undefined;
  }
}
