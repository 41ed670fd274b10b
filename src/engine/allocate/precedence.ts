import type { TextItem } from '../input/item';
import { roleOf, type Role } from '../input/roles';
import { memoize } from '../memoize';

/** A file's tier: the lower, the sooner it gets room when there is not enough for all. */
export type Tiers = (file: TextItem) => number;

/** A diff, a log or problems, which the files are usually there to explain. */
const NO_FILE = -1;
const PICKED = 0;
export const SOURCE_TIER = 2;
const RELEVANT = 1.5;
const ROLE_TIERS: Record<Role, number> = { guide: 1, source: SOURCE_TIER, prose: 3, other: 3, test: 4 };
/** Empty files and licences. */
const LAST = 5;
const DEEPER_THAN_ANY = 100_000;
const LICENCE = /(^|\/)(licen[cs]e|copying|notice)(-[\w.]+|\.md|\.txt)?$/i;

/** A monorepo has a README and a manifest in every package, enough to fill a small budget with no source. */
const MOST_GUIDES_FIRST = 8;
const MOST_GUIDES_FIRST_WITH_TASK = 2;

/** `files` are in the order of the pack; `relevant` are those that matter to the task. */
export function tiersOf(files: readonly TextItem[], relevant: readonly TextItem[] = []): Tiers {
  const mostGuides = relevant.length > 0 ? MOST_GUIDES_FIRST_WITH_TASK : MOST_GUIDES_FIRST;
  const guides = files.filter((file) => standingOf(file).tier === ROLE_TIERS.guide);
  const laterGuides = guides.sort((a, b) => standingOf(a).depth - standingOf(b).depth).slice(mostGuides);
  const moved = new Map(laterGuides.map((guide) => [guide, ROLE_TIERS.other]));
  const tiers: Tiers = (file) => moved.get(file) ?? standingOf(file).tier;
  for (const file of relevant) moved.set(file, Math.min(tiers(file), RELEVANT));
  return tiers;
}

/** By tier, and within one shallow before deep. There are few of either, so buckets beat a sort. */
export function inPrecedence(files: readonly TextItem[], tiers: Tiers): TextItem[] {
  const buckets = new Map<number, TextItem[]>();
  for (const file of files) {
    const rank = tiers(file) * DEEPER_THAN_ANY + standingOf(file).depth;
    const bucket = buckets.get(rank);
    if (bucket) bucket.push(file);
    else buckets.set(rank, [file]);
  }
  const ranks = [...buckets.keys()].sort((a, b) => a - b);
  return new Array<TextItem>().concat(...ranks.map((rank) => buckets.get(rank) ?? []));
}

const standingOf = memoize((file: TextItem) => ({ tier: ownTier(file), depth: file.path.split('/').length }));

function ownTier({ path, picked, kind, source }: TextItem): number {
  if (kind) return NO_FILE;
  if (picked) return PICKED;
  return source.text === '' || LICENCE.test(path) ? LAST : ROLE_TIERS[roleOf(path)];
}
