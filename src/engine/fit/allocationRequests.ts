import { type AllocationRequest, floorOf, type RequestGroup } from '../allocate/allocate';
import { sum } from '../model/numbers';
import type { Item } from '../text/item';
import type { Excerpts, FitContext } from './fitContext';

export interface FileRequest extends AllocationRequest {
  readonly file: Item;
}

export type Requests = readonly (FileRequest | RequestGroup<FileRequest>)[];

/** In the order of `files`, a saved set standing where its first file would. A file kept in part asks for the rest. */
export function allocationRequests(
  context: FitContext,
  files: readonly Item[],
  alreadyKept: Excerpts,
  available: number,
): Requests {
  const requests: FileRequest[] = [];
  const floor = floorOf(context.settings);
  const hasSets = context.specialItems.some(({ sets }) => sets);
  // Once the floors would fill the room twice over, no later file can get a share.
  let left = 2 * Math.max(available, floor);
  for (const file of files) {
    if (left < 0 && !hasSets) break;
    if (left < 0 && !file.sets) continue;
    const max = context.maxExcerpt(file);
    const kept = alreadyKept.get(file);
    if (!max || kept?.tokens === max.tokens) continue;
    const size = Math.max(0, max.cost - (kept?.cost ?? 0));
    if (!file.sets) left -= Math.min(size, floor);
    requests.push({ file, size, wrapperTokens: () => (kept ? 0 : context.wrapperTokens(file)) });
  }
  return groupBySet(requests, 0, alreadyKept);
}

export function flattenRequests(requests: Requests): FileRequest[] {
  return requests.flatMap((request) => ('members' in request ? flattenRequests(request.members) : request));
}

function groupBySet(requests: readonly FileRequest[], depth: number, alreadyKept: Excerpts): Requests {
  const sets = new Map<string, FileRequest[]>();
  const entries: (FileRequest | FileRequest[])[] = [];
  for (const request of requests) {
    const set = request.file.sets?.[depth];
    if (set === undefined) {
      entries.push(request);
    } else if (sets.has(set)) {
      sets.get(set)?.push(request);
    } else {
      const members = [request];
      sets.set(set, members);
      entries.push(members);
    }
  }
  return entries.map((entry) => {
    if (!Array.isArray(entry)) return entry;
    const set = entry[0]?.file.sets?.[depth];
    const inSet = [...alreadyKept].filter(([file]) => file.sets?.[depth] === set && !file.pinned);
    return {
      members: groupBySet(entry, depth + 1, alreadyKept),
      spent: sum(inSet.map(([, { cost }]) => cost)),
    };
  });
}
