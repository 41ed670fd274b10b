// What the commands that add to the selection share: finding files, and adding all the picks for one question.
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { hasRoomToSpare } from '../../engine/model/reportSummary';
import { baseName } from '../../engine/model/uris';
import { isLeftOut, leftOutBelow } from '../../engine/selection/accessScope';
import { picksOf, ruledUris } from '../../engine/selection/picks';
import { add, bringBack, EMPTY_SELECTION, type Selection } from '../../engine/selection/selection';
import type { FileQuery, FoundFile } from '../../node/sources/files/findFiles';
import type { Services } from './services';

import type { Store } from './state/store';
import { confirmAdded, inform, withWindowProgress } from './ui/notifications';
import { workspaceUris } from './workspace/editorUris';

const BUNDLE_PROMPTS = ['review', 'bug'] as const;
/** How long a confirmation waits for the count, which tells whether there is room for more. */
const MAX_WAIT_MS = 3_000;
const MAX_NAMES = 3;

/** All the picks for one question, with the prompt that asks it, such as a branch to review. */
export interface PickBundle {
  /** Completes "Kept only …", such as "the stack trace". */
  readonly name: string;
  /** Completes "Added …". */
  readonly what: string;
  readonly prompt: (typeof BUNDLE_PROMPTS)[number];
  /** The prompt is added only if none is chosen, or in place of another bundle's. */
  readonly yieldsToOwnPrompts?: boolean;
  readonly addTo: (selection: Selection) => Selection;
}

/** If picks from an earlier question are still selected, the message offers to keep only the bundle. */
export async function addBundle({ store, live }: Services, bundle: PickBundle): Promise<void> {
  const { selection, task, prompts = [] } = store.state;
  const alone = bundle.addTo(EMPTY_SELECTION);
  store.update({ selection: bundle.addTo(selection), prompts: promptsWith(bundle, prompts) });
  if (!hasOtherPicks(selection, alone)) {
    const fit = await live.nextFit(MAX_WAIT_MS);
    const hasRoom = fit && !fit.problem && hasRoomToSpare(fit.report);
    return confirmAdded(bundle.what, hasRoom ? { 'Add Related Code': 'contextFit.addRelated' } : {});
  }

  const change = { selection: alone, task: '', prompts: [bundle.prompt], mapOnly: false };
  const keepOnlyThis = (): void =>
    store.replace(change, `Kept only ${bundle.name}`, { Copy: 'contextFit.copy' });
  const earlier = task.trim() === '' ? 'selection is' : 'selection and task are';
  inform(`Added ${bundle.what}. Your earlier ${earlier} still there.`, {
    'Copy Only This': () => {
      keepOnlyThis();
      void vscode.commands.executeCommand('contextFit.copy');
    },
    'Only This': keepOnlyThis,
    'Copy All': 'contextFit.copy',
  });
}

/** The chosen prompts after adding a bundle, whose prompt replaces that of an earlier bundle. */
export function promptsWith(
  { prompt, yieldsToOwnPrompts }: Pick<PickBundle, 'prompt' | 'yieldsToOwnPrompts'>,
  chosen: readonly string[],
): readonly string[] {
  const isOfBundle = (id: string): boolean => BUNDLE_PROMPTS.some((other) => other === id);
  if (yieldsToOwnPrompts && chosen.length > 0 && !chosen.some(isOfBundle)) return chosen;
  return [...new Set([...chosen.map((id) => (isOfBundle(id) ? prompt : id)), prompt])];
}

function hasOtherPicks(selection: Selection, alone: Selection): boolean {
  for (const uri of picksOf(selection)) {
    const [rule, own] = [selection[uri], alone[uri]];
    if (rule?.state === 'unticked' || rule?.state === 'removed') continue;
    if (!own?.picked || !isDeepStrictEqual(rule?.origin, own.origin)) return true;
  }
  return false;
}

/** Adds what the user pointed at, and says what stays out below it. */
export function addChosen(store: Store, uris: readonly string[]): void {
  store.editSelection((selection) => add(selection, uris));
  offerLeftOut(store, leftOutBelow(store.state.selection, uris));
}

/** For files that were found rather than pointed at: drops those that the user unticked or removed, and says so. */
export function unlessLeftOut(store: Store, uris: readonly string[]): string[] {
  const { selection } = store.state;
  if (!ruledUris(selection).some((uri) => (selection[uri]?.state ?? 'ticked') !== 'ticked')) return [...uris];
  const dropped = new Set(uris.filter((uri) => isLeftOut(selection, uri)));
  offerLeftOut(store, [...new Set([...dropped, ...leftOutBelow(selection, uris)])]);
  return uris.filter((uri) => !dropped.has(uri));
}

export function foundUnlessLeftOut(store: Store, found: readonly FoundFile[]): FoundFile[] {
  const kept = new Set(
    unlessLeftOut(
      store,
      found.map(({ uri }) => uri),
    ),
  );
  return found.filter(({ uri }) => kept.has(uri));
}

/** Nothing if there are none. */
export function describeLeftOut(uris: readonly string[]): string | undefined {
  if (uris.length === 0) return undefined;
  const more = uris.length > MAX_NAMES ? ` and ${uris.length - MAX_NAMES} more` : '';
  return `What you unticked or removed stays out: ${uris.slice(0, MAX_NAMES).map(baseName).join(', ')}${more}.`;
}

function offerLeftOut(store: Store, uris: readonly string[]): void {
  const message = describeLeftOut(uris);
  if (message === undefined) return;
  inform(message, { 'Include Again': () => store.editSelection((selection) => bringBack(selection, uris)) });
}

/** Searches what Add Workspace would add, so no ignored or outside file is found. */
export function findInWorkspace(
  { packer, requests }: Services,
  query: FileQuery,
  signal?: AbortSignal,
): Promise<FoundFile[]> {
  const request = { ...requests.forUris(workspaceUris()), query };
  return withWindowProgress('Finding files', () => packer.find(request, { signal }));
}
