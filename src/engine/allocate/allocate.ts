import { sum } from '../model/numbers';
import type { TaxSettings } from '../model/options';
import { allowancesFor } from './allowances';

export interface AllocationRequest {
  readonly size: number;
  /** The tokens around the text. A function, since most files of a large selection never get that far. */
  wrapperTokens(): number;
}

/** Taxed as one item; its allowance is then taxed again among the members. */
export interface RequestGroup<T extends AllocationRequest> {
  readonly members: readonly (T | RequestGroup<T>)[];
  /** What its members keep already. */
  readonly spent: number;
}

export interface Allocation<T extends AllocationRequest> {
  readonly request: T;
  /** For the text and its markers; the wrapper is paid for. */
  readonly tokens: number;
}

export interface AllocationSettings extends TaxSettings {
  readonly markerTokens: number;
}

/** Less than this says nothing about a file, so even without a floor it is better only listed. */
export const MIN_USEFUL_TOKENS = 12;

/** Among so few, a small file still gets in after a larger one has found no room for its floor. */
const FEW_REQUESTS = 30;

/**
 * Shares `available` among requests, which come in order of precedence. Where there is no room for every floor,
 * the later ones get no share at all rather than everyone an empty wrapper.
 */
export function allocate<T extends AllocationRequest>(
  requests: readonly (T | RequestGroup<T>)[],
  available: number,
  settings: AllocationSettings,
): Allocation<T>[] {
  const admitted = admit(requests, available, settings);
  const sizes = admitted.map(sizeOf);
  const target = available - sum(admitted.map(wrapperTokensOf));

  // Only an item that is cut needs a marker, so a trial run finds out who is.
  const markers = allowancesFor(sizes, target, settings).map((allowance, index) =>
    allowance < (sizes[index] ?? 0) ? settings.markerTokens : 0,
  );
  const allowances = allowancesWithGroupLimits(admitted, sizes, Math.max(0, target - sum(markers)), settings);

  return admitted.flatMap((request, index) => {
    const tokens = (allowances[index] ?? 0) + (markers[index] ?? 0);
    return 'members' in request ? allocate(request.members, tokens, settings) : [{ request, tokens }];
  });
}

/** What the others leave of `available`, or else half of it. */
export function maxGroupTokens(available: number, others: number, spent = 0): number {
  return Math.floor(Math.max(available - others, (available - spent) / 2));
}

/** When not even the protected fit, the tax goes by size alone, and a huge group would take nearly all. */
function allowancesWithGroupLimits(
  requests: readonly (AllocationRequest | RequestGroup<AllocationRequest>)[],
  sizes: readonly number[],
  target: number,
  settings: AllocationSettings,
): number[] {
  const allowances = allowancesFor(sizes, target, settings);
  const total = sum(sizes);
  for (const [index, request] of requests.entries()) {
    if (!('members' in request)) continue;
    const fair = maxGroupTokens(target, total - (sizes[index] ?? 0), request.spent);
    const max = Math.max(fair, settings.floorTokens);
    if ((allowances[index] ?? 0) <= max) continue;
    const others = allowancesWithGroupLimits(
      requests.toSpliced(index, 1),
      sizes.toSpliced(index, 1),
      target - max,
      settings,
    );
    return others.toSpliced(index, 0, max);
  }
  return allowances;
}

/** The smallest allowance. */
export function floorOf({ floorTokens }: TaxSettings): number {
  return Math.max(floorTokens, MIN_USEFUL_TOKENS);
}

function admit<C extends AllocationRequest | RequestGroup<AllocationRequest>>(
  requests: readonly C[],
  available: number,
  settings: AllocationSettings,
): C[] {
  const floor = floorOf(settings);
  const admitted: C[] = [];
  let left = available;
  for (const request of requests) {
    const size = sizeOf(request);
    const cost = wrapperTokensOf(request) + (size <= floor ? size : floor + settings.markerTokens);
    if (cost <= left) {
      left -= cost;
      admitted.push(request);
    } else if (requests.length > FEW_REQUESTS) break;
  }
  return admitted;
}

function sizeOf(request: AllocationRequest | RequestGroup<AllocationRequest>): number {
  return 'members' in request
    ? sum(request.members.map((member) => sizeOf(member) + wrapperTokensOf(member)))
    : request.size;
}

function wrapperTokensOf(request: AllocationRequest | RequestGroup<AllocationRequest>): number {
  return 'members' in request ? 0 : request.wrapperTokens();
}
