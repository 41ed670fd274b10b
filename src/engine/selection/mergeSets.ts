import { joinRanges, type LineRange } from '../model/ranges';
import { nearest } from '../model/uris';
import { isOriginUri } from './origin';
import { picksOf } from './picks';
import { choiceFor, isCovered, type Rule, type Selection } from './selection';

/** A picked set, with the sets that it contains already merged into its members. */
export interface ExpandedSet {
  readonly uri: string;
  readonly members: Selection;
}

/** The rule that one set gives to a URI that it covers, with the user's own choices applied. */
interface MemberRule extends Rule {
  readonly state: NonNullable<Rule['state']>;
  /** The length of the set's pick that covers the URI: a longer one names it more closely. */
  readonly specificity: number;
}

/** The most inclusive first. */
const STATES = ['ticked', 'unticked', 'removed'] as const;

/**
 * The selection with its sets' members. Rules are inherited downward, so every choice is made explicit at each URI
 * that has a rule. That keeps one set's choices from reaching the user's own picks or another set's.
 */
export function mergeSets(own: Selection, sets: readonly ExpandedSet[]): Selection {
  const picks = picksOf(own);
  const rules: Record<string, Rule> = { ...own };
  const uris = new Set([own, ...sets.map(({ members }) => members)].flatMap((each) => Object.keys(each)));
  for (const uri of uris) {
    const candidates = sets.flatMap((set) => memberRule(own, set, uri) ?? []);
    if (candidates.length === 0) continue;
    if (!isCovered(uri, picks)) rules[uri] = { ...own[uri], ...union(candidates) };
    else if (picks.has(uri)) rules[uri] = { ...own[uri], ...explicitChoices(own, uri) };
  }
  for (const { uri, members } of sets) {
    for (const [at, { cap }] of Object.entries(members)) {
      if (cap === undefined) continue;
      const isCapKey = isOriginUri(at) && at.includes('#');
      rules[isCapKey ? at : capKey(uri, at)] = { cap };
    }
  }
  return rules;
}

/** The key under which a set's own cap on a URI is kept, so that it binds only that set's members. */
export function capKey(setUri: string, uri: string): string {
  return `${setUri}#${uri}`;
}

function memberRule(own: Selection, set: ExpandedSet, uri: string): MemberRule | undefined {
  const { members } = set;
  const pick = nearest(uri, (at) => (members[at]?.picked ? at : undefined));
  if (pick === undefined || members[pick]?.origin?.kind === 'set') return undefined;
  const { picked, lines, origin } = members[uri] ?? {};
  // In order of precedence: the user's choices for the URI, those for the set's row, and the set's own.
  const [user, row, saved] = [choicesAt(own, uri), own[set.uri] ?? {}, choicesAt(members, uri)];
  const inner = nearest(uri, (at) => members[at]?.sets ?? (at === pick ? [] : undefined)) ?? [];
  return {
    picked,
    lines,
    origin,
    state: stateOf(user, row, saved),
    ...pinnedOrMapOnly([user, row, saved]),
    sets: [set.uri, ...inner],
    specificity: pick.length,
  };
}

/** Ticking brings back nothing that was removed, and an unticked row holds back all of its set. */
function stateOf(user: Rule, row: Rule, saved: Rule): MemberRule['state'] {
  if (user.state === 'removed' || saved.state === 'removed') return 'removed';
  return row.state === 'unticked' ? 'unticked' : (user.state ?? saved.state ?? 'ticked');
}

/** The first level that turns one of the two on decides, and the other is then off. */
function pinnedOrMapOnly(levels: readonly Rule[]): Pick<Rule, 'pinned' | 'mapOnly'> {
  let pinned: boolean | undefined;
  let mapOnly: boolean | undefined;
  for (const level of levels) {
    pinned ??= level.pinned;
    mapOnly ??= level.mapOnly;
    if (pinned || mapOnly) break;
  }
  return { pinned: pinned ?? false, mapOnly: !pinned && (mapOnly ?? false) };
}

/** Where sets overlap, a file gets the most that any gives it, and counts toward the one that names it most closely. */
function union(candidates: readonly MemberRule[]): Rule {
  const state = STATES.find((best) => candidates.some((rule) => rule.state === best));
  const best = candidates
    .filter((rule) => rule.state === state)
    .sort((a, b) => b.specificity - a.specificity);
  const lines = best.every((rule) => rule.lines)
    ? best.flatMap((rule): readonly LineRange[] => rule.lines ?? [])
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

function explicitChoices(own: Selection, uri: string): Rule {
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
