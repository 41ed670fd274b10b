import type { Memento } from 'vscode';
import { EMPTY_SELECTION, type Selection } from '../../../engine/selection/selection';
import { isRecord } from '../settings/parseConnections';
import { isText, listOf, optional } from './shape';
import { isRule, isUri } from './storedRule';

export type SortOrder = 'name' | 'tokens';

/** What survives a reload, for each workspace. */
export interface State {
  readonly selection: Selection;
  readonly task: string;
  readonly sortBy: SortOrder;
  /** The whole pack is the map, and what is pinned. */
  readonly mapOnly?: boolean;
  /** The ids of the chosen prompts. */
  readonly prompts?: readonly string[];
}

export interface Loaded {
  readonly state: State;
  /** Says why the stored state was kept aside, the first time that it is met. */
  readonly problem?: string;
}

export const EMPTY_STATE: State = { selection: EMPTY_SELECTION, task: '', sortBy: 'name' };
export const STATE_KEY = 'state';
export const KEPT_ASIDE_KEY = 'keptAside';
const VERSION = 1;

/** Where this version works while `STATE_KEY` holds a newer one's state, which an upgrade then finds intact. */
const DOWNGRADED_KEY = `${STATE_KEY}.v${VERSION}`;

/** Damaged state is copied aside first, so that no later save destroys it. */
export function loadState(storage: Memento): Loaded {
  const key = keyIn(storage);
  const stored = storage.get<unknown>(key);
  if (isCurrent(stored)) {
    const { selection, task, sortBy, mapOnly, prompts } = stored;
    return { state: { selection, task, sortBy, mapOnly, prompts } };
  }
  if (stored === undefined) {
    if (key === STATE_KEY) return { state: EMPTY_STATE };
    void saveState(storage, EMPTY_STATE);
    return startEmpty('is from a newer version of Context Fit');
  }

  const keptAside = [storage.get<unknown>(KEPT_ASIDE_KEY, [])].flat();
  if (keptAside.some((kept) => JSON.stringify(kept) === JSON.stringify(stored))) {
    return { state: EMPTY_STATE };
  }
  void storage.update(KEPT_ASIDE_KEY, [...keptAside, stored]);
  return startEmpty('is damaged');
}

export function saveState(storage: Memento, state: State): Thenable<void> {
  return storage.update(keyIn(storage), { version: VERSION, ...state });
}

function keyIn(storage: Memento): string {
  const stored = storage.get<unknown>(STATE_KEY);
  const isNewer = isRecord(stored) && typeof stored.version === 'number' && stored.version > VERSION;
  return isNewer ? DOWNGRADED_KEY : STATE_KEY;
}

function startEmpty(cause: string): Loaded {
  return {
    state: EMPTY_STATE,
    problem: `The stored selection ${cause}. It was kept aside, and the selection starts empty.`,
  };
}

function isCurrent(value: unknown): value is State {
  return (
    isRecord(value) &&
    value.version === VERSION &&
    typeof value.task === 'string' &&
    (value.sortBy === 'name' || value.sortBy === 'tokens') &&
    (value.mapOnly === undefined || typeof value.mapOnly === 'boolean') &&
    optional(listOf(isText))(value.prompts) &&
    isRecord(value.selection) &&
    Object.entries(value.selection).every(([uri, rule]) => isUri(uri) && isRule(rule))
  );
}
