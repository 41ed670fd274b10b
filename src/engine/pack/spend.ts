import { inPrecedence } from '../allocate/precedence';
import { shareRoom, type Claim, type ClaimGroup } from '../allocate/shareRoom';
import { cutToFit } from '../cut/cutToFit';
import type { Excerpt } from '../cut/excerpt';
import { tokensOf } from '../cut/lines';
import type { Item, TextItem } from '../input/item';
import { once } from '../memoize';
import type { Excerpts, Job } from './draft';

interface FileClaim extends Claim {
  readonly file: TextItem;
}

type Claims = readonly (FileClaim | ClaimGroup<FileClaim>)[];

/** Shares of the budget that may stay unspent before whole lines, and then parts of lines, are added. */
const SPARE_BEFORE_TOP_UP = 0.005;
const SPARE_BEFORE_SPLITTING = 0.025;

/** Cuts the files that are not pinned so that, with their wrappers, they fill `room` tokens. */
export function spend(job: Job, room: number): Excerpts {
  const { counter, markers } = job;
  const claims = claimsOf(job);
  const markerTokens = counter.count(markers.lines(10, 100));
  const shares = shareRoom(claims, room, { ...job.settings, markerTokens });

  const excerpts = new Map<TextItem, Excerpt>();
  const costOf = (claim: FileClaim): number => {
    const excerpt = excerpts.get(claim.file);
    return excerpt ? excerpt.cost + claim.wrapperTokens() : 0;
  };
  /** Offers a file more tokens and returns how many of them it took. */
  const offer = (claim: FileClaim, tokens: number, splitAnyLine = false): number => {
    const before = costOf(claim);
    const limit = before + tokens - claim.wrapperTokens();
    const excerpt =
      limit < 0 ? undefined : cutToFit(claim.file.source, { limit, counter, markers, splitAnyLine });
    if (excerpt && excerpt.tokens > (excerpts.get(claim.file)?.tokens ?? -1))
      excerpts.set(claim.file, excerpt);
    return costOf(claim) - before;
  };

  // What one file cannot use passes to the next; the largest come last, as they can use the most.
  const smallestFirst = shares.toSorted((a, b) => a.claim.size - b.claim.size);
  let left = room;
  let carried = 0;
  for (const { claim, tokens } of smallestFirst) {
    const offered = Math.min(left, tokens + claim.wrapperTokens() + carried);
    const taken = offer(claim, offered);
    carried = offered - taken;
    left -= taken;
  }

  const takers = [...smallestFirst.map((share) => share.claim).reverse(), ...flatten(claims)];
  for (const [spare, splitAnyLine] of [
    [SPARE_BEFORE_TOP_UP, false],
    [SPARE_BEFORE_SPLITTING, true],
  ] as const) {
    for (const claim of takers) {
      if (left <= job.limit * spare) break;
      // A newcomer below its floor is worth its wrapper only when the pack would be left short.
      if (splitAnyLine || excerpts.has(claim.file)) left -= offer(claim, left, splitAnyLine);
    }
  }
  return excerpts;
}

/** In order of precedence. */
function claimsOf({ items, files, tiers, counter, layout }: Job): Claims {
  const position = new Map(inPrecedence(files, tiers).map((file, index) => [file, index]));
  const orderOf = (item: Item): number =>
    'members' in item
      ? item.members.reduce((first, member) => Math.min(first, orderOf(member)), Infinity)
      : (position.get(item) ?? 0);

  const claimsAmong = (siblings: readonly Item[]): Claims =>
    siblings
      .filter((item) => 'members' in item || !item.pinned)
      .map((item) => ({ item, order: orderOf(item) }))
      .sort((a, b) => a.order - b.order)
      .map(({ item }) => {
        if ('members' in item) return { members: claimsAmong(item.members) };
        const wrapperTokens = once(() => {
          const { open, close } = layout.file(item);
          return counter.count(open) + counter.count(close);
        });
        return { file: item, size: tokensOf(item.source, counter), wrapperTokens };
      });
  return claimsAmong(items);
}

function flatten(claims: Claims): FileClaim[] {
  return claims.flatMap((claim) => ('members' in claim ? flatten(claim.members) : claim));
}
