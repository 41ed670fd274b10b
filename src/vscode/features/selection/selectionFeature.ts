import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { add, EMPTY_SELECTION } from '../../../engine/selection/selection';
import type { Feature } from '../../feature';
import type { Services } from '../../services/services';
import { askForTask } from '../../services/ui/inputBoxes';
import { inform } from '../../services/ui/notifications';
import {
  activeFileUris,
  clickedUris,
  openEditorUris,
  workspaceUris,
} from '../../services/workspace/editorUris';
import { addGlob } from './addGlob';
import { showAddMenu } from './addMenu';
import { followFileOperations } from './fileOperations';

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
