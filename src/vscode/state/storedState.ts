import type { Memento } from 'vscode';
import { EMPTY_SELECTION, type Selection } from '../../engine/selection/selection';

export type SortOrder = 'name' | 'tokens';

/** What survives a reload, for each workspace. */
export interface State {
  readonly selection: Selection;
  readonly task: string;
  readonly sortBy: SortOrder;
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

/** State that cannot be read is copied aside first, so that no later save destroys it. */
export function loadState(storage: Memento): Loaded {
  const stored = storage.get<unknown>(STATE_KEY);
  if (stored === undefined) return { state: EMPTY_STATE };
  if (isCurrent(stored)) {
    return { state: { selection: stored.selection, task: stored.task, sortBy: stored.sortBy } };
  }

  const keptAside = [storage.get<unknown>(KEPT_ASIDE_KEY, [])].flat();
  if (keptAside.some((kept) => JSON.stringify(kept) === JSON.stringify(stored))) {
    return { state: EMPTY_STATE };
  }
  void storage.update(KEPT_ASIDE_KEY, [...keptAside, stored]);
  const isNewer = isRecord(stored) && typeof stored.version === 'number' && stored.version > VERSION;
  const cause = isNewer ? 'is from a newer version of Context Fit' : 'is damaged';
  return {
    state: EMPTY_STATE,
    problem: `The stored selection ${cause}. It was kept aside, and the selection starts empty.`,
  };
}

export function saveState(storage: Memento, state: State): Thenable<void> {
  return storage.update(STATE_KEY, { version: VERSION, ...state });
}

function isCurrent(value: unknown): value is State {
  return (
    isRecord(value) &&
    value.version === VERSION &&
    typeof value.task === 'string' &&
    (value.sortBy === 'name' || value.sortBy === 'tokens') &&
    isRecord(value.selection) &&
    Object.entries(value.selection).every(([uri, rule]) => isUri(uri) && isRule(rule))
  );
}

function isRule(value: unknown): boolean {
  const allowed: Record<string, readonly unknown[]> = {
    picked: [undefined, true],
    state: [undefined, 'ticked', 'unticked', 'removed'],
    pinned: [undefined, true, false],
  };
  return isRecord(value) && Object.entries(allowed).every(([field, values]) => values.includes(value[field]));
}

function isUri(text: string): boolean {
  try {
    return /^\w[\w+.-]*:/.test(decodeURIComponent(text));
  } catch {
    return false;
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
