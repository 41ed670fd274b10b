import { memoize } from '../model/memoize';
import { joinRanges, type LineRange } from '../model/ranges';
import { foldersAbove, isWithin, nearest, startsWith } from '../model/uris';
import { type LabelledOrigin, originUri } from './origin';
import { ruledUris, withChanges } from './picks';
import type { Rule, Selection } from './rule';

export type { Rule, Selection };

type Choice = 'state' | 'pinned' | 'mapOnly' | 'allowedSecrets';

export const EMPTY_SELECTION: Selection = {};

/** The choice made for `uri`, or else for the nearest folder above it. */
export function choiceFor<K extends Choice>(selection: Selection, uri: string, choice: K): Rule[K] {
  return nearest(uri, (at) => selection[at]?.[choice]);
}

/** Picks each URI whole and ticks it. What was unticked or removed below it stays out. */
export function add(selection: Selection, uris: readonly string[]): Selection {
  return amend(selection, uris, { state: 'ticked', picked: true, lines: undefined });
}

/** Picks these lines of a file, besides any that were picked before. */
export function addLines(selection: Selection, uri: string, lines: readonly LineRange[]): Selection {
  const all = [...(selection[uri]?.lines ?? []), ...lines];
  return setLines(add(selection, [uri]), uri, all);
}

export function setLines(selection: Selection, uri: string, lines: readonly LineRange[]): Selection {
  return amend(selection, [uri], { lines: joinRanges(lines) });
}

/** Picks what is no file, in place of any such pick with the same label. */
export function addOrigin(selection: Selection, { label, origin }: LabelledOrigin): Selection {
  const uri = originUri(label);
  return amend(add(selection, [uri]), [uri], { origin });
}

export function setCap(selection: Selection, uris: readonly string[], cap: number | undefined): Selection {
  return amend(selection, uris, { cap });
}

export function setTicked(selection: Selection, uris: readonly string[], ticked: boolean): Selection {
  return choose(selection, uris, 'state', ticked ? 'ticked' : 'unticked', ({ state }) => state === 'removed');
}

/** Ticks each URI and all below it, even what was removed. It is picked only if nothing else would select it. */
export function bringBack(selection: Selection, uris: readonly string[]): Selection {
  const unpicked = uris.filter((uri) => !nearest(uri, (at) => selection[at]?.picked));
  return add(choose(selection, uris, 'state', 'ticked'), unpicked);
}

/** A file cannot be both pinned and map only, so turning one on turns the other off. */
export function setPinned(selection: Selection, uris: readonly string[], pinned: boolean): Selection {
  return choose(pinned ? turnOff(selection, uris, 'mapOnly') : selection, uris, 'pinned', pinned);
}

export function setMapOnly(selection: Selection, uris: readonly string[], mapOnly: boolean): Selection {
  return choose(mapOnly ? turnOff(selection, uris, 'pinned') : selection, uris, 'mapOnly', mapOnly);
}

export function setAllowedSecrets(
  selection: Selection,
  uri: string,
  allowed: Rule['allowedSecrets'],
): Selection {
  return choose(selection, [uri], 'allowedSecrets', allowed);
}

/** Takes each URI out, also from a picked folder that holds it. */
export function remove(selection: Selection, uris: readonly string[]): Selection {
  const rest = forget(selection, uris);
  const stillCovered = uris.filter((uri) => nearest(uri, (at) => rest[at]?.picked));
  return choose(rest, stillCovered, 'state', 'removed');
}

/** Drops every rule at or below the URIs. */
export function forget(selection: Selection, uris: readonly string[]): Selection {
  return withoutEmptiedFolders(without(selection, uris), uris);
}

/** Forgets the URIs, but not what held them back: the deletion may be undone, or a branch may bring them back. */
export function afterDelete(selection: Selection, uris: readonly string[]): Selection {
  const rules = { ...forget(selection, uris) };
  const gone = new Set(uris);
  for (const [uri, { state, mapOnly, lines, cap }] of Object.entries(selection)) {
    if (!isCovered(uri, gone)) continue;
    const isInPickedFolder = nearest(uri, (at) => rules[at]?.picked);
    const limits = { state: state !== 'ticked' && state, ...(isInPickedFolder && { mapOnly, lines, cap }) };
    const fields = Object.entries<unknown>(limits).filter(([, value]) => value);
    if (fields.length > 0) rules[uri] = Object.fromEntries(fields);
  }
  return rules;
}

