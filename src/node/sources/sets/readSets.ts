import { skipForError } from '../../documents/skip';
import type { FileSystem } from '../../platform/fileSystem';
import { describeBytes } from '../../platform/limits';
import { PackError } from '../../platform/packError';
import { parseSets, type SetsFile } from './parse';
import { type SavedSet, SETS_FILE, setsFileUri } from './schema';

export interface StoredSetsFile extends SetsFile {
  /** '' if the file has none. It is no part of `text`. */
  readonly byteOrderMark: string;
}

const MAX_BYTES = 32 * 1024 * 1024;
const MAX_NAMES_SHOWN = 10;

/** A folder's sets; none if it has no such file. `unsaved` stands in for the file. Throws `PackError`. */
export async function readSets(
  folder: string,
  fileSystem: FileSystem,
  unsaved?: string,
): Promise<StoredSetsFile> {
  const whole = unsaved ?? (await storedText(setsFileUri(folder), fileSystem));
  const byteOrderMark = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  return { ...parseSets(folder, whole.slice(byteOrderMark.length)), byteOrderMark };
}

/** Throws `PackError` if there is none. `container` is the set that names this one. */
export function setNamed({ sets }: SetsFile, name: string, container?: string): SavedSet {
  const set = sets.get(name);
  if (set) return set;
  if (container !== undefined) {
    throw new PackError(`The set "${container}" contains "${name}", but ${SETS_FILE} has no such set.`);
  }
  const names = [...sets.keys()].slice(0, MAX_NAMES_SHOWN).map((known) => `"${known}"`);
  const known =
    names.length > 0 ? ` It has ${names.join(', ')}${sets.size > names.length ? ' and more' : ''}.` : '';
  throw new PackError(`There is no set "${name}" in ${SETS_FILE}.${known}`);
}

async function storedText(uri: string, fileSystem: FileSystem): Promise<string> {
  let bytes: Uint8Array;
  try {
    const { kind, size } = await fileSystem.stat(uri);
    if (kind !== 'file') throw new PackError(`${SETS_FILE} is not a file.`);
    if (size > MAX_BYTES) throw new PackError(`${SETS_FILE} is larger than ${describeBytes(MAX_BYTES)}.`);
    bytes = await fileSystem.read(uri);
  } catch (error) {
    if (error instanceof PackError) throw error;
    const { reason, detail = reason } = skipForError(error);
    if (reason === 'missing') return '';
    throw new PackError(`${SETS_FILE} cannot be read (${detail}).`);
  }
  try {
    // Strictly, since a guess would damage the file when it is written back.
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new PackError(`${SETS_FILE} is not UTF-8. Save it in that encoding.`);
  }
}
