import { createReadStream } from 'node:fs';
import { baseName } from '../engine/model/uris';
import { safeName } from '../engine/render/layout';
import { decode } from '../node/documents/decode';
import { describeError, type FileSystem } from '../node/platform/fileSystem';
import { describeBytes, LIMITS, skipIfTooManyLines } from '../node/platform/limits';
import { withLinesForNuls } from '../node/sources/files/fileLists';
import type { FlagContext } from '../node/sources/source';
import { UsageError } from './flags';
import { tell } from './output';
import { readToLimit } from './packer';
import { existingUri } from './paths';
import { describeEncodings } from './report';

/** The text of a file, a pipe or `-` that a flag or an argument names, such as a log or a model's answer. */
export async function readText(
  path: string,
  fileSystem: FileSystem,
  encoding?: string,
): ReturnType<FlagContext['readText']> {
  const uri = existingUri(path);
  const subject = path === '-' ? 'Standard input' : JSON.stringify(path);
  const { kind, size } = await fileSystem.stat(uri);
  if (kind === 'folder') throw new UsageError(`${subject} is a folder, not a text.`);
  const overLimit = new UsageError(`${subject} is over the limit of ${describeBytes(LIMITS.fileBytes)}.`);
  if (size > LIMITS.fileBytes) throw overLimit;
  const bytes = await (path === '-' ? fileSystem.read(uri) : readPath(path));
  // A pipe or a device tells no size beforehand.
  if (bytes.length > LIMITS.fileBytes) throw overLimit;

  // A program's output is mostly UTF-8 whatever the project's files are, so --encoding only replaces a guess.
  const unstated = decode(withLinesForNuls(bytes));
  const decoded = unstated?.notes.encodingDoubt ? decode(bytes, encoding) : unstated;
  if (!decoded) throw new UsageError(`${subject} is not text.`);
  const tooLong = skipIfTooManyLines(decoded.text, LIMITS);
  if (tooLong) throw new UsageError(`${subject} is too large (${tooLong.detail}).`);
  tell(describeEncodings([decoded.notes], () => safeName(baseName(uri))));
  return { name: baseName(uri), text: decoded.text };
}

/** Not through `FileSystem`, which would not wait for a pipe such as `<(npm test)`. */
function readPath(path: string): Promise<Buffer> {
  return readToLimit(createReadStream(path, { end: LIMITS.fileBytes })).catch((error: unknown) => {
    throw new Error(`Cannot read ${JSON.stringify(path)}: ${describeError(error)}.`, { cause: error });
  });
}
