import { joinRanges, type LineRange } from '../model/ranges';
import { nearest } from '../model/uris';
import { isOriginUri } from './origin';
import { picksOf } from './picks';
import { choiceFor, isCovered, type Rule, type Selection } from './selection';

/** A picked set, with the sets that it contains already merged into its members. */
export interface OpenSet {
  readonly uri: string;
  readonly members: Selection;
}

/** What one set says about one place that it covers. */
interface Claim extends Rule, Weight {
  readonly state: NonNullable<Rule['state']>;
  /** The longer, the more closely the set names the place. */
  readonly closeness: number;
}

type Weight = Pick<Rule, 'pinned' | 'mapOnly'>;

const STATES = ['ticked', 'unticked', 'removed'] as const;

/**
 * The selection with its sets' members. Rules inherit downward, so wherever anyone has a rule, all the choices
 * are spelled out: then nothing that one set says reaches the user's own picks or another set's.
 */
export function mergeSets(own: Selection, sets: readonly OpenSet[]): Selection {
  const picks = picksOf(own);
  const rules: Record<string, Rule> = { ...own };
  const places = new Set([own, ...sets.map(({ members }) => members)].flatMap((said) => Object.keys(said)));
  for (const uri of places) {
    const claims = sets.flatMap((set) => claimOf(own, set, uri) ?? []);
    if (claims.length === 0) continue;
    if (!isCovered(uri, picks)) rules[uri] = { ...own[uri], ...united(claims) };
    else if (picks.has(uri)) rules[uri] = { ...own[uri], ...spelledOut(own, uri) };
  }
  for (const { uri, members } of sets) {
    for (const [at, { cap }] of Object.entries(members)) {
      if (cap === undefined) continue;
      const isKeyed = isOriginUri(at) && at.includes('#');
      rules[isKeyed ? at : capKey(uri, at)] = { cap };
    }
  }
  return rules;
}

/** Where a set's own cap on a place is kept, so that it binds only that set's members. */
export function capKey(setUri: string, uri: string): string {
  return `${setUri}#${uri}`;
}

function claimOf(own: Selection, set: OpenSet, uri: string): Claim | undefined {
  const { members } = set;
  const pick = nearest(uri, (at) => (members[at]?.picked ? at : undefined));
  if (pick === undefined || members[pick]?.origin?.kind === 'set') return undefined;
  const { picked, lines, origin } = members[uri] ?? {};
  const [mine, row, saved] = [choicesAt(own, uri), own[set.uri] ?? {}, choicesAt(members, uri)];
  const inner = nearest(uri, (at) => members[at]?.sets ?? (at === pick ? [] : undefined)) ?? [];
  return {
    picked,
    lines,
    origin,
    state: stateOf(mine, row, saved),
    ...weightOf([mine, row, saved]),
    sets: [set.uri, ...inner],
    closeness: pick.length,
  };
}

/** Ticking brings back nothing that was removed, and an unticked row holds back all of its set. */
function stateOf(mine: Rule, row: Rule, saved: Rule): Claim['state'] {
  if (mine.state === 'removed' || saved.state === 'removed') return 'removed';
  return row.state === 'unticked' ? 'unticked' : (mine.state ?? saved.state ?? 'ticked');
}

/** The first to turn either on turns the other off. */
function weightOf(levels: readonly Weight[]): Weight {
  let pinned: boolean | undefined;
  let mapOnly: boolean | undefined;
  for (const level of levels) {
    pinned ??= level.pinned;
    mapOnly ??= level.mapOnly;
    if (pinned || mapOnly) break;
  }
  return { pinned: pinned ?? false, mapOnly: !pinned && (mapOnly ?? false) };
}

/** Where sets overlap, a file gets the most that any gives it, and is taxed with the one that names it best. */
function united(claims: readonly Claim[]): Rule {
  const state = STATES.find((best) => claims.some((claim) => claim.state === best));
  const best = claims.filter((claim) => claim.state === state).sort((a, b) => b.closeness - a.closeness);
  const lines = best.every((claim) => claim.lines)
    ? best.flatMap((claim): readonly LineRange[] => claim.lines ?? [])
    : undefined;
  return {
    picked: state !== 'removed' && best.some(({ picked }) => picked) ? true : undefined,
    state,
    pinned: best.some(({ pinned }) => pinned),
    mapOnly: best.every(({ mapOnly }) => mapOnly),
    lines: lines && joinRanges(lines),
    origin: best[0]?.origin,
    sets: best[0]?.sets,
  };
}

function spelledOut(own: Selection, uri: string): Rule {
  const { state = 'ticked', pinned = false, mapOnly = false } = choicesAt(own, uri);
  return { state, pinned, mapOnly };
}

function choicesAt(selection: Selection, uri: string): Rule {
  return {
    state: choiceFor(selection, uri, 'state'),
    pinned: choiceFor(selection, uri, 'pinned'),
    mapOnly: choiceFor(selection, uri, 'mapOnly'),
  };
}
