import * as vscode from 'vscode';
import { isLeftOut } from '../../../engine/selection/accessScope';
import type { Feature } from '../../feature';
import type { Services } from '../../services/services';
import { askForTask, showUntilClosed } from '../../services/ui/input';
import { inform, warn, withCancellableProgress } from '../../services/ui/notifications';
import { shortened, withoutIcons } from '../../services/ui/wording';
import { workspaceUris } from '../../services/workspace/editorUris';
import { type SuggestionItem, suggestionItems } from './suggestionItems';

const CHANGE_TASK = 'Change Task';

/** Ranks the whole workspace for the task, and offers the best files to add. */
export function suggestFeature({ packer, requests, store }: Services): Feature {
  /** Whether there is a new task. */
  async function changeTask(): Promise<boolean> {
    const task = await askForTask(store.state.task);
    if (!task?.trim()) return false;
    store.update({ task });
    return true;
  }

  async function suggestFiles(): Promise<void> {
    const folders = workspaceUris();
    if (folders.length === 0) return inform('No folder is open.');
    if (store.state.task.trim() === '' && !(await changeTask())) return;

    const question = `“${shortened(store.state.task.trim())}”`;
    const request = requests.forUris(folders, store.state.task);
    const suggestions = await withCancellableProgress('Ranking the workspace', (options) =>
      packer.suggest(request, options),
    );
    if (!suggestions) return;
    const { files, problem, notices = [] } = suggestions;
    if (problem) return warn(`The workspace was not ranked. ${problem.message}`);
    if (files.length === 0) {
      const message = `No file matches ${question}. Try naming a function, a file or an error.`;
      return inform([message, ...notices].join(' '), {
        [CHANGE_TASK]: () =>
          void changeTask().then(
            (isNew) => isNew && vscode.commands.executeCommand('contextFit.suggestFiles'),
          ),
      });
    }

    const items = suggestionItems(files, store.state.selection, request.settings.tokenizer.exact);
    const ticked = await askWhich(items, question, notices[0]);
    if (ticked === CHANGE_TASK) {
      await changeTask();
      return suggestFiles();
    }
    // A file whose lines are selected starts ticked, and adding it again would drop them for the whole file.
    const { selection } = store.state;
    const added = (ticked ?? []).filter(({ uri }) => !selection[uri]?.lines || isLeftOut(selection, uri));
    const uris = added.map(({ uri }) => vscode.Uri.parse(uri));
    if (uris.length > 0) await vscode.commands.executeCommand('contextFit.add', uris);
  }

  return { commands: { 'contextFit.suggestFiles': suggestFiles } };
}

async function askWhich(
  items: readonly SuggestionItem[],
  question: string,
  notice: string | undefined,
): Promise<readonly SuggestionItem[] | typeof CHANGE_TASK | undefined> {
  const pick = vscode.window.createQuickPick<SuggestionItem>();
  pick.title = withoutIcons(`Files for ${question}`);
  pick.placeholder = notice ?? 'Tick the files to add. The best match is first.';
  pick.canSelectMany = pick.matchOnDescription = pick.matchOnDetail = true;
  // It opens after a wait, when the user may be clicking elsewhere.
  pick.ignoreFocusOut = true;
  pick.buttons = [{ iconPath: new vscode.ThemeIcon('edit'), tooltip: CHANGE_TASK }];
  pick.items = items;
  pick.selectedItems = items.filter(({ picked }) => picked);
  let instead: typeof CHANGE_TASK | undefined;
  pick.onDidTriggerButton(() => {
    instead = CHANGE_TASK;
    pick.hide();
  });
  return (await showUntilClosed(pick, () => pick.selectedItems)) ?? instead;
}
