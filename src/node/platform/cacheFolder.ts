import * as fs from 'node:fs';
import { join } from 'node:path';

/** A folder of ours in the user's cache folder. Rejects for a user without a home folder. */
export async function cacheFolder(name: string): Promise<string> {
  // Imported late, because it is the import that throws.
  const { default: envPaths } = await import('env-paths');
  return join(envPaths('context-fit', { suffix: '' }).cache, name);
}

/** Of all the files in and below a folder; 0 if there is none. */
export function sizeOnDisk(path: string): number {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return fs.readdirSync(path).reduce((total, name) => total + sizeOnDisk(join(path, name)), 0);
}

/** Removes the entries of a folder that were touched longest ago, until the rest is within `maxBytes`. */
export function dropLeastUsed(folder: string, maxBytes: number): void {
  const entries = fs.readdirSync(folder).map((name) => {
    const path = join(folder, name);
    return { path, used: fs.lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 };
  });
  let left = maxBytes;
  for (const { path } of entries.sort((a, b) => b.used - a.used))
    if ((left -= sizeOnDisk(path)) < 0) fs.rmSync(path, { recursive: true, force: true });
}
