import { isDeepStrictEqual } from 'node:util';
import { once } from '../../../engine/model/memoize';
import { DEFAULT_SKIP_RULES, IGNORE_FILE, OWN_IGNORE_FILE } from '../../../engine/model/skipRules';
import { nearest } from '../../../engine/model/uris';
import { isOriginUri } from '../../../engine/selection/origin';
import { pickedUris, ruledUris } from '../../../engine/selection/picks';
import { isCovered, type Selection } from '../../../engine/selection/selection';
import type { SummaryCache } from '../../documents/cache/summaryCache';
import type { FileChange, FileSystem } from '../../platform/fileSystem';
import { checkFileCount, type Limits } from '../../platform/limits';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import type { Input } from '../source';
import { describeUnmatched, type DoubtfulPattern } from './exclusions';
import { recallOrWalk } from './storedListing';
import { type Found, walk, type WalkContext } from './walk';

export interface Listing {
  readonly found: readonly Found[];
  readonly doubtful: readonly DoubtfulPattern[];
  /** What the walk depended on besides the files. */
  readonly conditions: string;
}

/** With more, nearly all are files or small folders, which are not worth a look in the cache on disk. */
const MAX_STORED_PICKS = 100;

/** The files that each pick stands for, remembered until a change could alter it. */
export class ListingCache {
  /** About the last listing: the exclusions that look mistaken, and match nothing. */
  notices: readonly string[] = [];
  private readonly byPick = new Map<string, Listing & { readonly skippedFolders: ReadonlySet<string> }>();
  private last?: { readonly listings: readonly (readonly Found[])[]; readonly found: readonly Found[] };
  /** The last entries of each picked folder, also where they may be out of date. */
  private readonly earlier = new Map<string, readonly Found[]>();
  private readonly changed = new Set<string>();
  private revision = 0;
  private places?: { readonly selection: Selection; readonly picks: string[]; readonly removed: string[] };

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
  ) {}

  /** The same array for as long as nothing changes. */
  async of(
    input: Input,
    fresh: boolean,
    signal?: AbortSignal,
    cache?: SummaryCache,
  ): Promise<readonly Found[]> {
    const { selection, workspace, skipRules = DEFAULT_SKIP_RULES } = input;
    const roots = workspace.roots.map((root) => root.uri);
    if (this.places?.selection !== selection) {
      const all = pickedUris(selection);
      // Outer picks sort first, so that a pick inside one overrules its verdict.
      const picks =
        this.places && pickedUris(this.places.selection) === all
          ? this.places.picks
          : all.filter((pick) => !isOriginUri(pick)).sort();
      const removed = ruledUris(selection).filter((uri) => selection[uri]?.state === 'removed');
      this.places = { selection, picks, removed };
    }
    const { picks, removed } = this.places;
    const rules = { roots, mayRunGit: workspace.trusted, gitPaths: workspace.gitPaths, ...skipRules };
    const conditions = JSON.stringify([rules, removed]);
    const { fileSystem, limits } = this;
    const checkpoint = createCheckpoint(signal);
    const context = { ...rules, removed: new Set(removed), fileSystem, limits, signal, checkpoint };

    const stored = picks.length <= MAX_STORED_PICKS ? cache : undefined;
    const listings: (readonly Found[])[] = [];
    const doubtful: DoubtfulPattern[] = [];
    this.applyChanges();
    for (const pick of picks) {
      const known = this.byPick.get(pick);
      const usable = !fresh && known?.conditions === conditions ? known : undefined;
      // An untitled document is nowhere to be looked up.
      const isUnsaved = pick in workspace.unsaved;
      const listing = isUnsaved
        ? undefined
        : (usable ?? (await this.walk(pick, context, conditions, stored)));
      listings.push(listing?.found ?? [{ uri: pick }]);
      for (const pattern of listing?.doubtful ?? []) doubtful.push(pattern);
    }
    this.notices = describeDoubtful(doubtful, listings);
    const { last } = this;
    if (
      last?.listings.length === listings.length &&
      last.listings.every((one, at) => isSame(one, listings[at]))
    )
      return last.found;

    if (listings.length === 1) return (this.last = { listings, found: listings[0] ?? [] }).found;
    const found = new Map<string, Found>();
    for (const [index, pick] of picks.entries()) {
      found.delete(pick);
      for (const entry of listings[index] ?? []) found.set(entry.uri, entry);
      checkFileCount(found.size, limits);
    }
    this.last = { listings, found: [...found.values()] };
    return this.last.found;
  }

  notify(changes: readonly FileChange[]): void {
    for (const { uri, kind } of changes) {
      if (kind === 'changed' && !IGNORE_FILE.test(uri)) continue;
      this.revision++;
      this.changed.add(uri);
    }
  }

  /** Those of picked folders that are up to date, by pick. */
  ofFolders(): [string, Listing][] {
    this.applyChanges();
    return [...this.byPick].filter(([, { found }]) => found.length > 1);
  }

  keep(pick: string, listing: Listing): void {
    const { found } = listing;
    const skippedFolders = new Set(found.filter(({ skip }) => skip?.folder).map(({ uri }) => uri));
    this.byPick.set(pick, { ...listing, skippedFolders });
    if (found.length > 1) this.earlier.set(pick, found);
  }

  keepOnly(picks: ReadonlySet<string>): void {
    for (const known of [this.byPick, this.earlier])
      for (const pick of known.keys()) if (!picks.has(pick)) known.delete(pick);
  }

  /** One pass over the picks serves a whole burst of changes, such as a branch switch. */
  private applyChanges(): void {
    const { changed, byPick } = this;
    if (changed.size === 0) return;
    const forgetIfSeen = (pick: string, uri: string): undefined => {
      const skipped = byPick.get(pick)?.skippedFolders;
      if (skipped && (skipped.has(uri) || !isCovered(uri, skipped))) byPick.delete(pick);
    };
    for (const uri of changed) nearest(uri, (at) => forgetIfSeen(at, uri));
    const ignoreFiles = [...changed].filter((uri) => IGNORE_FILE.test(uri));
    for (const pick of byPick.keys()) {
      if (isCovered(pick, changed)) byPick.delete(pick);
      else for (const uri of ignoreFiles) forgetIfSeen(pick, uri);
    }
    changed.clear();
  }

  private async walk(
    pick: string,
    context: WalkContext,
    conditions: string,
    cache?: SummaryCache,
  ): Promise<Listing> {
    const { revision } = this;
    const doubtful: DoubtfulPattern[] = [];
    const noting: WalkContext = { ...context, onDoubtfulPattern: (pattern) => doubtful.push(pattern) };
    const walked = await (cache ? recallOrWalk(pick, noting, conditions, cache) : walk(pick, noting));
    const found = sharedWith(this.earlier.get(pick) ?? [], walked);
    const listing = { found, doubtful, conditions };
    this.keep(pick, listing);
    if (revision !== this.revision) this.byPick.delete(pick);
    return listing;
  }
}

