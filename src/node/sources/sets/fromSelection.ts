import { baseName, foldersAbove, isWithin, parentUri, relativePath } from '../../../engine/model/uris';
import { isOriginUri, type Origin } from '../../../engine/selection/origin';
import { picksOf } from '../../../engine/selection/picks';
import { choiceFor, isCovered, type Rule, type Selection } from '../../../engine/selection/selection';
import { pickedSets } from '../savedSet';
import { type Choices, type Member, type PathEntry, pathProblem, type SavedSet } from './schema';

export interface Saved {
  readonly set: SavedSet;
  /** By reason, the names of what a shared file cannot hold. */
  readonly notSaved: ReadonlyMap<string, readonly string[]>;
}

const ELSEWHERE = 'outside this workspace folder';
const NESTED = 'from a submodule or another project inside this folder';

/** The set that stands for a selection in `folder`. `barred` has, by URI, why a pick must stay out of it. */
export function savedSetOf(
  selection: Selection,
  folder: string,
  barred: ReadonlyMap<string, string> = new Map(),
): Saved {
  const include: (string | Member)[] = [];
  const exclude: string[] = [];
  const adjust: PathEntry[] = [];
  const notSaved = new Map<string, string[]>();
  const leave = (uri: string, reason: string): void => {
    if (!notSaved.get(reason)?.push(baseName(uri))) notSaved.set(reason, [baseName(uri)]);
  };
  const holdsSets = pickedSets(selection).some((set) => set.folder === folder);
  const matters = holdsSets ? () => true : isNearPick(selection);

  // In order, so that the file's diffs are small.
  for (const [uri, rule] of Object.entries(selection).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const isPick = rule.picked && choiceFor(selection, uri, 'state') !== 'removed';
    if (rule.allowedSecrets?.length) leave(uri, 'allowed secrets');
    if (isOriginUri(uri)) {
      const member = rule.origin && memberOf(rule.origin, folder);
      if (typeof member === 'object')
        include.push({ ...member, ...pickChoices(selection, uri, member.set !== undefined) });
      else if (member !== undefined) leave(uri, member);
      else if (rule.state === 'removed' || Object.keys(pickChoices(selection, uri)).length > 0) {
        leave(uri, 'choices within a diff');
      }
      continue;
    }
    const path = isWithin(uri, folder) ? pathIn(folder, uri) : undefined;
    const problem = path === undefined ? ELSEWHERE : pathProblem(path) && 'names that are not portable';
    const reason = problem ?? barred.get(uri);
    if (path === undefined || reason !== undefined) {
      if (isPick || (path !== undefined && matters(uri))) leave(uri, reason ?? ELSEWHERE);
    } else if (isPick) {
      const lines = rule.lines?.map(([first, last]) => (first === last ? first : `${first}-${last}`));
      const details = { ...(lines?.length && { lines: lines.join(', ') }), ...pickChoices(selection, uri) };
      include.push(Object.keys(details).length > 0 ? { path, ...details } : path);
    } else if (matters(uri)) {
      // A choice that seems to say nothing may overrule a contained set.
      const choices = ownChoices(selection, uri, holdsSets);
      if (rule.state === 'removed') exclude.push(path);
      else if (Object.keys(choices).length > 0) adjust.push({ path, ...choices });
    }
  }
  const set = { include, ...(exclude.length > 0 && { exclude }), ...(adjust.length > 0 && { adjust }) };
  return { set, notSaved };
}

/** With "./" before a first name that would read as a drive or a scheme. */
function pathIn(folder: string, uri: string): string {
  const path = relativePath(uri, folder) || '.';
  return /^[^/]*:/.test(path) ? `./${path}` : path;
}

/** Rules outlive the picks that they were about. Those above or below a pick still matter. */
function isNearPick(selection: Selection): (uri: string) => boolean {
  const picks = picksOf(selection);
  const holders = foldersAbove(picks);
  return (uri) => holders.has(uri) || isCovered(uri, picks);
}

/** Or why it cannot be saved. */
function memberOf(origin: Origin, folder: string): Member | string {
  if (origin.kind === 'text') return 'pasted text';
  if (origin.kind === 'problems') return { problems: true };
  if (origin.folder !== folder) return isWithin(origin.folder, folder) ? NESTED : ELSEWHERE;
  if (origin.kind === 'set') return { set: origin.name };
  if (origin.kind === 'log') return { log: origin.commits, ...(origin.since && { since: origin.since }) };
  const { scope } = origin;
  return scope.of === 'since' ? { diff: 'branch', since: scope.ref } : { diff: scope.of };
}

/** An included entry is ticked unless it says otherwise, whatever holds it. */
function pickChoices(selection: Selection, uri: string, all = false): Choices {
  const choices = Object.entries(ownChoices(selection, uri, all)).filter(([key]) => key !== 'ticked');
  const isUnticked = choiceFor(selection, uri, 'state') === 'unticked';
  return { ...(isUnticked && { ticked: false }), ...Object.fromEntries(choices) };
}

/** Unless `all`, without those that only repeat what the folder above says. */
function ownChoices(selection: Selection, uri: string, all: boolean): Choices {
  const { state, pinned, mapOnly, cap }: Rule = selection[uri] ?? {};
  const parent = parentUri(uri) ?? '';
  const ticked = state === undefined ? undefined : state === 'ticked';
  const says = (value: boolean | undefined, inherited: boolean): boolean =>
    value !== undefined && (all || value !== inherited);
  return {
    ...(says(ticked, choiceFor(selection, parent, 'state') !== 'unticked') && { ticked }),
    ...(says(pinned, choiceFor(selection, parent, 'pinned') ?? false) && { pinned }),
    ...(says(mapOnly, choiceFor(selection, parent, 'mapOnly') ?? false) && { mapOnly }),
    ...(cap !== undefined && { cap }),
  };
}
