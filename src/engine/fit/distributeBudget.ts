import { shareRoom } from '../allocate/shareRoom';
import { type CutOptions, cutToFit, type Grain } from '../cut/cutToFit';
import type { Excerpt } from '../cut/excerpt';
import type { CacheSlot } from '../text/document';
import type { Item } from '../text/item';
import { claimsOf, type FileClaim, flatten } from './allocationRequests';
import type { Excerpts } from './draft';
import { cuttable, type Job } from './fitContext';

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
  const claims = claimsOf(job, settled, room);
  const shares = shareRoom(claims, room, { ...job.settings, markerTokens: job.markers.tokens(10, 100) });

  const excerpts = new Map(settled);
  const costOf = (file: Item): number => {
    const excerpt = excerpts.get(file);
    return excerpt ? excerpt.cost + job.wrapperTokens(file) : 0;
  };
  /** Offers a file more tokens and returns how many of them it took. */
  const offer = async ({ file }: FileClaim, tokens: number, grain: Grain = 'sections'): Promise<number> => {
    const before = costOf(file);
    const limit = before + tokens - job.wrapperTokens(file);
    const most = job.mostOf(file);
    if (!most) return 0;
    if (most.cost <= limit) {
      excerpts.set(file, most);
    } else if (limit > 0) {
      await job.pause();
      const { kept, cost: deducted = 0 } = settled.get(file) ?? {};
      const leastForBodies = Math.max(LEAST_TOKENS_FOR_BODIES, most.cost * LEAST_SHARE_FOR_BODIES);
      const keepsBodies = limit - deducted >= leastForBodies;
      const crowded = shares.length > CROWDED_FILES && limit < leastForBodies;
      const mostCuts = crowded ? Math.max(3, Math.round(limit / CROWDED_TOKENS_PER_CUT)) : undefined;
      const excerpt = await cut(job, file, keepsBodies, {
        limit,
        kept,
        grain,
        mostCuts,
      });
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

const CUTS: CacheSlot<Excerpt | undefined> = { size: 8 };

/** Cached: after an edit, nearly every other file is offered the same number of tokens as before. */
async function cut(
  job: Job,
  file: Item,
  parsed: boolean,
  options: Omit<CutOptions, 'counter'>,
): Promise<Excerpt | undefined> {
  const { counter, markers, settings } = job;
  const text = await cuttable(job, file, parsed);
  const rendering = [counter.encoding, markers.restOfLine(1), settings.lineNumbers];
  const key = JSON.stringify([file.path, parsed && !!job.parser, text.bounds, rendering, options]);
  return file.document.cached(CUTS, key, () => cutToFit(text, { ...options, counter }));
}
