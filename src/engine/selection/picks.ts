// Each keystroke asks for these several times, and listing 50,000 picks takes 20 ms or more.
import { memoize } from '../model/memoize';
import { isOriginUri, type Origin } from './origin';
import type { Selection } from './selection';

export interface OriginPick {
  readonly uri: string;
  readonly origin: Origin;
}

export const pickedUris = memoize((selection: Selection): readonly string[] =>
  Object.keys(selection).filter((uri) => selection[uri]?.picked),
);

export const picksOf = memoize((selection: Selection): ReadonlySet<string> => new Set(pickedUris(selection)));

/** The picks that are no files. */
export const originsOf = memoize((selection: Selection): readonly OriginPick[] =>
  pickedUris(selection)
    .filter(isOriginUri)
    .flatMap((uri) => {
      const origin = selection[uri]?.origin;
      return origin ? { uri, origin } : [];
    }),
);

/** The files and folders whose changes can alter the pack. */
export const watchedOf = memoize((selection: Selection): ReadonlySet<string> => {
  if (!pickedUris(selection).some(isOriginUri)) return picksOf(selection);
  const files = pickedUris(selection).filter((uri) => !isOriginUri(uri));
  return new Set([...files, ...originFolders(selection)]);
});

/** The folders that the diffs, logs and saved sets are of. */
export function originFolders(selection: Selection): string[] {
  return originsOf(selection).flatMap(({ origin }) => ('folder' in origin ? origin.folder : []));
}
