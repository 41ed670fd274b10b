import { isOriginUri, type Origin } from './origin';
import type { Selection } from './selection';

export interface OriginPick {
  readonly uri: string;
  readonly origin: Origin;
}

/** What is computed from a selection's picks. Cached, because this runs on every keystroke, over up to 50,000 picks. */
interface PickIndex {
  readonly uris: readonly string[];
  readonly origins: readonly OriginPick[];
  picks?: ReadonlySet<string>;
  watched?: ReadonlySet<string>;
}

/** A selection is frozen when it is entered here, so its entry cannot go stale. */
const INDEXES = new WeakMap<Selection, PickIndex>();

export function pickedUris(selection: Selection): readonly string[] {
  return indexOf(selection).uris;
}

export function picksOf(selection: Selection): ReadonlySet<string> {
  const index = indexOf(selection);
  return (index.picks ??= new Set(index.uris));
}

/** The picks that are no files. */
export function originsOf(selection: Selection): readonly OriginPick[] {
  return indexOf(selection).origins;
}

/** The files and folders whose changes can alter the pack. */
export function watchedOf(selection: Selection): ReadonlySet<string> {
  const index = indexOf(selection);
  return (index.watched ??= index.uris.some(isOriginUri)
    ? new Set([...index.uris.filter((uri) => !isOriginUri(uri)), ...originFolders(selection)])
    : picksOf(selection));
}

/** The folders that the diffs, git logs and saved sets are of. */
export function originFolders(selection: Selection): string[] {
  return originsOf(selection).flatMap(({ origin }) => origin.folder ?? []);
}

function indexOf(selection: Selection): PickIndex {
  const known = INDEXES.get(selection);
  if (known) return known;
  const uris = Object.keys(Object.freeze(selection)).filter((uri) => selection[uri]?.picked);
  const origins = uris.filter(isOriginUri).flatMap((uri) => {
    const origin = selection[uri]?.origin;
    return origin ? { uri, origin } : [];
  });
  const index = { uris, origins };
  INDEXES.set(selection, index);
  return index;
}
