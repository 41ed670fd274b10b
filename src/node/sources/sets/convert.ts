// From a saved set to a selection, and back.
import { joinRanges, type LineRange } from '../../../engine/model/ranges';
import { baseName, foldersAbove, isWithin, parentUri, relativePath } from '../../../engine/model/uris';
import { isOriginUri, type Origin, originUri } from '../../../engine/selection/origin';
import { picksOf } from '../../../engine/selection/picks';
import {
  addOrigin,
  choiceFor,
  EMPTY_SELECTION,
  isCovered,
  type Rule,
  type Selection,
} from '../../../engine/selection/selection';
import { sourceOf } from '../registry';
import { pickedSets, SAVED_SET } from '../savedSet';
import { isOriginOf } from '../source';
import {
  asMember,
  type Choices,
  formatOf,
  type Member,
  type PathEntry,
  pathProblem,
  type SavedSet,
  uriOfSetPath,
} from './schema';

/** The selection that a set was saved from. `folderName` goes into labels when there are several folders. */
export function selectionOf(set: SavedSet, folder: string, folderName?: string): Selection {
  const rules: Record<string, Rule> = {};
  let earlier = EMPTY_SELECTION;
  const amend = (uri: string, rule: Rule): void => void (rules[uri] = { ...rules[uri], ...rule });

  for (const member of set.include.map(asMember)) {
    const pick = formatOf(member)?.fromEntry(member, { folder, folderName, earlier });
    if (pick) {
      earlier = addOrigin(earlier, pick);
      const uri = originUri(pick.label);
      amend(uri, { ...earlier[uri], ...ruleOf(member) });
    } else if (member.path !== undefined) {
      const uri = uriOfSetPath(folder, member.path);
      const lines = linesOf(member, rules[uri]);
      const { lines: oldLines = [], ...rule }: Rule = { picked: true, state: 'ticked', ...rules[uri] };
      rules[uri] = {
        ...rule,
        ...ruleOf(member),
        ...(lines && { lines: joinRanges([...oldLines, ...lines]) }),
      };
    }
  }
  for (const entry of set.adjust ?? []) amend(uriOfSetPath(folder, entry.path), ruleOf(entry));
  for (const path of set.exclude ?? []) rules[uriOfSetPath(folder, path)] = { state: 'removed' };
  return rules;
}

function ruleOf({ ticked, pinned, mapOnly, cap }: Choices): Rule {
  return {
    ...(ticked !== undefined && { state: ticked ? 'ticked' : 'unticked' }),
    ...(pinned !== undefined && { pinned }),
    ...(mapOnly !== undefined && { mapOnly }),
    ...(cap !== undefined && { cap }),
  };
}

/** Undefined for the whole file. A file that is listed both whole and in part is taken whole. */
function linesOf({ lines }: Member, earlier?: Rule): LineRange[] | undefined {
  if (earlier && !earlier.lines) return undefined;
  return lines === undefined ? undefined : parseLines(lines);
}

export function parseLines(lines: string): LineRange[] {
  return lines.split(',').map((range) => {
    const ends = range.split('-').map(Number);
    return [Math.min(...ends), Math.max(...ends)];
  });
}

export interface SaveResult {
  readonly set: SavedSet;
  /** The names of what a sets file cannot hold, by reason. */
  readonly notSaved: ReadonlyMap<string, readonly string[]>;
}

const ELSEWHERE = 'outside this workspace folder';
const NESTED = 'from a submodule or another project inside this folder';

