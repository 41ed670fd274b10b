import * as vscode from 'vscode';
import { PROMPT_FILE_ENDING, promptFor } from '../../../engine/model/prompts';
import { promptFiles } from '../../../node/prompts/prompts';
import type { Feature } from '../../feature';
import type { Services } from '../../services/services';
import { warn } from '../../services/ui/notifications';
import { editorFileSystem, Watchers, watchFiles } from '../../services/workspace/editorFileSystem';
import { workspaceUris } from '../../services/workspace/editorUris';
import { fullId, promptItems } from './promptItems';

/** The folders are named too, because deleting one raises no events for its files. */
const PROMPT_FILES = `{**/.github,**/.github/prompts,**/.github/prompts/*${PROMPT_FILE_ENDING}}`;

/** Chooses the instructions that open the pack, and recounts when a chosen prompt file changes. */
export function promptsFeature({ configuration, store, live }: Services): Feature {
  const watchers = new Watchers((glob) => watchFiles(glob, () => live.refreshSoon()));

  /** `given` is an id or a list of ids. */
  async function choosePrompts(given: unknown): Promise<void> {
    const own = configuration.read().prompts;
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

  function updateWatchers(): void {
    const hasFile = store.state.prompts?.some(
      (id) => !('text' in promptFor(id, configuration.read().prompts)),
    );
    watchers.keepOnly(hasFile ? [PROMPT_FILES] : []);
  }

  updateWatchers();
  return {
    commands: { 'contextFit.choosePrompts': choosePrompts },
    subscriptions: [
      watchers,
      store.onDidChange(({ prompts }) => prompts && updateWatchers()),
      configuration.onDidChange(updateWatchers),
    ],
  };
}
