import { allocate } from '../allocate/allocate';
import { type CutOptions, cutToFit, type Granularity } from '../cut/cutToFit';
import type { Excerpt } from '../cut/excerpt';
import { hasGiantLine } from '../cut/partialLines';
import type { CacheSlot } from '../text/document';
import type { Item } from '../text/item';
import { allocationRequests, type FileRequest, flattenRequests } from './allocationRequests';
import { cutInputOf, type Excerpts, type FitContext, totalCost } from './fitContext';

/** While more than this share of the budget is unspent, files are offered the rest at this grain. */
const TOP_UPS: readonly (readonly [number, Granularity])[] = [
  [0.005, 'sections'],
  [0.015, 'lines'],
  [0.03, 'characters'],
];
/** A smaller one would be filled only at the price of ugly cuts. */
const MIN_BUDGET_TO_FILL = 1_500;
/** Limited, because each top-up cuts a file anew, and what the first few cannot use the others cannot either. */
const MAX_SECTION_TOP_UPS = 10;

/** In a pack of many small excerpts, a marker after every signature would outweigh the text. */
const CROWDED_FILES = 20;
const CROWDED_TOKENS_PER_CUT = 60;

/** A file that keeps less than this, in tokens or as a share of itself, keeps little but signatures. */
const MIN_TOKENS_FOR_BODIES = 300;
const MIN_SHARE_FOR_BODIES = 1 / 8;

/** Taxes all that is not `alreadyKept` yet, so that it fills `available` more tokens with its wrappers. Assets get what is left. */
export async function distributeBudget(
  context: FitContext,
  alreadyKept: Excerpts,
  available: number,
): Promise<Excerpts> {
  const files = context.priority.sorted();
  const others = files.filter(({ isAsset }) => !isAsset);
  const excerpts = await distributeAmong(context, others, alreadyKept, available);
  if (others.length === files.length) return excerpts;
  const left = available - totalCost(context, excerpts) + totalCost(context, alreadyKept);
  return distributeAmong(context, files, excerpts, left);
}

async function distributeAmong(
  context: FitContext,
  files: readonly Item[],
  alreadyKept: Excerpts,
  available: number,
): Promise<Excerpts> {
  const requests = allocationRequests(context, files, alreadyKept, available);
  const allocations = allocate(requests, available, {
    ...context.settings,
    markerTokens: context.markers.tokens(10, 100),
  });

  const excerpts = new Map(alreadyKept);
  const costOf = (file: Item): number => {
    const excerpt = excerpts.get(file);
    return excerpt ? excerpt.cost + context.wrapperTokens(file) : 0;
  };
  /** Offers a file more tokens and returns how many of them it took. */
  const offer = async (
    { file }: FileRequest,
    tokens: number,
    granularity: Granularity = 'sections',
  ): Promise<number> => {
    const before = costOf(file);
    const limit = before + tokens - context.wrapperTokens(file);
    const max = context.maxExcerpt(file);
    if (!max) return 0;
    if (max.cost <= limit) {
      excerpts.set(file, max);
    } else if (limit > 0) {
      await context.checkpoint();
      const { kept, cost: deducted = 0 } = alreadyKept.get(file) ?? {};
      const minForBodies = Math.max(MIN_TOKENS_FOR_BODIES, max.cost * MIN_SHARE_FOR_BODIES);
      const keepsBodies = limit - deducted >= minForBodies;
      const crowded = allocations.length > CROWDED_FILES && limit < minForBodies;
      const maxCuts = crowded ? Math.max(3, Math.round(limit / CROWDED_TOKENS_PER_CUT)) : undefined;
      const excerpt = await cachedCut(context, file, keepsBodies, {
        limit,
        kept,
        granularity,
        maxCuts,
      });
      if (excerpt && excerpt.cost > (excerpts.get(file)?.cost ?? 0)) excerpts.set(file, excerpt);
    }
    return costOf(file) - before;
  };

  // What one file cannot use passes to the next; the largest come last, as they can use the most.
  const smallestFirst = allocations.toSorted((a, b) => a.request.size - b.request.size);
  let left = available;
  let carried = 0;
  for (const { request, tokens } of smallestFirst) {
    const offered = Math.min(left, tokens + request.wrapperTokens() + carried);
    const taken = await offer(request, offered);
    carried = offered - taken;
    left -= taken;
  }

  const topUpOrder = [
    ...new Set([...smallestFirst.map((share) => share.request).reverse(), ...flattenRequests(requests)]),
  ];
  for (const [unspentShare, granularity] of TOP_UPS) {
    for (const request of granularity === 'sections'
      ? topUpOrder.slice(0, MAX_SECTION_TOP_UPS)
      : topUpOrder) {
      if (left <= Math.max(context.limit, MIN_BUDGET_TO_FILL) * unspentShare && excerpts.size > 0) break;
      // A newcomer below its floor is worth its wrapper only when the pack would be left short.
      if (granularity === 'characters' || excerpts.has(request.file))
        left -= await offer(request, left, granularity);
    }
  }
  return excerpts;
}

const CUTS: CacheSlot<Excerpt | undefined> = { size: 8 };

/** Cached: after an edit, nearly every other file is offered the same number of tokens as before. */
async function cachedCut(
  context: FitContext,
  file: Item,
  parsed: boolean,
  options: Omit<CutOptions, 'counter'>,
): Promise<Excerpt | undefined> {
  const { counter, markers, settings } = context;
  const input = await cutInputOf(context, file, parsed);
  const rendering = [counter.encoding, markers.restOfLine(1), settings.lineNumbers];
  const matches = hasGiantLine(input.lines, { start: 0, end: input.lines.count }) && input.matches?.();
  const key = JSON.stringify([
    file.path,
    parsed && !!context.parser,
    input.bounds,
    matches,
    rendering,
    options,
  ]);
  return file.document.cached(CUTS, key, () => cutToFit(input, { ...options, counter }));
}
