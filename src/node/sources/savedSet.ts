import * as z from 'zod/mini';
import { baseName, isWithin } from '../../engine/model/uris';
import { type LabelledOrigin, originUri } from '../../engine/selection/origin';
import { originsOf, picksOf } from '../../engine/selection/picks';
import { addOrigin, isCovered, rename, type Selection } from '../../engine/selection/selection';
import { isOriginOf, type Source, uriSchema } from './source';

type SetOrigin = z.infer<typeof originSchema>;

/** A set, by the URI of its workspace folder and its name. */
export type SetRef = Readonly<Omit<SetOrigin, 'kind'>>;

const NAME = /^[^\s\p{Cc}](\P{Cc}{0,78}[^\s\p{Cc}])?$/u;
const NAME_RULE = "A set's name is one line of 1 to 80 characters, with no space at either end";

export const setNameSchema = z.lazy(() =>
  z.string().check(
    z.refine((text) => NAME.test(text), NAME_RULE),
    z.meta({ pattern: NAME.source, patternErrorMessage: `${NAME_RULE}.` }),
  ),
);

const originSchema = z.lazy(() => z.object({ kind: z.literal('set'), folder: uriSchema, name: z.string() }));

const entrySchema = z.lazy(() =>
  z.object({
    set: setNameSchema.check(z.describe('Another set of this file. Its files share one part of the budget.')),
  }),
);

/** A saved set stands for whatever its file says at the time. sets/openSets.ts picks its members before loading. */
export const SAVED_SET: Source<SetOrigin, z.infer<typeof entrySchema>> = {
  kind: 'set',
  originSchema,
  row: {
    icon: 'library',
    tooltip: 'A saved set, whose files share one part of the budget.',
    whenEmpty: 'no other files',
    isGroup: true,
  },
  inSets: {
    key: 'set',
    entrySchema,
    toEntry: ({ name }) => ({ set: name }),
    fromEntry: ({ set }, { folder, earlier }) => setPick(earlier, { folder, name: set }),
  },
  flag: {
    usage: '--set <name>...',
    help: 'A saved set. Beside other sources, its files share one part of the budget.',
    add: (selection, name, { folder }) => addSet(selection, folder, name),
  },
};

export function addSet(selection: Selection, folder: string, name: string): Selection {
  return addOrigin(withoutOldRemovals(selection, folder), setPick(selection, { folder, name }));
}

/** The picked sets, each with the URI of its pick. */
export function pickedSets(selection: Selection): (SetRef & { readonly uri: string })[] {
  return originsOf(selection).flatMap(({ uri, origin }) =>
    isOriginOf(SAVED_SET, origin) ? { uri, folder: origin.folder, name: origin.name } : [],
  );
}

export function pickOfSet(selection: Selection, { folder, name }: SetRef): string | undefined {
  return pickedSets(selection).find((set) => set.folder === folder && set.name === name)?.uri;
}

/** Follows a set's new name, keeping the choices about it. */
export function renamePickedSet(selection: Selection, set: SetRef, name: string): Selection {
  const from = pickOfSet(selection, set);
  if (from === undefined) return selection;
  const { label, origin } = setPick(selection, { ...set, name });
  const to = originUri(label);
  const moved = rename(selection, from, to);
  return { ...moved, [to]: { ...moved[to], origin } };
}

export function nameProblem(name: string): string | undefined {
  return NAME.test(name) ? undefined : NAME_RULE;
}

/** The label names the folder too where it would be taken, as two folders may each have a set of this name. */
function setPick(selection: Selection, { folder, name }: SetRef): LabelledOrigin<SetOrigin> {
  const origin = { kind: 'set', folder, name } as const;
  const picked = pickOfSet(selection, origin);
  if (picked !== undefined) return { label: baseName(picked), origin };
  let label = `set ${name}`;
  for (let number = 1; selection[originUri(label)]?.picked; number++) {
    label = `set ${name} in ${baseName(folder)}${number > 1 ? ` ${number}` : ''}`;
  }
  return { label, origin };
}

/** Drops the removals that an earlier, unpicked set left behind, which would hide files of the next one. */
function withoutOldRemovals(selection: Selection, folder: string): Selection {
  if (pickedSets(selection).some((set) => set.folder === folder)) return selection;
  const picks = picksOf(selection);
  return Object.fromEntries(
    Object.entries(selection).filter(
      ([uri, { state }]) => state !== 'removed' || !isWithin(uri, folder) || isCovered(uri, picks),
    ),
  );
}
