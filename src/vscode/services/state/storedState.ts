import type { Memento } from 'vscode';
import * as z from 'zod/mini';
import type { Origin } from '../../../engine/selection/origin';
import { ruledUris } from '../../../engine/selection/picks';
import { EMPTY_SELECTION, type Rule, type Selection } from '../../../engine/selection/selection';
import { isOrigin } from '../../../node/sources/registry';
import { countSchema, uriSchema } from '../../../node/sources/source';
import { SelectionPacker, unpackSelection } from './packedSelection';

/** What survives a reload, for each workspace. */
export type State = Readonly<
  Omit<z.infer<typeof stateSchema>, 'version' | 'selection'> & { selection: Selection }
>;
export type SortOrder = State['sortBy'];

export interface Loaded {
  readonly state: State;
  /** Why the stored state was set aside. Present only the first time that this state is loaded. */
  readonly problem?: string;
}

export const EMPTY_STATE: State = { selection: EMPTY_SELECTION, task: '', sortBy: 'name' };
export const STATE_KEY = 'state';
export const KEPT_ASIDE_KEY = 'keptAside';
const VERSION = 1;
const MAX_UNPACKED_RULES = 5_000;

/** Used while `STATE_KEY` holds a newer version's state, which is left intact for the next upgrade. */
const DOWNGRADED_KEY = `${STATE_KEY}.v${VERSION}`;

// Lazy, so that a workspace without a stored selection does not pay for building it.
const stateSchema = z.lazy(() => {
  const range = z.tuple([countSchema, countSchema]).check(z.refine(([first, last]) => first <= last));
  const rule = z.partial(
    z.object({
      picked: z.literal(true),
      state: z.enum(['ticked', 'unticked', 'removed']),
      pinned: z.boolean(),
      mapOnly: z.boolean(),
      // The editor allows by id alone: a line, or all, would let a later secret through.
      allowedSecrets: z.array(z.string()),
      lines: z.array(range),
      cap: countSchema,
      origin: z.custom<Origin>(isOrigin),
      sets: z.never(),
    } satisfies Record<keyof Rule, z.ZodMiniType>),
  );
  return z.object({
    version: z.literal(VERSION),
    selection: z.record(uriSchema, rule),
    task: z.string(),
    sortBy: z.enum(['name', 'tokens']),
    /** The pack holds only the map and the pinned files. */
    mapOnly: z.optional(z.boolean()),
    /** The ids of the chosen prompts. */
    prompts: z.optional(z.readonly(z.array(z.string()))),
  });
});

/** Damaged state is copied aside first, so that no later save destroys it. */
export function loadState(storage: Memento): Loaded {
  const key = keyIn(storage);
  const stored = storage.get<unknown>(key);
  if (stored === undefined) {
    if (key === STATE_KEY) return { state: EMPTY_STATE };
    void saveState(storage, EMPTY_STATE);
    return startEmpty('is from a newer version of Context Fit');
  }
  const whole = isPacked(stored)
    ? { ...stored, selection: unpackSelection(stored.packedSelection.text) }
    : stored;
  if (z.validate(stateSchema, whole)) {
    const { selection, task, sortBy, mapOnly, prompts } = whole;
    return { state: { selection, task, sortBy, mapOnly, prompts } };
  }

  const keptAside = [storage.get<unknown>(KEPT_ASIDE_KEY, [])].flat();
  if (keptAside.some((kept) => JSON.stringify(kept) === JSON.stringify(stored))) {
    return { state: EMPTY_STATE };
  }
  void storage.update(KEPT_ASIDE_KEY, [...keptAside, stored]);
  return startEmpty('is damaged');
}

/** A large selection takes a while to pack, and is not saved if by then `isCurrent` says that another save has come. */
export async function saveState(
  storage: Memento,
  state: State,
  isCurrent = (): boolean => true,
  packer = new SelectionPacker(),
): Promise<void> {
  if (ruledUris(state.selection).length <= MAX_UNPACKED_RULES) {
    packer.forget();
    return storage.update(keyIn(storage), { version: VERSION, ...state });
  }
  const packedSelection = { version: 1, text: await packer.pack(state.selection) };
  if (isCurrent())
    await storage.update(keyIn(storage), { version: VERSION, ...state, selection: {}, packedSelection });
}

function isPacked(stored: unknown): stored is { packedSelection: { text: string } } {
  return z.validate(
    z.object({ packedSelection: z.object({ version: z.literal(1), text: z.string() }) }),
    stored,
  );
}

function keyIn(storage: Memento): string {
  const version = storage.get<{ version?: unknown } | null>(STATE_KEY)?.version;
  return typeof version === 'number' && version > VERSION ? DOWNGRADED_KEY : STATE_KEY;
}

function startEmpty(cause: string): Loaded {
  return {
    state: EMPTY_STATE,
    problem: `The stored selection ${cause}. It was kept aside, and the selection starts empty.`,
  };
}
