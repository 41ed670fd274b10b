import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { add, EMPTY_SELECTION } from '../../../engine/selection/selection';
import type { Commands } from '../../commands';
import type { Store } from '../../services/state/store';
import { inform } from '../../services/ui/notifications';
import {
  activeFileUris,
  clickedUris,
  openEditorUris,
  workspaceUris,
} from '../../services/workspace/editorUris';

const CONFIRMATION_MS = 3_000;

export function selectionCommands(store: Store): Commands {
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

  return {
    'contextFit.add': (clicked: unknown, selected: unknown) =>
      addAll(
        clicked instanceof vscode.Uri || Array.isArray(clicked)
          ? clickedUris(clicked, selected)
          : activeFileUris(),
        'There is no file to add. Open one, or right-click files in the Explorer.',
      ),
    'contextFit.addWorkspace': () => addAll(workspaceUris(), 'No folder is open.'),
    'contextFit.addOpenEditors': () => addAll(openEditorUris(), 'No file is open.'),
    'contextFit.setTask': setTask,
    'contextFit.toggleMapOnly': () => store.update({ mapOnly: !store.state.mapOnly }),
    'contextFit.clear': clear,
    'contextFit.undo': () => store.undo(),
  };
}

export async function askForTask(task: string): Promise<string | undefined> {
  const oneLine = task.replace(/\s*\n\s*/g, ' ');
  const answer = await vscode.window.showInputBox({
    title: 'Set Task',
    prompt: 'Your question or objective. What it needs is kept first, and it opens and closes the pack.',
    value: oneLine,
  });
  // The box holds one line, so an untouched answer must not flatten a task of several.
  return answer === oneLine ? task : answer;
}
