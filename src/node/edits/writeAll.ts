// Writes several files as one step, which can be taken back.
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { safeName } from '../../engine/render/layout';
import { DISK, pathOfUri } from '../platform/disk';
import { describeError, skipForError } from '../platform/fileSystem';
import { writeAtomically } from '../platform/writeAtomically';

export interface Write {
  readonly uri: string;
  /** For messages. */
  readonly path: string;
  /** Absent where there is no file. */
  readonly before?: Uint8Array;
  readonly after?: Uint8Array;
  /** The bytes are the UTF-8 of an editor's text, not those on the disk. */
  readonly isUnsaved?: boolean;
  /** The mode of a new file. One that was moved has that of its old self. */
  readonly mode?: number;
  readonly movedFrom?: string;
  /** After a deletion, the empty folders up to and including this one are removed. */
  readonly pruneUpTo?: string;
}

export interface Writer {
  /** Undefined if there is no such file. */
  read(write: Pick<Write, 'uri' | 'path' | 'isUnsaved'>): Promise<Uint8Array | undefined>;
  /** Gives what taking it back needs besides the bytes. */
  write(write: Write): Promise<Pick<Write, 'mode' | 'pruneUpTo'>>;
}

/** Makes all the writes or none, and gives those that take them back. The error says what became of the files. */
export async function writeAll(writes: readonly Write[], writer: Writer): Promise<Write[]> {
  for (const write of writes) {
    const [now, { before }] = [await writer.read(write), write];
    if (now && before ? Buffer.compare(now, before) !== 0 : now !== before)
      throw changedMeanwhile(write.path, now);
  }
  const undo: Write[] = [];
  for (const write of writes) {
    const { uri, path, before, after, isUnsaved } = write;
    try {
      const movedFrom = writes.find((other) => other.movedFrom === uri)?.uri;
      undo.unshift({
        uri,
        path,
        isUnsaved,
        movedFrom,
        before: after,
        after: before,
        ...(await writer.write(write)),
      });
    } catch (error) {
      const left: string[] = [];
      for (const back of undo) await writer.write(back).catch(() => left.push(safeName(back.path)));
      const outcome =
        left.length > 0 ? `These could not be put back: ${left.join(', ')}.` : 'No file was changed.';
      throw new Error(`Cannot write ${safeName(path)}: ${describeError(error)}. ${outcome}`, {
        cause: error,
      });
    }
  }
  return undo;
}

/** `now` is what the file holds, if it is there. */
export function changedMeanwhile(path: string, now: Uint8Array | undefined): Error {
  const change = now ? 'has changed' : 'has been moved or deleted';
  return new Error(`${safeName(path)} ${change} in the meantime. No file was changed.`);
}

export const DISK_WRITER: Writer = {
  read: ({ uri }) =>
    DISK.read(uri).catch((error: unknown) => {
      if (skipForError(error).reason !== 'missing') throw error;
      return undefined;
    }),
  write: (write) => new Promise((resolve) => resolve(writeToDisk(write))),
};

function writeToDisk({ uri, after, mode, movedFrom, pruneUpTo }: Write): Pick<Write, 'mode' | 'pruneUpTo'> {
  const path = pathOfUri(uri);
  if (!after) {
    const old = fs.statSync(path);
    fs.rmSync(path);
    prune(dirname(path), pruneUpTo);
    return { mode: old.mode };
  }
  const created = fs.mkdirSync(dirname(path), { recursive: true });
  try {
    writeAtomically(path, after, {
      mode: mode ?? (movedFrom === undefined ? undefined : fs.statSync(pathOfUri(movedFrom)).mode),
    });
  } catch (error) {
    prune(dirname(path), created);
    throw error;
  }
  return { pruneUpTo: created };
}

function prune(folder: string, top: string | undefined): void {
  // On Windows, `mkdirSync` gives its path with a prefix.
  const end = top?.replace(/^\\\\\?\\/, '');
  for (let at = folder; end && at.length >= end.length && fs.readdirSync(at).length === 0; at = dirname(at))
    fs.rmdirSync(at);
}
