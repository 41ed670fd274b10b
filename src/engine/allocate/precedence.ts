import type { Role } from '../languages/roles';
import { sum } from '../model/numbers';
import type { Item } from '../text/item';

/** A diff, a log or problems, which the files are usually there to explain. */
const NO_FILE = -1;
const PICKED = 0;
export const SOURCE_TIER = 2;
const RELEVANT = 1.5;
const ROLE_TIERS: Record<Role, number> = { guide: 1, source: SOURCE_TIER, prose: 3, other: 3, test: 4 };
/** Empty files and licences. */
const LAST = 5;
/** A monorepo has a README and a manifest in every package, enough to fill a small budget with no source. */
const MOST_GUIDES_FIRST = 8;
const MOST_GUIDES_FIRST_WITH_TASK = 2;

const DEEPER_THAN_ANY = 100_000;

/** Who gets room first when there is not enough for all: the lower a file's tier, the sooner. */
export class Precedence {
  /** Those whose tier is not their own. */
  private readonly moved: Map<Item, number>;

  /** `files` are in the order of the pack; `relevant` are those that matter to the task. */
  constructor(
    private readonly files: readonly Item[],
    private readonly relevant: readonly Item[] = [],
  ) {
    const mostGuides = relevant.length > 0 ? MOST_GUIDES_FIRST_WITH_TASK : MOST_GUIDES_FIRST;
    const guides = files
      .filter((file) => ownTier(file) === ROLE_TIERS.guide)
      .sort((a, b) => a.depth - b.depth);
    this.moved = new Map(guides.slice(mostGuides).map((guide) => [guide, ROLE_TIERS.other]));
    for (const file of relevant) this.moved.set(file, Math.min(this.tierOf(file), RELEVANT));
  }

  tierOf(file: Item): number {
    const own = ownTier(file);
    // The test spares a look-up for all but a few files.
    return own === ROLE_TIERS.guide || this.relevant.includes(file) ? (this.moved.get(file) ?? own) : own;
  }

  meanTier(files: readonly Item[]): number {
    return sum(files.map((file) => this.tierOf(file))) / files.length;
  }

  /** By tier, and within one shallow before deep. */
  sorted(files = this.files): Item[] {
    // There are few tiers and depths, so buckets beat a sort.
    const buckets = new Map<number, Item[]>();
    files.forEach((file) => {
      const rank = this.tierOf(file) * DEEPER_THAN_ANY + file.depth;
      const bucket = buckets.get(rank);
      if (bucket) bucket.push(file);
      else buckets.set(rank, [file]);
    });
    const ranks = [...buckets.keys()].sort((a, b) => a - b);
    return new Array<Item>().concat(...ranks.map((rank) => buckets.get(rank) ?? []));
  }
}

function ownTier({ kind, picked, isEmptyOrLicence, role }: Item): number {
  if (kind) return NO_FILE;
  if (picked) return PICKED;
  return isEmptyOrLicence ? LAST : ROLE_TIERS[role];
}
