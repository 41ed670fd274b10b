import { isOriginUri, type Origin } from './origin';
import type { Rule, Selection } from './rule';

export interface OriginPick {
  readonly uri: string;
  readonly origin: Origin;
}

/** By URI, a new rule, or undefined for none. */
export type RuleChanges = ReadonlyMap<string, Rule | undefined>;

/** What is computed from a selection's picks. Cached, because this runs on every keystroke, over up to 50,000 picks. */
interface PickIndex {
  readonly uris: readonly string[];
  readonly origins: readonly OriginPick[];
  picks?: ReadonlySet<string>;
  watched?: ReadonlySet<string>;
}

interface Entry {
  /** The URIs of all its rules, in order. */
  readonly ruled: readonly string[];
  /** Shared with the selection that it was made from, if that has the same picks. */
  readonly index: PickIndex;
  readonly madeFrom?: { readonly entry: WeakRef<Entry>; readonly changes: RuleChanges };
  /** A copy of its rules that was made ahead, for the next `withChanges` to take. */
  spare?: Record<string, Rule>;
}

const RULES_PER_SLICE = 2_000;

/** A selection never changes, so its entry cannot go stale. */
const ENTRIES = new WeakMap<Selection, Entry>();

export function pickedUris(selection: Selection): readonly string[] {
  return entryOf(selection).index.uris;
}

export function picksOf(selection: Selection): ReadonlySet<string> {
  const { index } = entryOf(selection);
  return (index.picks ??= new Set(index.uris));
}

/** The picks that are no files. */
export function originsOf(selection: Selection): readonly OriginPick[] {
  return entryOf(selection).index.origins;
}

/** The files and folders whose changes can alter the pack. */
export function watchedOf(selection: Selection): ReadonlySet<string> {
  const { index } = entryOf(selection);
  return (index.watched ??= index.uris.some(isOriginUri)
    ? new Set([...index.uris.filter((uri) => !isOriginUri(uri)), ...originFolders(selection)])
    : picksOf(selection));
}

/** The folders that the diffs, git logs and saved sets are of. */
export function originFolders(selection: Selection): string[] {
  return originsOf(selection).flatMap(({ origin }) => origin.folder ?? []);
}

/** The URIs that have a rule. */
export function ruledUris(selection: Selection): readonly string[] {
  return entryOf(selection).ruled;
}

/** A new selection. If it has the same picks, they are not indexed again, which keeps a tick among 50,000 quick. */
export function withChanges(selection: Selection, changes: RuleChanges): Selection {
  const entry = entryOf(selection);
  const changed = [...changes.keys()];
  const isInPlace = changed.every((uri) => selection[uri] && changes.get(uri));
  const ruled = isInPlace
    ? entry.ruled
    : [
        ...entry.ruled.filter((uri) => !changes.has(uri) || changes.get(uri)),
        ...changed.filter((uri) => !selection[uri] && changes.get(uri)),
      ];
  const rules = entry.spare ?? copyRules(selection, entry.ruled, {});
  entry.spare = undefined;
  for (const [uri, rule] of changes) {
    if (rule) rules[uri] = rule;
    else Reflect.deleteProperty(rules, uri);
  }
  const hasSamePicks = changed.every(
    (uri) => selection[uri]?.picked === rules[uri]?.picked && selection[uri]?.origin === rules[uri]?.origin,
  );
  const index = hasSamePicks ? entry.index : indexOf(rules, ruled);
  ENTRIES.set(rules, { ruled, index, madeFrom: { entry: new WeakRef(entry), changes } });
  return rules;
}

/** Copying 50,000 rules takes 50 ms, so for a large selection this does it between pauses, ahead of the next change. */
export async function prepareForChanges(
  selection: Selection,
  pause: () => Promise<unknown>,
  isCurrent: () => boolean,
): Promise<void> {
  const entry = entryOf(selection);
  if (entry.spare || entry.ruled.length <= RULES_PER_SLICE) return;
  const spare = {};
  for (let start = 0; start < entry.ruled.length; start += RULES_PER_SLICE) {
    await pause();
    if (!isCurrent()) return;
    copyRules(selection, entry.ruled.slice(start, start + RULES_PER_SLICE), spare);
  }
  entry.spare = spare;
}

function copyRules(from: Selection, uris: readonly string[], to: Record<string, Rule>): Record<string, Rule> {
  for (const uri of uris) to[uri] = from[uri] as Rule;
  return to;
}

/** Undefined unless `withChanges` made `after` straight from `before`. */
export function changesBetween(before: Selection, after: Selection): RuleChanges | undefined {
  const { madeFrom } = entryOf(after);
  return madeFrom?.entry.deref() === entryOf(before) ? madeFrom.changes : undefined;
}

function entryOf(selection: Selection): Entry {
  const known = ENTRIES.get(selection);
  if (known) return known;
  const ruled = Object.keys(Object.freeze(selection));
  const entry = { ruled, index: indexOf(selection, ruled) };
  ENTRIES.set(selection, entry);
  return entry;
}

function indexOf(selection: Selection, ruled: readonly string[]): PickIndex {
  const uris = ruled.filter((uri) => selection[uri]?.picked);
  const origins = uris.filter(isOriginUri).flatMap((uri) => {
    const origin = selection[uri]?.origin;
    return origin ? { uri, origin } : [];
  });
  return { uris, origins };
}
