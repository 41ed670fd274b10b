import { baseName, isWithin, relativePath } from '../../../engine/model/uris';
import { safeName } from '../../../engine/render/layout';
import { decode, type Decoded } from '../../documents/decode';
import { type FileSystem, skipForError } from '../../platform/fileSystem';
import { describeBytes } from '../../platform/limits';
import { PackError } from '../../platform/packError';

const MAX_BYTES = 8 * 1024 * 1024;
const NOTHING_PACKED = 'so nothing is packed';

export interface IgnoreFile {
  /** For messages. */
  readonly name: string;
  readonly lines: readonly string[];
  readonly notes: Decoded['notes'];
}

/**
 * Undefined if there is no such file. Throws `PackError` unless every rule can be read, since a lost rule lets in what
 * the user keeps out. Messages name the file from `root`.
 */
export async function readIgnoreFile(
  uri: string,
  root: string,
  fileSystem: FileSystem,
): Promise<IgnoreFile | undefined> {
  const name = safeName(isWithin(uri, root) ? relativePath(uri, root) : baseName(uri));
  const refusal = (why: string, fix: string): PackError =>
    new PackError(`${name} cannot be read whole, ${NOTHING_PACKED}: ${why}. ${fix}.`);
  const stat = await fileSystem.stat(uri).catch(() => undefined);
  if (stat?.kind !== 'file') return undefined;
  if (stat.size > MAX_BYTES) throw refusal(`it is larger than ${describeBytes(MAX_BYTES)}`, 'Shorten it');
  const bytes = await fileSystem.read(uri).catch((error: unknown) => {
    const { reason, detail = reason } = skipForError(error);
    if (reason !== 'missing') throw refusal(detail, 'Make it readable, or delete it');
  });
  if (!bytes) return undefined;

  const decoded = decode(bytes);
  const raw = Buffer.from(bytes).toString('latin1');
  if (mixesEncodings(raw, decoded)) {
    const why = 'it mixes UTF-16 with other text, as after ">>" in Windows PowerShell';
    throw refusal(why, 'Type its last lines again, and save it as UTF-8');
  }
  if (!decoded) throw refusal('it is not text', 'Save it as UTF-8');
  // Files that were joined keep their byte order marks, and DOS ended a file with Ctrl-Z.
  const lines = decoded.text
    .replaceAll('\uFEFF', '')
    .replaceAll('\x1a', '')
    .split(/\r\n?|\n/);
  const damaged = lines.findIndex((line) => line.includes('\uFFFD') && !line.startsWith('#'));
  if (damaged >= 0 && decoded.notes.badBytes)
    throw refusal(`line ${damaged + 1} has bytes that are not text`, 'Type it again, and save it as UTF-8');
  return { name, lines, notes: decoded.notes };
}

/** Git passes over the rules that it cannot read without a word, and it cannot read UTF-16. Throws `PackError`. */
export async function requireReadableByGit(uri: string, root: string, fileSystem: FileSystem): Promise<void> {
  const file = await readIgnoreFile(uri, root, fileSystem);
  const encoding = file?.notes.encoding ?? '';
  if (file && /^utf-(16|32)/.test(encoding)) {
    throw new PackError(
      `Git cannot read ${file.name}, ${NOTHING_PACKED}: it is ${encoding.toUpperCase()}, as from ">" in Windows PowerShell. Save it as UTF-8.`,
    );
  }
}

/** `raw` has one character for each byte. In UTF-16, a NUL stands beside each line end. */
function mixesEncodings(raw: string, decoded: Decoded | undefined): boolean {
  if (!decoded?.encoding.match(/^utf-(16|32)/)) return /\0[ -~\r\n]\0/.test(raw);
  // A few East Asian characters in a row can pass for a short line of ASCII, so a marked file needs a longer one.
  const narrowLine = decoded.hasByteOrderMark
    ? /[ -~]\r\n(?!\0)|[ -~]{3}\n$|[ -~]{8}\n(?!\0)/
    : /[ -~]\r?\n(?!\0)/;
  return narrowLine.test(raw) || raw.length % 2 === 1;
}
