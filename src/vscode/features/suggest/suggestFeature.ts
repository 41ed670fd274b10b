import * as vscode from 'vscode';
import { add, EMPTY_SELECTION } from '../../../engine/selection/selection';
import type { Packer, PackRequest, Suggestions } from '../../../node/packer/packer';
import type { Commands } from '../../commands';
import { packRequest } from '../../services/packing/packRequests';
import type { Store } from '../../services/state/store';
import { inform, warn } from '../../services/ui/notifications';
import { describeProgress } from '../../services/ui/wording';
import { workspaceUris } from '../../services/workspace/editorUris';
import { askForTask } from '../selection/selectionFeature';
import { suggestionItems } from './suggestionItems';

export function suggestCommands(packer: Packer, store: Store): Commands {
  async function suggestFiles(): Promise<void> {
    const folders = workspaceUris();
    if (folders.length === 0) return inform('No folder is open.');
    if (store.state.task.trim() === '') {
      const task = await askForTask('');
      if (!task?.trim()) return;
      store.update({ task });
    }

    const request = packRequest({ selection: add(EMPTY_SELECTION, folders), task: store.state.task });
    const suggestions = await rank(packer, request);
    if (!suggestions) return;
    const { files, problem, notices = [] } = suggestions;
    if (problem) return warn(`The workspace was not ranked. ${problem.message}`);
    if (files.length === 0) {
      const message = 'No file matches the task. Try naming a function, a file or an error.';
      return inform([message, ...notices].join(' '), { 'Set Task': 'contextFit.setTask' });
    }

    const items = suggestionItems(files, store.state.selection, request.settings.tokenizer.exact);
    const ticked = await vscode.window.showQuickPick(items, {
      title: 'Suggest Files for Task',
      placeHolder: notices[0] ?? 'Tick the files to add. The best match is first.',
      canPickMany: true,
      matchOnDescription: true,
      matchOnDetail: true,
      // It opens after a wait, when the user may be clicking elsewhere.
      ignoreFocusOut: true,
    });
    if (ticked?.length)
      await vscode.commands.executeCommand(
        'contextFit.add',
        ticked.map(({ uri }) => vscode.Uri.parse(uri)),
      );
  }

  return { 'contextFit.suggestFiles': suggestFiles };
}

/** Undefined when the user cancels. */
async function rank(packer: Packer, request: PackRequest): Promise<Suggestions | undefined> {
  const location = vscode.ProgressLocation.Notification;
  const options = { location, title: 'Ranking the workspace', cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    try {
      return await packer.suggest(request, {
        signal: controller.signal,
        onProgress: (step) => progress.report({ message: describeProgress(step) }),
      });
    } catch (error) {
      if (controller.signal.aborted) return undefined;
      throw error;
    }
  });
}
