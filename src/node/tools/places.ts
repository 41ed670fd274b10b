import { isAbsolute, sep } from 'node:path';
import { childUri, isWithin } from '../../engine/model/uris';
import { pickedUris } from '../../engine/selection/picks';
import { Mistake, quoted } from '../../engine/tools/toolInputError';
import { uriOfPath } from '../platform/disk';
import type { Scope } from './scope';

/** What a model's path names. Nothing is looked up: only the walk of the workspace says what is there. */
export interface Place {
  /** As in the pack's map; '' for the whole workspace. */
  readonly path: string;
  readonly uris: readonly string[];
}

export function placeOf(given = '', { reach, nameOf }: Scope): Place {
  const picks = pickedUris(reach);
  const text = unquoted(given).replaceAll(sep, '/');
  const outside = new Mistake(
    `${quoted(given)} is outside the workspace. Give a path within it, without "..".`,
  );
  if (text.split('/').includes('..')) throw outside;
  const isRooted = isAbsolute(text) && text !== '/';
  if (isRooted && !picks.some((pick) => isWithin(uriOfPath(text), pick))) throw outside;
  const path = normal(isRooted ? nameOf(uriOfPath(text)) : text);

  const uris = picks.flatMap((pick) => {
    const name = normal(nameOf(pick));
    if (holds(path, name)) return [pick];
    if (!holds(name, path)) return [];
    const uri = path.slice(name.length).split('/').filter(Boolean).reduce(childUri, pick);
    // A root inside another one names its files itself.
    return nameOf(uri) === path ? [uri] : [];
  });
  return { path, uris };
}

/** Whether `path` is `folder` or lies below it. */
export function holds(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

function normal(path: string): string {
  return path
    .split('/')
    .filter((name) => name !== '' && name !== '.')
    .join('/');
}

/** Results show an odd name as a JSON string. */
function unquoted(path: string): string {
  try {
    return path.startsWith('"') ? String(JSON.parse(path)) : path;
  } catch {
    return path;
  }
}
