import { baseName, isWithin } from '../../engine/model/uris';
import { originUri } from '../../engine/selection/origin';
import { originsOf, picksOf } from '../../engine/selection/picks';
import { addOrigin, isCovered, rename, type Selection } from '../../engine/selection/selection';
import type { SetRef } from './sets/schema';

/** Picks a saved set, which stands for whatever its file says at the time. */
export function addSet(selection: Selection, folder: string, name: string): Selection {
  const label = labelFor(selection, { folder, name });
  return addOrigin(withoutOldRemovals(selection, folder), label, { kind: 'set', folder, name });
}

/** The picked sets, each with the URI of its pick. */
export function pickedSets(selection: Selection): (SetRef & { readonly uri: string })[] {
  return originsOf(selection).flatMap(({ uri, origin }) =>
    origin.kind === 'set' ? { uri, folder: origin.folder, name: origin.name } : [],
  );
}

export function pickOfSet(selection: Selection, { folder, name }: SetRef): string | undefined {
  return pickedSets(selection).find((set) => set.folder === folder && set.name === name)?.uri;
}

/** Follows a set's new name, keeping the choices about it. */
export function renamePickedSet(selection: Selection, set: SetRef, name: string): Selection {
  const from = pickOfSet(selection, set);
  if (from === undefined) return selection;
  const to = originUri(labelFor(selection, { ...set, name }));
  const moved = rename(selection, from, to);
  return { ...moved, [to]: { ...moved[to], origin: { kind: 'set', folder: set.folder, name } } };
}

/** Two workspace folders may each have a set of this name. */
function labelFor(selection: Selection, set: SetRef): string {
  const picked = pickOfSet(selection, set);
  if (picked !== undefined) return baseName(picked);
  let label = `set ${set.name}`;
  for (let number = 1; selection[originUri(label)]?.picked; number++) {
    label = `set ${set.name} in ${baseName(set.folder)}${number > 1 ? ` ${number}` : ''}`;
  }
  return label;
}

/** What was removed from a set that has since gone must not be missing from the next. */
function withoutOldRemovals(selection: Selection, folder: string): Selection {
  if (pickedSets(selection).some((set) => set.folder === folder)) return selection;
  const picks = picksOf(selection);
  return Object.fromEntries(
    Object.entries(selection).filter(
      ([uri, { state }]) => state !== 'removed' || !isWithin(uri, folder) || isCovered(uri, picks),
    ),
  );
}
