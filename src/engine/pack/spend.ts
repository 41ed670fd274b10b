import { inPrecedence } from '../allocate/precedence';
import { shareRoom, type Claim, type ClaimGroup } from '../allocate/shareRoom';
import { cutToFit, type Grain } from '../cut/cutToFit';
import { wholeExcerpt } from '../cut/excerpt';
import type { Item, TextItem } from '../input/item';
import type { Excerpts } from './draft';
import { cuttable, type Job } from './job';

interface FileClaim extends Claim {
  readonly file: TextItem;
}

type Claims = readonly (FileClaim | ClaimGroup<FileClaim>)[];

/** While more than this share of the budget is unspent, files are offered the rest at this grain. */
const TOP_UPS: readonly (readonly [number, Grain])[] = [
  [0.005, 'sections'],
  [0.015, 'lines'],
  [0.03, 'characters'],
];
/** A smaller one would be filled only at the price of ugly cuts. */
const SMALLEST_BUDGET_TO_FILL = 1_500;
/** Each offer cuts a file anew, and one that the first few files cannot use the others cannot either. */
const MOST_SECTION_TOP_UPS = 10;

/** In a pack of many small excerpts, a marker after every signature would outweigh the text. */
const CROWDED_FILES = 20;
const CROWDED_TOKENS_PER_CUT = 60;

/** A file that keeps less than this, in tokens or as a share of itself, keeps little but signatures. */
const LEAST_TOKENS_FOR_BODIES = 300;
const LEAST_SHARE_FOR_BODIES = 1 / 8;

/** Taxes all that is not `settled` yet, so that it fills `room` more tokens with its wrappers. */
export async function spend(job: Job, settled: Excerpts, room: number): Promise<Excerpts> {
  const claims = claimsOf(job, settled);
  const shares = shareRoom(claims, room, { ...job.settings, markerTokens: job.markers.tokens(10, 100) });

  const excerpts = new Map(settled);
  const costOf = (file: TextItem): number => {
    const excerpt = excerpts.get(file);
    return excerpt ? excerpt.cost + job.wrapperTokens(file) : 0;
  };
  /** Offers a file more tokens and returns how many of them it took. */
  const offer = async ({ file }: FileClaim, tokens: number, grain: Grain = 'sections'): Promise<number> => {
    const before = costOf(file);
    const limit = before + tokens - job.wrapperTokens(file);
    const lines = job.linesOf(file);
    const size = lines.tokens(0, lines.count);
    if (size <= limit) {
      excerpts.set(file, wholeExcerpt(lines));
    } else if (limit > 0) {
      await job.pause();
      const kept = settled.get(file)?.kept;
      const keepsBodies = limit >= Math.max(LEAST_TOKENS_FOR_BODIES, size * LEAST_SHARE_FOR_BODIES);
      const text = await cuttable(job, file, keepsBodies || kept !== undefined);
      const crowded = shares.length > CROWDED_FILES && !keepsBodies;
      const mostCuts = crowded ? Math.max(3, Math.round(limit / CROWDED_TOKENS_PER_CUT)) : undefined;
      const excerpt = cutToFit(text, { limit, kept, counter: job.counter, grain, mostCuts });
      if (excerpt && excerpt.cost > (excerpts.get(file)?.cost ?? 0)) excerpts.set(file, excerpt);
    }
    return costOf(file) - before;
  };

  // What one file cannot use passes to the next; the largest come last, as they can use the most.
  const smallestFirst = shares.toSorted((a, b) => a.claim.size - b.claim.size);
  let left = room;
  let carried = 0;
  for (const { claim, tokens } of smallestFirst) {
    const offered = Math.min(left, tokens + claim.wrapperTokens() + carried);
    const taken = await offer(claim, offered);
    carried = offered - taken;
    left -= taken;
  }

  const takers = [...new Set([...smallestFirst.map((share) => share.claim).reverse(), ...flatten(claims)])];
  for (const [spare, grain] of TOP_UPS) {
    for (const claim of grain === 'sections' ? takers.slice(0, MOST_SECTION_TOP_UPS) : takers) {
      if (left <= Math.max(job.limit, SMALLEST_BUDGET_TO_FILL) * spare && excerpts.size > 0) break;
      // A newcomer below its floor is worth its wrapper only when the pack would be left short.
      if (grain === 'characters' || excerpts.has(claim.file)) left -= await offer(claim, left, grain);
    }
  }
  return excerpts;
}

/** In order of precedence. A file that is kept in part claims the rest of itself. */
function claimsOf(job: Job, settled: Excerpts): Claims {
  const position = new Map(inPrecedence(job.files, job.tiers).map((file, index) => [file, index]));
  const orderOf = (item: Item): number =>
    'members' in item
      ? item.members.reduce((first, member) => Math.min(first, orderOf(member)), Infinity)
      : (position.get(item) ?? 0);

  const claimOf = (file: TextItem): FileClaim => {
    const lines = job.linesOf(file);
    const kept = settled.get(file);
    const size = Math.max(0, lines.tokens(0, lines.count) - (kept?.cost ?? 0));
    return { file, size, wrapperTokens: () => (kept ? 0 : job.wrapperTokens(file)) };
  };
  const claimsAmong = (siblings: readonly Item[]): Claims =>
    siblings
      .filter((item) => 'members' in item || !(settled.get(item)?.whole || job.isMapOnly(item)))
      .map((item) => ({ item, order: orderOf(item) }))
      .sort((a, b) => a.order - b.order)
      .map(({ item }) => ('members' in item ? { members: claimsAmong(item.members) } : claimOf(item)));
  return claimsAmong(job.items);
}

function flatten(claims: Claims): FileClaim[] {
  return claims.flatMap((claim) => ('members' in claim ? flatten(claim.members) : claim));
}
