import { existsSync, realpathSync, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { LineRange } from '../engine/model/ranges';
import { isWithin } from '../engine/model/uris';
import { isOnDisk, pathOfUri, uriOfPath } from '../node/platform/disk';
import { skipForError } from '../node/platform/fileSystem';
import { UsageError } from './flags';

const STANDARD_INPUT = 'input:stdin';

/** A path from the command line: a folder, a file or some of its lines. */
export interface Pick {
  readonly uri: string;
  readonly lines?: readonly LineRange[];
}

/** For the report and messages: `/`-separated and relative to the working folder. */
export function shownPath({ uri, path }: { readonly uri: string; readonly path: string }): string {
  return isOnDisk(uri) ? relative('.', pathOfUri(uri)).replaceAll(sep, '/') || '.' : path;
}

/** `given` is a path, which for a file may end in line ranges, as in `a.ts:10-40,90-95`. */
export function pickOf(given: string): Pick {
  const [, path, ranges] =
    (!existsSync(given) && /^([^]+):(\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*)$/.exec(given)) || [];
  if (path === undefined || ranges === undefined) return { uri: existingUri(given) };
  const uri = existingUri(path);
  if (isFolder(uri)) throw new UsageError(`${JSON.stringify(path)} is a folder, and has no lines.`);
  const lines = ranges.split(',').map((range): LineRange => {
    const [first = 0, last = first] = range.split('-').map(Number);
    if (first >= 1 && first <= last) return [first, last];
    throw new UsageError(
      `${range} in ${JSON.stringify(given)} is not a range: lines count from 1, as in 10-40.`,
    );
  });
  return { uri, lines };
}

export function existingUri(path: string): string {
  if (path === '-') return STANDARD_INPUT;
  try {
    statSync(path);
  } catch (error) {
    const { reason, detail } = skipForError(error);
    const cause = reason === 'missing' ? 'No such file or folder' : `Cannot open (${detail ?? reason})`;
    throw new UsageError(`${cause}: ${JSON.stringify(path)}.`);
  }
  return uriOf(path);
}

export function isFolder(uri: string): boolean {
  return isOnDisk(uri) && statSync(pathOfUri(uri)).isDirectory();
}

/** The working folder is known by its real path, while a shell's `$PWD/a.ts` may go through links. */
export function uriOf(given: string): string {
  const { PWD } = process.env;
  const path = resolve(given);
  if (PWD === undefined || !isWithin(uriOfPath(path), uriOfPath(PWD))) return uriOfPath(path);
  return uriOfPath(resolve(realpathSync(PWD), relative(PWD, path)));
}
