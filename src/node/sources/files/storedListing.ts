// A large folder's listing in the cache on disk. It serves while nothing that it rests on has changed.
import { createHash } from 'node:crypto';
import { OWN_IGNORE_FILE } from '../../../engine/model/skipRules';
import type { SummaryCache } from '../../documents/cache/summaryCache';
import { areCurrent, hasFineTimes, type Stamps } from '../../platform/diskStamps';
import type { Skip } from '../../platform/fileSystem';
import { findGit } from '../../platform/findGit';
import { checkFileCount } from '../../platform/limits';
import { ListingBasis } from './listingBasis';
import { type Found, walk, type WalkContext } from './walk';

/** A plain entry is only its URI. */
export type PackedFound = readonly (string | Found)[];

type Stored = readonly [key: string, stamps: Stamps, found: PackedFound];

/** A smaller folder is walked in less time than storing it takes. */
const MIN_ENTRIES = 2_000;
/** What tells git where its settings are. */
const GIT_VARIABLES = /^(?:GIT_|HOME|USERPROFILE$|XDG_CONFIG_HOME$)/i;

/** Like `walk`. `conditions` must spell out all that `context` says. */
export async function recallOrWalk(
  pick: string,
  context: WalkContext,
  conditions: string,
  cache: SummaryCache,
): Promise<readonly Found[]> {
  const stored = cache.recall(pick) as Stored | undefined;
  if (stored && stored[0] === keyOf(conditions, context) && areCurrent(stored[1])) {
    checkFileCount(stored[2].length, context.limits);
    return unpackFound(stored[2]);
  }

  const basis = new ListingBasis(context.fileSystem);
  const doubts: unknown[] = [];
  const found = await walk(pick, {
    ...context,
    fileSystem: basis.fileSystem,
    onDoubtfulPattern: (doubt) => (doubts.push(doubt), context.onDoubtfulPattern?.(doubt)),
  });
  if (found.length < MIN_ENTRIES || doubts.length > 0 || !hasFineTimes(pick)) return found;
  const skipped = found.flatMap(({ uri, skip }) => (skip ? { uri, ...skip } : []));
  if (skipped.every(mayBeStored))
    cache.remember(pick, async () => {
      const stamps = await basis.stamps(skipped, { ...context, signal: undefined });
      return stamps && ([keyOf(conditions, context), stamps, packFound(found)] satisfies Stored);
    });
  return found;
}

export function packFound(found: readonly Found[]): PackedFound {
  return found.map((entry) => (entry.skip || entry.target !== undefined ? entry : entry.uri));
}

export function unpackFound(packed: PackedFound): Found[] {
  return packed.map((entry) => (typeof entry === 'string' ? { uri: entry } : entry));
}

function keyOf(conditions: string, { gitPaths }: WalkContext): string {
  const variables = Object.entries(process.env).filter(([name]) => GIT_VARIABLES.test(name));
  return createHash('sha256')
    .update(JSON.stringify([conditions, findGit(gitPaths), variables.sort()]))
    .digest('hex');
}

/** A failure may pass, and the cache holds no line of a file. */
function mayBeStored({ reason, detail }: Skip): boolean {
  return reason !== 'unreadable' && !detail?.endsWith(OWN_IGNORE_FILE);
}
