import type { TextItem } from '../input/item';
import { roleOf, type Role } from '../input/roles';

/** A file's tier: the lower, the sooner it gets room when there is not enough for all. */
export type Tiers = (file: TextItem) => number;

const PICKED = 0;
const ROLE_TIERS: Record<Role, number> = { guide: 1, source: 2, prose: 3, other: 3, test: 4 };
const EMPTY = 5;

/** A monorepo has a README and a manifest in every package, enough to fill a small budget with no source. */
const MOST_GUIDES_FIRST = 8;

/** `files` are in the order of the pack. */
export function tiersOf(files: readonly TextItem[]): Tiers {
  const tiers = new Map(files.map((file) => [file, ownTier(file)]));
  const guides = files.filter((file) => tiers.get(file) === ROLE_TIERS.guide);
  for (const guide of guides.sort((a, b) => depthOf(a) - depthOf(b)).slice(MOST_GUIDES_FIRST)) {
    tiers.set(guide, ROLE_TIERS.other);
  }
  return (file) => tiers.get(file) ?? EMPTY;
}

/** By tier, and within one shallow before deep. */
export function inPrecedence(files: readonly TextItem[], tiers: Tiers): TextItem[] {
  return files
    .map((file) => ({ file, tier: tiers(file), depth: depthOf(file) }))
    .sort((a, b) => a.tier - b.tier || a.depth - b.depth)
    .map(({ file }) => file);
}

function ownTier({ path, picked, source }: TextItem): number {
  if (picked) return PICKED;
  return source.text === '' ? EMPTY : ROLE_TIERS[roleOf(path)];
}

function depthOf({ path }: TextItem): number {
  return path.split('/').length;
}