/** Moves the rules at or below `from`, as after a rename. What leaves an unticked or removed folder stays out. */
export function rename(selection: Selection, from: string, to: string): Selection {
  const moved = Object.entries(selection)
    .filter(([uri]) => isWithin(uri, from))
    .map(([uri, rule]): [string, Rule] => [to + uri.slice(from.length), rule]);
  const rules = withoutEmptiedFolders({ ...without(selection, [from]), ...Object.fromEntries(moved) }, [
    from,
  ]);
  const state = choiceFor(selection, from, 'state') ?? 'ticked';
  return state === 'ticked' || state === choiceFor(rules, to, 'state')
    ? rules
    : amend(rules, [to], { state });
}

/** Whether `uri` is one of `places` or lies below one. */
export function isCovered(uri: string, places: ReadonlySet<string>): boolean {
  return nearest(uri, (at) => places.has(at) || undefined) ?? false;
}

function without(selection: Selection, uris: readonly string[]): Selection {
  const gone = new Set(uris);
  return Object.fromEntries(Object.entries(selection).filter(([uri]) => !isCovered(uri, gone)));
}

/** A folder above `gone` that has lost its last pick has no row, so its choices would hit the next file unseen. */
function withoutEmptiedFolders(selection: Selection, gone: readonly string[]): Selection {
  const unpicked = [...foldersAbove(gone)].filter(
    (folder) => selection[folder] && !nearest(folder, (at) => selection[at]?.picked),
  );
  if (unpicked.length === 0) return selection;
  const inUse = foldersAbove(Object.keys(selection).filter((uri) => selection[uri]?.picked));
  const emptied = new Set(unpicked.filter((folder) => !inUse.has(folder)));
  return Object.fromEntries(Object.entries(selection).filter(([uri]) => !emptied.has(uri)));
}

/** A field that is `undefined` in `change` is dropped. New picks share one rule. */
function amend(selection: Selection, uris: readonly string[], change: Rule): Selection {
  const amended = memoize((rule: Rule | undefined): Rule =>
    Object.fromEntries(
      Object.entries<unknown>({ ...rule, ...change }).filter(([, value]) => value !== undefined),
    ),
  );
  const rules = { ...selection };
  for (const uri of uris) rules[uri] = amended(selection[uri]);
  return rules;
}

function turnOff(selection: Selection, uris: readonly string[], choice: 'pinned' | 'mapOnly'): Selection {
  const inUse = Object.values(selection).some((rule) => rule[choice]);
  return inUse ? choose(selection, uris, choice, false) : selection;
}

/** Sets a choice on each URI, in place of what was chosen below it. The rules that it `spares` stay as they are. */
function choose<K extends Choice>(
  selection: Selection,
  uris: readonly string[],
  choice: K,
  value: Rule[K],
  spares: (rule: Rule) => boolean = () => false,
): Selection {
  const targets = new Set(uris);
  const [only, other] = uris;
  const below = only?.endsWith('/') ? only : `${only}/`;
  const isBelow = (uri: string): boolean =>
    other === undefined ? startsWith(uri, below) : isCovered(uri, targets);
  const changes = new Map<string, Rule | undefined>();
  for (const uri of ruledUris(selection).filter(isBelow)) {
    const rule = selection[uri] ?? {};
    const fields = Object.entries(rule).filter(([field]) => field !== choice);
    if (choice in rule && !spares(rule))
      changes.set(uri, fields.length > 0 ? Object.fromEntries(fields) : undefined);
  }
  for (const uri of uris)
    if (!spares(selection[uri] ?? {})) changes.set(uri, { ...selection[uri], [choice]: value });
  return withChanges(selection, changes);
}
