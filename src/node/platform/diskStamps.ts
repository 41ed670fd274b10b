import { type Stats, statSync } from 'node:fs';
import { isOnDisk, pathOfUri, stampOf } from './disk';

/** A file's times move in steps of up to 16 ms, so a second change may leave them as they are. */
const SETTLING_MS = 50;

/** How files and folders stood, as JSON data. Null is for one that was not there. A folder changes when an entry comes or goes. */
export type Stamps = readonly (readonly [path: string, stamp: number | null])[];

/** For work that began at `startedAt` and has read them. Undefined if it cannot be known that they are as it saw them. */
export function stampsOf(uris: Iterable<string>, startedAt: number): Stamps | undefined {
  const stamps: Stamps[number][] = [];
  for (const uri of uris) {
    if (!isOnDisk(uri)) return undefined;
    const path = pathOfUri(uri);
    const stats = statOf(path);
    if (stats && stats.ctimeMs > startedAt - SETTLING_MS) return undefined;
    stamps.push([path, stats ? stampOf(stats) : null]);
  }
  return stamps;
}

export function areCurrent(stamps: Stamps | undefined): boolean {
  return (
    stamps?.every(([path, stamp]) => {
      const stats = statOf(path);
      return (stats ? stampOf(stats) : null) === stamp;
    }) ?? false
  );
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
