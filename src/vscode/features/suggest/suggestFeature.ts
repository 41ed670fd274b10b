import * as vscode from 'vscode';
import { isLeftOut } from '../../../engine/selection/accessScope';
import type { Feature } from '../../feature';
import type { Services } from '../../services/services';
import { askForTask } from '../../services/ui/input';
import { inform, warn, withCancellableProgress } from '../../services/ui/notifications';
import { workspaceUris } from '../../services/workspace/editorUris';
import { suggestionItems } from './suggestionItems';

/** Ranks the whole workspace for the task, and offers the best files to add. */
export function suggestFeature({ packer, requests, store }: Services): Feature {
  async function suggestFiles(): Promise<void> {
    const folders = workspaceUris();
    if (folders.length === 0) return inform('No folder is open.');
    if (store.state.task.trim() === '') {
      const task = await askForTask('');
      if (!task?.trim()) return;
      store.update({ task });
    }

    const request = requests.forUris(folders, store.state.task);
    const suggestions = await withCancellableProgress('Ranking the workspace', (options) =>
      packer.suggest(request, options),
    );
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
    // A file whose lines are selected starts ticked, and adding it again would drop them for the whole file.
    const { selection } = store.state;
    const added = (ticked ?? []).filter(({ uri }) => !selection[uri]?.lines || isLeftOut(selection, uri));
    const uris = added.map(({ uri }) => vscode.Uri.parse(uri));
    if (uris.length > 0) await vscode.commands.executeCommand('contextFit.add', uris);
  }

  return { commands: { 'contextFit.suggestFiles': suggestFiles } };
}
