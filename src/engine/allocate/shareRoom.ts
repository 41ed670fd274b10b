import { sum } from '../model/numbers';
import type { TaxSettings } from '../model/options';
import { allowancesFor } from './allowances';

export interface Claim {
  readonly size: number;
  /** The tokens around the text. A function, since most files of a large selection never get that far. */
  wrapperTokens(): number;
}

/** Taxed as one item; its allowance is then taxed again among the members. */
export interface ClaimGroup<T extends Claim> {
  readonly members: readonly (T | ClaimGroup<T>)[];
  /** What its members keep already. */
  readonly spent: number;
}

export interface Share<T extends Claim> {
  readonly claim: T;
  /** For the text and its markers; the wrapper is paid for. */
  readonly tokens: number;
}

export interface ShareSettings extends TaxSettings {
  readonly markerTokens: number;
}

/** Less than this says nothing about a file, so even without a floor it is better only listed. */
export const LEAST_USEFUL_TOKENS = 12;

/**
 * Shares `room` among claims, which come in order of precedence. Where there is no room for every floor,
 * the later ones get no share at all rather than everyone an empty wrapper.
 */
export function shareRoom<T extends Claim>(
  claims: readonly (T | ClaimGroup<T>)[],
  room: number,
  settings: ShareSettings,
): Share<T>[] {
  const admitted = admit(claims, room, settings);
  const sizes = admitted.map(sizeOf);
  const target = room - sum(admitted.map(wrapperOf));

  // Only an item that is cut needs a marker, so a trial run finds out who is.
  const markers = allowancesFor(sizes, target, settings).map((allowance, index) =>
    allowance < (sizes[index] ?? 0) ? settings.markerTokens : 0,
  );
  const allowances = withGroupsHeld(admitted, sizes, Math.max(0, target - sum(markers)), settings);

  return admitted.flatMap((claim, index) => {
    const tokens = (allowances[index] ?? 0) + (markers[index] ?? 0);
    return 'members' in claim ? shareRoom(claim.members, tokens, settings) : [{ claim, tokens }];
  });
}

/** What the others leave of `room`, or else half of it. */
export function mostForGroup(room: number, others: number, spent = 0): number {
  return Math.floor(Math.max(room - others, (room - spent) / 2));
}

/** When not even the protected fit, the tax goes by size alone, and a huge group would take nearly all. */
function withGroupsHeld(
  claims: readonly (Claim | ClaimGroup<Claim>)[],
  sizes: readonly number[],
  target: number,
  settings: ShareSettings,
): number[] {
  const allowances = allowancesFor(sizes, target, settings);
  const total = sum(sizes);
  for (const [index, claim] of claims.entries()) {
    if (!('members' in claim)) continue;
    const fair = mostForGroup(target, total - (sizes[index] ?? 0), claim.spent);
    const most = Math.max(fair, settings.floorTokens);
    if ((allowances[index] ?? 0) <= most) continue;
    const others = withGroupsHeld(
      claims.toSpliced(index, 1),
      sizes.toSpliced(index, 1),
      target - most,
      settings,
    );
    return others.toSpliced(index, 0, most);
  }
  return allowances;
}

/** The least that an admitted claim is given. */
export function floorOf({ floorTokens }: TaxSettings): number {
  return Math.max(floorTokens, LEAST_USEFUL_TOKENS);
}

function admit<C extends Claim | ClaimGroup<Claim>>(
  claims: readonly C[],
  room: number,
  settings: ShareSettings,
): C[] {
  const floor = floorOf(settings);
  const admitted: C[] = [];
  let left = room;
  for (const claim of claims) {
    const size = sizeOf(claim);
    left -= wrapperOf(claim) + (size <= floor ? size : floor + settings.markerTokens);
    if (left < 0) break;
    admitted.push(claim);
  }
  return admitted;
}

function sizeOf(claim: Claim | ClaimGroup<Claim>): number {
  return 'members' in claim
    ? sum(claim.members.map((member) => sizeOf(member) + wrapperOf(member)))
    : claim.size;
}

function wrapperOf(claim: Claim | ClaimGroup<Claim>): number {
  return 'members' in claim ? 0 : claim.wrapperTokens();
}
