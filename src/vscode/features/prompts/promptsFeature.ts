import * as vscode from 'vscode';
import { PROMPT_FILE_ENDING } from '../../../engine/model/prompts';
import { promptFiles } from '../../../node/prompts/promptFiles';
import type { Core, Feature } from '../../feature';
import { promptsFor } from '../../services/packing/chosenPrompts';
import { onDidChangeSettings, readSettings } from '../../services/settings/configuration';
import { warn } from '../../services/ui/notifications';
import { editorFileSystem } from '../../services/workspace/editorFileSystem';
import { workspaceUris } from '../../services/workspace/editorUris';
import { fullId, promptItems } from './promptItems';

export function registerPrompts({ store, live }: Core): Feature {
  let watcher: vscode.FileSystemWatcher | undefined;

  /** `given` is an id or a list of ids. */
  async function choosePrompts(given: unknown): Promise<void> {
    const own = readSettings().prompts;
    const files = await promptFiles(workspaceUris(), editorFileSystem);
    const items = promptItems(store.state.prompts ?? [], own, files);
    if (typeof given === 'string' || Array.isArray(given)) {
      const known = items.filter(({ exists }) => exists).map(({ id }) => id);
      const ids = [given].flat().map(String);
      const unknown = ids.find((id) => !known.includes(fullId(id, own)));
      if (unknown === undefined)
        return store.update({ prompts: [...new Set(ids.map((id) => fullId(id, own)))] });
      return warn(`There is no prompt ${JSON.stringify(unknown)}. There are: ${known.join(', ')}.`);
    }
    const ticked = await vscode.window.showQuickPick(items, {
      title: 'Choose Prompts',
      placeHolder: 'Tick the instructions to put at the top of the pack',
      canPickMany: true,
    });
    if (ticked) store.update({ prompts: ticked.filter(({ exists }) => exists).map(({ id }) => id) });
  }

  /** The figures follow a chosen file. With none, nothing is watched. */
  function followFiles(): void {
    if (promptsFor(store.state.prompts ?? []).every((prompt) => 'text' in prompt)) {
      watcher?.dispose();
      watcher = undefined;
    } else if (!watcher) {
      // A folder that is deleted raises no events for what it holds.
      watcher = vscode.workspace.createFileSystemWatcher(
        `{**/.github,**/.github/prompts,**/.github/prompts/*${PROMPT_FILE_ENDING}}`,
      );
      watcher.onDidCreate(() => live.refreshSoon());
      watcher.onDidChange(() => live.refreshSoon());
      watcher.onDidDelete(() => live.refreshSoon());
    }
  }

  followFiles();
  const subscriptions = vscode.Disposable.from(
    store.onDidChange(({ prompts }) => prompts && followFiles()),
    onDidChangeSettings(followFiles),
    new vscode.Disposable(() => void watcher?.dispose()),
  );
  return {
    commands: { 'contextFit.choosePrompts': choosePrompts },
    dispose: () => void subscriptions.dispose(),
  };
}