/** The set that stands for a selection in `folder`. `forbidden` has, by URI, why a pick must stay out of it. */
export function savedSetOf(
  selection: Selection,
  folder: string,
  forbidden: ReadonlyMap<string, string> = new Map(),
): SaveResult {
  const include: (string | Member)[] = [];
  const exclude: string[] = [];
  const adjust: PathEntry[] = [];
  const notSaved = new Map<string, string[]>();
  const leaveOut = (uri: string, reason: string): void => {
    if (!notSaved.get(reason)?.push(baseName(uri))) notSaved.set(reason, [baseName(uri)]);
  };
  const holdsSets = pickedSets(selection).some((set) => set.folder === folder);
  const matters = holdsSets ? () => true : isNearPick(selection);

  // In order, so that the file's diffs are small.
  for (const [uri, rule] of Object.entries(selection).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const isPick = rule.picked && choiceFor(selection, uri, 'state') !== 'removed';
    if (rule.allowedSecrets?.length) leaveOut(uri, 'allowed secrets');
    if (isOriginUri(uri)) {
      const member = rule.origin && entryOf(rule.origin, folder);
      if (typeof member === 'object')
        include.push({ ...member, ...pickChoices(selection, uri, isOriginOf(SAVED_SET, rule.origin)) });
      else if (member !== undefined) leaveOut(uri, member);
      else if (rule.state === 'removed' || Object.keys(pickChoices(selection, uri)).length > 0) {
        leaveOut(uri, 'choices within a diff');
      }
      continue;
    }
    const path = isWithin(uri, folder) ? pathIn(folder, uri) : undefined;
    const problem = path === undefined ? ELSEWHERE : pathProblem(path) && 'names that are not portable';
    const reason = problem ?? forbidden.get(uri);
    if (path === undefined || reason !== undefined) {
      if (isPick || (path !== undefined && matters(uri))) leaveOut(uri, reason ?? ELSEWHERE);
    } else if (isPick) {
      const lines = rule.lines?.map(([first, last]) => (first === last ? first : `${first}-${last}`));
      const details = { ...(lines?.length && { lines: lines.join(', ') }), ...pickChoices(selection, uri) };
      include.push(Object.keys(details).length > 0 ? { path, ...details } : path);
    } else if (matters(uri)) {
      // A choice that only repeats what it inherits may still overrule a contained set.
      const choices = ownChoices(selection, uri, holdsSets);
      if (rule.state === 'removed') exclude.push(path);
      else if (Object.keys(choices).length > 0) adjust.push({ path, ...choices });
    }
  }
  const set = { include, ...(exclude.length > 0 && { exclude }), ...(adjust.length > 0 && { adjust }) };
  return { set, notSaved };
}

/** With "./" before a first name that would read as a drive or a scheme. */
export function pathIn(folder: string, uri: string): string {
  const path = relativePath(uri, folder) || '.';
  return /^[^/]*:/.test(path) ? `./${path}` : path;
}

/** A selection keeps rules about picks that have gone. Only those above or below a current pick matter. */
function isNearPick(selection: Selection): (uri: string) => boolean {
  const picks = picksOf(selection);
  const ancestors = foldersAbove(picks);
  return (uri) => ancestors.has(uri) || isCovered(uri, picks);
}

/** The entry for a pick that is no file or folder, or else why it cannot be saved. */
function entryOf(origin: Origin, folder: string): Member | string | undefined {
  const format = sourceOf(origin)?.inSets;
  if (!format || 'notSavedAs' in format) return format?.notSavedAs;
  if (origin.folder === undefined || origin.folder === folder) return format.toEntry(origin);
  return isWithin(origin.folder, folder) ? NESTED : ELSEWHERE;
}

/** The choices of an entry of `include`, which is ticked by default even inside an unticked folder. */
function pickChoices(selection: Selection, uri: string, keepRepeats = false): Choices {
  const choices = Object.entries(ownChoices(selection, uri, keepRepeats)).filter(([key]) => key !== 'ticked');
  const isUnticked = choiceFor(selection, uri, 'state') === 'unticked';
  return { ...(isUnticked && { ticked: false }), ...Object.fromEntries(choices) };
}

/** The choices made for a URI itself. Those that only repeat the folder above are dropped, unless `keepRepeats`. */
function ownChoices(selection: Selection, uri: string, keepRepeats: boolean): Choices {
  const { state, pinned, mapOnly, cap }: Rule = selection[uri] ?? {};
  const parent = parentUri(uri) ?? '';
  const ticked = state === undefined ? undefined : state === 'ticked';
  const isNeeded = (value: boolean | undefined, inherited: boolean): boolean =>
    value !== undefined && (keepRepeats || value !== inherited);
  return {
    ...(isNeeded(ticked, choiceFor(selection, parent, 'state') !== 'unticked') && { ticked }),
    ...(isNeeded(pinned, choiceFor(selection, parent, 'pinned') ?? false) && { pinned }),
    ...(isNeeded(mapOnly, choiceFor(selection, parent, 'mapOnly') ?? false) && { mapOnly }),
    ...(cap !== undefined && { cap }),
  };
}