function describeDoubtful(
  doubtful: readonly DoubtfulPattern[],
  listings: readonly (readonly Found[])[],
): string[] {
  if (doubtful.length === 0) return [];
  const used = new Set(
    listings.flat().map(({ skip }) => skip?.detail?.replace(` in ${OWN_IGNORE_FILE}`, '')),
  );
  return [
    ...new Set(doubtful.filter(({ pattern }) => !used.has(pattern.normalize())).map(describeUnmatched)),
  ];
}

/** With the entries of `earlier` where they are equal, or each URI would be held twice. `earlier` itself if all are. */
function sharedWith(earlier: readonly Found[], found: readonly Found[]): readonly Found[] {
  if (earlier.length === 0) return found;
  const byUri = once(() => new Map(earlier.map((entry) => [entry.uri, entry])));
  const shared = found.map((entry, at) => {
    const known = earlier[at]?.uri === entry.uri ? earlier[at] : byUri().get(entry.uri);
    return known && isSameEntry(known, entry) ? known : entry;
  });
  return shared.length === earlier.length && shared.every((entry, at) => entry === earlier[at])
    ? earlier
    : shared;
}

function isSame(a: readonly Found[], b: readonly Found[] | undefined): boolean {
  return a === b || (a.length === 1 && b?.length === 1 && isSameEntry(a[0] as Found, b[0] as Found));
}

function isSameEntry(a: Found, b: Found): boolean {
  return a.uri === b.uri && a.target === b.target && (a.skip === b.skip || isDeepStrictEqual(a.skip, b.skip));
}
