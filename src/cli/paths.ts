import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { isWithin } from '../engine/model/uris';
import { parsePick, type Pick, requireExisting } from '../node/library/arguments';
import { uriOfPath } from '../node/platform/disk';

export { isFolder, type Pick } from '../node/library/arguments';
export { shownPath } from '../node/library/publicReport';

const STANDARD_INPUT = 'input:stdin';

export function pickOf(given: string): Pick {
  return parsePick(given, '.', existingUri);
}

export function existingUri(path: string): string {
  if (path === '-') return STANDARD_INPUT;
  requireExisting(path);
  return uriOf(path);
}

/** The working folder is known by its real path, while a shell's `$PWD/a.ts` may go through links. */
export function uriOf(given: string): string {
  const { PWD } = process.env;
  const path = resolve(given);
  if (PWD === undefined || !isWithin(uriOfPath(path), uriOfPath(PWD))) return uriOfPath(path);
  return uriOfPath(resolve(realpathSync(PWD), relative(PWD, path)));
}
