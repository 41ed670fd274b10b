import * as vscode from 'vscode';
import { addFound } from '../../../engine/citations/selectMentioned';
import { plural } from '../../../engine/model/numbers';
import { pickedUris } from '../../../engine/selection/picks';
import { EMPTY_SELECTION } from '../../../engine/selection/selection';
import type { Feature } from '../../feature';
import { addChosen, findInWorkspace, unlessLeftOut } from '../../services/addPicks';
import type { Services } from '../../services/services';
import { askForTask } from '../../services/ui/input';
import { confirmAdded, inform } from '../../services/ui/notifications';
import {
  activeFileUris,
  clickedUris,
  openEditorUris,
  workspaceUris,
} from '../../services/workspace/editorUris';
import { showAddMenu } from './addMenu';
import { followFileOperations } from './followFiles';

const CONFIRMATION_MS = 3_000;

/** Adds files, sets the task, and clears or restores the selection. */
export function selectionFeature(services: Services): Feature {
  const { store } = services;

  function addAll(uris: readonly string[], whenNone: string): void {
    if (uris.length === 0) return inform(whenNone);
    addChosen(store, uris);
    const count = plural(new Set(uris).size, 'item');
    vscode.window.setStatusBarMessage(`Added ${count} to Context Fit`, CONFIRMATION_MS);
  }

  /** A tab is no request for all of a file whose lines were selected, nor for one that was taken out. */
  function addOpenEditors(): void {
    const open = openEditorUris();
    if (open.length === 0) return inform('No file is open.');
    const uris = unlessLeftOut(store, open).filter((uri) => !store.state.selection[uri]?.lines);
    addAll(uris, 'No other file is open.');
  }

  async function setTask(given: unknown): Promise<void> {
    const task = typeof given === 'string' ? given : await askForTask(store.state.task);
    if (task !== undefined) store.update({ task });
  }

  function clear(): void {
    const { selection, task, mapOnly, prompts } = store.state;
    if (Object.keys(selection).length === 0 && task === '' && !mapOnly && !prompts?.length) return;
    store.replace(
      { selection: EMPTY_SELECTION, task: '', mapOnly: false, prompts: [] },
      'Cleared the selection',
    );
  }

  const commands = {
    'contextFit.add': (clicked: unknown, selected: unknown) =>
      addAll(
        clicked instanceof vscode.Uri || Array.isArray(clicked)
          ? clickedUris(clicked, selected)
          : activeFileUris(),
        'There is no file to add. Open one, or right-click files in the Explorer.',
      ),
    'contextFit.addWorkspace': () => addAll(workspaceUris(), 'No folder is open.'),
    'contextFit.addOpenEditors': addOpenEditors,
    'contextFit.addGlob': (globs: unknown) => addGlob(services, globs),
    'contextFit.addSource': showAddMenu,
    'contextFit.setTask': setTask,
    'contextFit.toggleMapOnly': () => store.update({ mapOnly: !store.state.mapOnly }),
    'contextFit.clear': clear,
    'contextFit.undo': () => store.undo(),
  };
  return { commands, subscriptions: [followFileOperations(store)] };
}

/** A comma in braces, as in `*.{ts,js}`, is part of its pattern. */
const PATTERN = /(?:\{[^}]*\}|[^,])+/g;

/** Every change to the selection copies and stores all picks, so more would block the extension host. */
const MOST_PICKED_BY_NAME = 2_000;

async function addGlob(services: Services, given: unknown): Promise<void> {
  const { store } = services;
  if (workspaceUris().length === 0) return inform('No folder is open.');
  const answer = given ?? (await askForGlobs());
  if (answer === undefined) return;
  const globs = globsIn(answer);
  const picked = pickedUris(store.state.selection);
  const matches = await findInWorkspace(services, { globs, maxFiles: MOST_PICKED_BY_NAME, picked });
  if (matches.length === 0)
    return inform(`No file matches ${globs.join(', ')}. Ignored files are not searched.`);
  const wanted = new Set(
    unlessLeftOut(
      store,
      matches.map(({ uri }) => uri),
    ),
  );
  const found = matches.filter(({ uri }) => wanted.has(uri));
  if (found.length === 0) return;
  store.editSelection((selection) => addFound(selection, found));
  const folders = found.filter((place) => place.files !== undefined).length;
  const added = [
    found.length > folders && plural(found.length - folders, 'file'),
    folders > 0 && `${plural(folders, 'folder')} in which all files match`,
  ];
  confirmAdded(added.filter(Boolean).join(' and '));
}

async function askForGlobs(): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({
    title: 'Add Files by Pattern',
    prompt: 'Globs with commas between them. One that starts with ! takes files out.',
    placeHolder: 'src/**/*.ts, !*.test.ts',
  });
  return answer?.trim() ? answer : undefined;
}

function globsIn(answer: unknown): string[] {
  const parts: unknown = typeof answer === 'string' ? answer.match(PATTERN) : answer;
  if (Array.isArray(parts) && parts.every((part) => typeof part === 'string')) {
    const globs = parts.map((glob) => glob.trim()).filter((glob) => glob !== '');
    if (globs.length > 0) return globs;
  }
  throw new Error('Add Files by Pattern takes a glob, such as "src/**/*.ts", or a list of them.');
}
