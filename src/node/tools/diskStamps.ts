import { type Stats, statSync } from 'node:fs';
import { isOnDisk, pathOfUri } from '../platform/disk';

/** A file's times move in steps of up to 16 ms, so a second change may leave them as they are. */
const SETTLING_MS = 50;

type Stamp = Pick<Stats, 'mtimeMs' | 'ctimeMs' | 'size' | 'ino'>;

/**
 * Notes how files and folders stand, after work that began at `startedAt` has read them. The result tells whether all
 * are still as that work saw them, and says no where it cannot know. A folder changes when an entry comes or goes.
 */
export function stampsOf(uris: Iterable<string>, startedAt: number): () => boolean {
  const stamps: { readonly path: string; readonly stamp: Stamp | undefined }[] = [];
  for (const uri of uris) {
    if (!isOnDisk(uri)) return () => false;
    const path = pathOfUri(uri);
    const stats = statOf(path);
    if (stats && stats.ctimeMs > startedAt - SETTLING_MS) return () => false;
    const stamp = stats && {
      mtimeMs: stats.mtimeMs,
      ctimeMs: stats.ctimeMs,
      size: stats.size,
      ino: stats.ino,
    };
    stamps.push({ path, stamp });
  }
  return () => stamps.every(({ path, stamp }) => isSame(statOf(path), stamp));
}

/** False on file systems such as FAT, whose times are coarse, and on which Windows does not update a folder's. */
export function hasFineTimes(uri: string): boolean {
  const stats = isOnDisk(uri) ? statOf(pathOfUri(uri)) : undefined;
  return stats !== undefined && stats.ctimeMs % 10 !== 0;
}

/** Not through `FileSystem`, whose promises and URIs would cost several times the call itself. */
function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function isSame(a: Stamp | undefined, b: Stamp | undefined): boolean {
  return a?.mtimeMs === b?.mtimeMs && a?.ctimeMs === b?.ctimeMs && a?.size === b?.size && a?.ino === b?.ino;
}
