import type { FileRole } from '../languages/roles';
import { memoize } from '../model/memoize';
import type { Item } from '../text/item';

/** A diff, a log or problems, which the files are usually there to explain. */
const NON_FILE_TIER = -1;
const PICKED_TIER = 0;
export const SOURCE_TIER = 2;
const RELEVANT_TIER = 1.5;
const ROLE_TIERS: Record<FileRole, number> = { guide: 1, source: SOURCE_TIER, prose: 3, other: 3, test: 4 };
/** Empty files and licences. */
const BOILERPLATE_TIER = 5;
/** A monorepo has a README and a manifest in every package, enough to fill a small budget with no source. */
const MAX_EARLY_GUIDES = 8;
const MAX_EARLY_GUIDES_WITH_TASK = 2;

const MAX_PATH_DEPTH = 100_000;

/** Who gets room first when there is not enough for all: the lower a file's tier, the sooner. */
export class FilePriority {
  /** The files whose default tier is overridden. */
  private readonly overrides: Map<Item, number>;

  /** `files` are in the order of the pack; `relevant` are those that matter to the task. */
  constructor(
    private readonly files: readonly Item[],
    private readonly relevant: readonly Item[] = [],
  ) {
    const maxGuides = relevant.length > 0 ? MAX_EARLY_GUIDES_WITH_TASK : MAX_EARLY_GUIDES;
    const guides = files
      .filter((file) => baseTier(file) === ROLE_TIERS.guide)
      .sort((a, b) => a.depth - b.depth);
    this.overrides = new Map(guides.slice(maxGuides).map((guide) => [guide, ROLE_TIERS.other]));
    for (const file of relevant) this.overrides.set(file, Math.min(this.tierOf(file), RELEVANT_TIER));
  }

  tierOf(file: Item): number {
    const base = baseTier(file);
    // The test spares a look-up for all but a few files.
    return base === ROLE_TIERS.guide || this.relevant.includes(file)
      ? (this.overrides.get(file) ?? base)
      : base;
  }

  /** Remembered, since a map is tried at several sizes. */
  readonly meanTier = memoize(
    (files: readonly Item[]): number =>
      files.reduce((total, file) => total + this.tierOf(file), 0) / files.length,
  );

  /** By tier, and within one shallow before deep. */
  sorted(files = this.files): Item[] {
    // There are few tiers and depths, so buckets beat a sort.
    const buckets = new Map<number, Item[]>();
    files.forEach((file) => {
      const rank = this.tierOf(file) * MAX_PATH_DEPTH + file.depth;
      const bucket = buckets.get(rank);
      if (bucket) bucket.push(file);
      else buckets.set(rank, [file]);
    });
    const ranks = [...buckets.keys()].sort((a, b) => a - b);
    return new Array<Item>().concat(...ranks.map((rank) => buckets.get(rank) ?? []));
  }
}

function baseTier({ kind, picked, isEmptyOrLicence, role }: Item): number {
  if (kind) return NON_FILE_TIER;
  if (picked) return PICKED_TIER;
  return isEmptyOrLicence ? BOILERPLATE_TIER : ROLE_TIERS[role];
}
