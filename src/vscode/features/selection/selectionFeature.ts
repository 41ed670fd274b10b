import * as vscode from 'vscode';
import { addFound } from '../../../engine/citations/selectMentioned';
import { plural } from '../../../engine/model/numbers';
import { isWithin } from '../../../engine/model/uris';
import { pickedUris } from '../../../engine/selection/picks';
import { add, EMPTY_SELECTION, forget, rename } from '../../../engine/selection/selection';
import type { Feature } from '../../feature';
import { findInWorkspace } from '../../services/addPicks';
import type { Services } from '../../services/services';
import type { Store } from '../../services/state/store';
import { askForTask } from '../../services/ui/input';
import { confirmAdded, inform } from '../../services/ui/notifications';
import {
  activeFileUris,
  clickedUris,
  openEditorUris,
  workspaceUris,
} from '../../services/workspace/editorUris';
import { showAddMenu } from './addMenu';

const CONFIRMATION_MS = 3_000;

/** Adds files, sets the task, and clears or restores the selection. */
export function selectionFeature(services: Services): Feature {
  const { store } = services;

  function addAll(uris: readonly string[], whenNone: string): void {
    if (uris.length === 0) return inform(whenNone);
    store.editSelection((selection) => add(selection, uris));
    const count = plural(new Set(uris).size, 'item');
    vscode.window.setStatusBarMessage(`Added ${count} to Context Fit`, CONFIRMATION_MS);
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
    'contextFit.addOpenEditors': () => addAll(openEditorUris(), 'No file is open.'),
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
  const found = await findInWorkspace(services, { globs, maxFiles: MOST_PICKED_BY_NAME, picked });
  if (found.length === 0)
    return inform(`No file matches ${globs.join(', ')}. Ignored files are not searched.`);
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

/**
 * Updates the selection when the user renames or deletes files in the editor. A file that vanishes by other
 * means, such as a branch switch, stays selected.
 */
function followFileOperations(store: Store): vscode.Disposable {
  function hasRules(uri: vscode.Uri): boolean {
    return Object.keys(store.state.selection).some((ruled) => isWithin(ruled, uri.toString()));
  }

  function forgetAll(uris: readonly vscode.Uri[]): void {
    if (uris.some(hasRules)) store.editSelection((selection) => forget(selection, uris.map(String)));
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files.filter((file) => hasRules(file.oldUri))) {
        store.editSelection((selection) => rename(selection, oldUri.toString(), newUri.toString()));
      }
    }),
    vscode.workspace.onDidDeleteFiles(({ files }) => forgetAll(files)),
    // The next untitled document reuses the name. A change of language also fires this, with `isClosed` false.
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (document.isUntitled && document.isClosed) forgetAll([document.uri]);
    }),
    vscode.workspace.onDidCloseNotebookDocument((notebook) => {
      if (notebook.isUntitled) forgetAll([notebook.uri]);
    }),
  );
}
