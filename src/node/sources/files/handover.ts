// What a worker that ends leaves for the next, so that it need not list and check the files again.
import { joinLists } from '../../../engine/model/multimap';
import type { DocumentStore } from '../../documents/documentStore';
import type { Listing, ListingCache } from './listingCache';
import { type PackedFound, packFound, unpackFound } from './storedListing';
import type { Found } from './walk';

/** It holds only for as long as every change is passed on with it. Flat, since the extension host keeps it. */
export interface Handover {
  readonly folders: readonly string[];
  /** JSON. */
  readonly listings: string;
  /** For each of their files that is not skipped, its stamp and its size. NaN where those are not trusted. */
  readonly versions: Float64Array;
}

type Packed = [pick: string, found: PackedFound, rest: Omit<Listing, 'found'>];

export function handOver(listings: ListingCache, store: DocumentStore): Handover {
  const folders = listings.ofFolders();
  const files = watchedIn(folders.map(([, { found }]) => found));
  const versions = new Float64Array(2 * files.length).fill(NaN);
  files.forEach(({ uri }, at) => {
    const version = store.trustedVersion(uri);
    if (version) versions.set([version.stamp, version.size], 2 * at);
  });
  const packed = folders.map(([pick, { found, doubtful, conditions }]): Packed => [
    pick,
    packFound(found),
    { doubtful, conditions },
  ]);
  return { folders: folders.map(([pick]) => pick), listings: JSON.stringify(packed), versions };
}

export function takeOver(
  { listings: json, versions }: Handover,
  listings: ListingCache,
  store: DocumentStore,
): void {
  const files = (JSON.parse(json) as Packed[]).map(([pick, entries, rest]) => {
    const found = unpackFound(entries);
    listings.keep(pick, { ...rest, found });
    return found;
  });
  store.inherit(watchedIn(files), (at) => {
    const stamp = versions[2 * at] ?? NaN;
    // A size that stayed a double would take an object of its own wherever it is kept.
    return Number.isNaN(stamp) ? undefined : { stamp, size: (versions[2 * at + 1] ?? 0) | 0 };
  });
}

/** No events come for a skipped file. */
function watchedIn(listings: readonly (readonly Found[])[]): Found[] {
  return joinLists(listings).filter(({ skip }) => !skip);
}
