// Paths and model ids as a user or a program gives them.
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { findModel, unknownModelMessage } from '../../engine/budget/catalog';
import type { Model } from '../../engine/budget/model';
import { DEFAULT_MODEL_ID, MODELS } from '../../engine/budget/modelTable';
import type { LineRange } from '../../engine/model/ranges';
import { add, addLines, type Selection } from '../../engine/selection/selection';
import { isOnDisk, pathOfUri } from '../platform/disk';
import { skipForError } from '../platform/fileSystem';

/** The caller's mistake. It ends the command line with exit code 2, where any other error gives 1. */
export class UsageError extends Error {
  readonly code = 'usage';
}

/** A folder, a file or some of its lines. */
export interface Pick {
  readonly uri: string;
  readonly lines?: readonly LineRange[];
}

/** `given` is a path, which for a file may end in line ranges, as in `a.ts:10-40,90-95`. `uriOf` checks that it exists. */
export function parsePick(given: string, cwd: string, uriOf: (path: string) => string): Pick {
  const [, path, ranges] =
    (!existsSync(resolve(cwd, given)) && /^([^]+):(\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*)$/.exec(given)) || [];
  if (path === undefined || ranges === undefined) return { uri: uriOf(given) };
  const uri = uriOf(path);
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

export function requireExisting(path: string, cwd = '.'): void {
  try {
    statSync(path === '' ? path : resolve(cwd, path));
  } catch (error) {
    // It is not repeated, since it may hold a password.
    if (/^[a-z][\w+]+:\/\//i.test(path))
      throw new UsageError('A URL is no path. For a repository, use "context-fit pack --remote URL".');
    const { reason, detail } = skipForError(error);
    const cause = reason === 'missing' ? 'No such file or folder' : `Cannot open (${detail ?? reason})`;
    throw new UsageError(`${cause}: ${JSON.stringify(path)}.`);
  }
}

export function isFolder(uri: string): boolean {
  return isOnDisk(uri) && statSync(pathOfUri(uri)).isDirectory();
}

/** A file that is picked both whole and in part is whole. */
export function addPicks(selection: Selection, picks: readonly Pick[]): Selection {
  const isWhole = (uri: string): boolean => selection[uri]?.picked === true && !selection[uri].lines;
  const inPart = picks.reduce(
    (rules, { uri, lines }) => (lines && !isWhole(uri) ? addLines(rules, uri, lines) : rules),
    selection,
  );
  const whole = picks.flatMap(({ uri, lines }) => (lines ? [] : uri));
  return add(inPart, whole);
}

export function modelNamed(id: string = DEFAULT_MODEL_ID): Model {
  const model = findModel(id, MODELS);
  if (!model) throw new UsageError(`${unknownModelMessage(id, MODELS)} "context-fit models" lists them.`);
  return model;
}
