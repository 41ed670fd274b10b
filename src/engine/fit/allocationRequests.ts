import { type Claim, type ClaimGroup, floorOf } from '../allocate/shareRoom';
import { sum } from '../model/numbers';
import type { Item } from '../text/item';
import type { Excerpts } from './draft';
import type { Job } from './fitContext';

export interface FileClaim extends Claim {
  readonly file: Item;
}

export type Claims = readonly (FileClaim | ClaimGroup<FileClaim>)[];

/** In order of precedence, a saved set standing where its first file would. A file kept in part claims the rest. */
export function claimsOf(job: Job, settled: Excerpts, room: number): Claims {
  const claims: FileClaim[] = [];
  const floor = floorOf(job.settings);
  const hasSets = job.chosen.some(({ sets }) => sets);
  // Once the floors would fill the room twice over, no later file can get a share.
  let left = 2 * Math.max(room, floor);
  for (const file of job.precedence.sorted()) {
    if (left < 0 && !hasSets) break;
    if (left < 0 && !file.sets) continue;
    const most = job.mostOf(file);
    const kept = settled.get(file);
    if (!most || kept?.tokens === most.tokens) continue;
    const size = Math.max(0, most.cost - (kept?.cost ?? 0));
    if (!file.sets) left -= Math.min(size, floor);
    claims.push({ file, size, wrapperTokens: () => (kept ? 0 : job.wrapperTokens(file)) });
  }
  return bySet(claims, 0, settled);
}

export function flatten(claims: Claims): FileClaim[] {
  return claims.flatMap((claim) => ('members' in claim ? flatten(claim.members) : claim));
}

function bySet(claims: readonly FileClaim[], depth: number, settled: Excerpts): Claims {
  const sets = new Map<string, FileClaim[]>();
  const entries: (FileClaim | FileClaim[])[] = [];
  for (const claim of claims) {
    const set = claim.file.sets?.[depth];
    if (set === undefined) {
      entries.push(claim);
    } else if (sets.has(set)) {
      sets.get(set)?.push(claim);
    } else {
      const members = [claim];
      sets.set(set, members);
      entries.push(members);
    }
  }
  return entries.map((entry) => {
    if (!Array.isArray(entry)) return entry;
    const set = entry[0]?.file.sets?.[depth];
    const inSet = [...settled].filter(([file]) => file.sets?.[depth] === set && !file.pinned);
    return { members: bySet(entry, depth + 1, settled), spent: sum(inSet.map(([, { cost }]) => cost)) };
  });
}
