import { type Role, roleOf } from '../languages/roles';
import { incrementalFilter, incrementalMap } from '../model/incremental';
import { memoize } from '../model/memoize';
import { sum } from '../model/numbers';
import type { TextItem } from '../text/item';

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

const DEEPER_THAN_ANY = 100_000;

/** Who gets room first when there is not enough for all: the lower a file's tier, the sooner. */
export class Precedence {
  /** Those whose tier is not their own. */
  private readonly moved: Map<TextItem, number>;

  /** `files` are in the order of the pack; `relevant` are those that matter to the task. */
  constructor(
    private readonly files: readonly TextItem[],
    private readonly relevant: readonly TextItem[] = [],
  ) {
    const mostGuides = relevant.length > 0 ? MOST_GUIDES_FIRST_WITH_TASK : MOST_GUIDES_FIRST;
    const guides = guidesIn(files).sort((a, b) => depthOf(a) - depthOf(b));
    this.moved = new Map(guides.slice(mostGuides).map((guide) => [guide, ROLE_TIERS.other]));
    for (const file of relevant) this.moved.set(file, Math.min(this.tierOf(file), RELEVANT));
  }

  tierOf(file: TextItem): number {
    return this.moved.get(file) ?? ownTier(file);
  }

  meanTier(files: readonly TextItem[]): number {
    const own = ownTiersOfFolder(files);
    return sum(files.map((file, at) => this.tierGiven(file, own[at]))) / files.length;
  }

  /** By tier, and within one shallow before deep. Without `some`, all the files. */
  sorted(some?: readonly TextItem[]): TextItem[] {
    const files = some ?? this.files;
    const [own, depths] = some ? [some.map(ownTier), some.map(depthOf)] : [ownTiers(files), depthsOf(files)];
    // There are few tiers and depths, so buckets beat a sort.
    const buckets = new Map<number, TextItem[]>();
    files.forEach((file, at) => {
      const rank = this.tierGiven(file, own[at]) * DEEPER_THAN_ANY + (depths[at] ?? 0);
      const bucket = buckets.get(rank);
      if (bucket) bucket.push(file);
      else buckets.set(rank, [file]);
    });
    const ranks = [...buckets.keys()].sort((a, b) => a - b);
    return new Array<TextItem>().concat(...ranks.map((rank) => buckets.get(rank) ?? []));
  }

  /** Spares a look-up for all but a few files. */
  private tierGiven(file: TextItem, own = LAST): number {
    return own === ROLE_TIERS.guide || this.relevant.includes(file) ? this.tierOf(file) : own;
  }
}

const ownTier = memoize(({ path, picked, kind, source }: TextItem): number => {
  if (kind) return NO_FILE;
  if (picked) return PICKED;
  return source.text === '' || LICENCE.test(path) ? LAST : ROLE_TIERS[roleOf(path)];
});
const depthOf = memoize(({ path }: TextItem): number => path.split('/').length);

const ownTiers = incrementalMap(ownTier);
const ownTiersOfFolder = memoize((files: readonly TextItem[]) => files.map(ownTier));
const depthsOf = incrementalMap(depthOf);
const guidesIn = incrementalFilter((file: TextItem) => ownTier(file) === ROLE_TIERS.guide);
