import type { TextItem } from '../input/item';
import { roleOf, type Role } from '../input/roles';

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
const LICENCE = /(^|\/)(licen[cs]e|copying|notice)(-[\w.]+|\.md|\.txt)?$/i;

/** A monorepo has a README and a manifest in every package, enough to fill a small budget with no source. */
const MOST_GUIDES_FIRST = 8;
const MOST_GUIDES_FIRST_WITH_TASK = 2;

/** `files` are in the order of the pack; `relevant` are those that matter to the task. */
export function tiersOf(files: readonly TextItem[], relevant: readonly TextItem[] = []): Tiers {
  const mostGuides = relevant.length > 0 ? MOST_GUIDES_FIRST_WITH_TASK : MOST_GUIDES_FIRST;
  const tiers = new Map(files.map((file) => [file, ownTier(file)]));
  const guides = files.filter((file) => tiers.get(file) === ROLE_TIERS.guide);
  for (const guide of guides.sort((a, b) => depthOf(a) - depthOf(b)).slice(mostGuides)) {
    tiers.set(guide, ROLE_TIERS.other);
  }
  for (const file of relevant) tiers.set(file, Math.min(tiers.get(file) ?? LAST, RELEVANT));
  return (file) => tiers.get(file) ?? LAST;
}

/** By tier, and within one shallow before deep. */
export function inPrecedence(files: readonly TextItem[], tiers: Tiers): TextItem[] {
  return files
    .map((file) => ({ file, tier: tiers(file), depth: depthOf(file) }))
    .sort((a, b) => a.tier - b.tier || a.depth - b.depth)
    .map(({ file }) => file);
}

function ownTier({ path, picked, kind, source }: TextItem): number {
  if (kind) return NO_FILE;
  if (picked) return PICKED;
  return source.text === '' || LICENCE.test(path) ? LAST : ROLE_TIERS[roleOf(path)];
}

function depthOf({ path }: TextItem): number {
  return path.split('/').length;
}
