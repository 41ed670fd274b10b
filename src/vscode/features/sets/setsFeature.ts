import * as vscode from 'vscode';
import { forget } from '../../../engine/selection/selection';
import { errorMessage } from '../../../node/platform/fileSystem';
import { addSet, pickOfSet, renamePickedSet, type SetRef } from '../../../node/sources/savedSet';
import { setsContaining, withoutSet, withPathRenamed, withSetRenamed } from '../../../node/sources/sets/edit';
import { type LoadedSet, loadSet } from '../../../node/sources/sets/openSets';
import { parseSets, type SetsFile } from '../../../node/sources/sets/readSets';
import { SETS_FILE, setsFileUri } from '../../../node/sources/sets/schema';
import { setWarnings } from '../../../node/sources/sets/setWarnings';
import type { Feature } from '../../feature';
import { setContextKey } from '../../services/contextKeys';
import { currentSets, unsavedSetsFile } from '../../services/savedSets';
import type { Services } from '../../services/services';
import { confirm, confirmAdded, inform, warn } from '../../services/ui/notifications';
import { workspaceFileSystem } from '../../services/workspace/editorFileSystem';
import { folderName, workspaceFolders } from '../../services/workspace/editorUris';
import { unsavedTexts } from '../../services/workspace/openDocuments';
import { askForName, chooseSet, parseSetArgument, type SetArgument, showPackError } from './chooseSet';
import { saveSet, SetsEditor, unsavedNote } from './writeSets';

/** Saves the selection as a named set, and loads, adds, renames and deletes sets. */
export function setsFeature({ store }: Services): Feature {
  const editor = new SetsEditor();
  let lastUsed: SetRef | undefined;

  async function save(argument: SetArgument): Promise<void> {
    lastUsed = (await saveSet(editor, store.state, argument, lastUsed)) ?? lastUsed;
    await updateContext();
  }

  async function load(argument: SetArgument): Promise<void> {
    const set = await chooseSet(argument, 'Load Set');
    if (!set) return;
    // A set without a task keeps the current one, which was most likely typed for this set.
    const { selection, task = store.state.task, prompts = [], mapOnly = false } = await readSet(set);
    store.replace({ selection, task, prompts, mapOnly }, `Loaded the set "${set.name}"`, {
      Copy: 'contextFit.copy',
    });
    lastUsed = set;
    await warnAbout(set);
  }

  async function add(argument: SetArgument): Promise<void> {
    const set = await chooseSet(argument, 'Add Set');
    if (!set) return;
    // Checked first, because a set that cannot be read would make the whole selection fail.
    await readSet(set);
    store.editSelection((selection) => addSet(selection, set.folder, set.name));
    confirmAdded(`the set "${set.name}"`);
    await warnAbout(set);
  }

  async function rename(argument: SetArgument): Promise<void> {
    const set = await chooseSet(argument, 'Rename Set');
    if (!set) return;
    const { folder, name } = set;
    const others = [...(await currentSets(folder)).sets.keys()].filter((other) => other !== name);
    const to = argument.to ?? (await askForName('Rename Set', name, new Set(others)));
    if (to === undefined || to === name) return;
    await editor.edit(folder, (file) => withSetRenamed(file, name, to));
    if (pickOfSet(store.state.selection, set))
      store.editSelection((selection) => renamePickedSet(selection, set, to));
    if (lastUsed?.folder === folder && lastUsed.name === name) lastUsed = { folder, name: to };
    inform(`Renamed the set "${name}" to "${to}".${unsavedNote(folder)}`);
  }

  async function remove(argument: SetArgument): Promise<void> {
    const set = await chooseSet(argument, 'Delete Set');
    if (!set) return;
    const { folder, name } = set;
    const users = setsContaining((await currentSets(folder)).sets, name).map((user) => `"${user}"`);
    const detail = `${users.length > 0 ? `It will be taken out of ${users.join(', ')} too. ` : ''}The files that it names stay.`;
    if (!argument.confirmed && !(await confirm(`Delete the set "${name}"?`, detail, 'Delete'))) return;
    await editor.edit(folder, (file) => withoutSet(file, name));
    const pick = pickOfSet(store.state.selection, set);
    if (pick !== undefined) store.editSelection((selection) => forget(selection, [pick]));
    inform(`Deleted the set "${name}".${unsavedNote(folder)}`);
  }

  return {
    commands: {
      'contextFit.saveSet': command(save),
      'contextFit.loadSet': command(load),
      'contextFit.addSet': command(add),
      'contextFit.renameSet': command(rename),
      'contextFit.deleteSet': command(remove),
    },
    subscriptions: [
      vscode.workspace.onDidRenameFiles((event) => followRenames(editor, event)),
      ...watchSetsFiles(),
    ],
  };
}

function watchSetsFiles(): vscode.Disposable[] {
  // The folder too: when it comes or goes as a whole, its files may raise no event.
  const watcher = vscode.workspace.createFileSystemWatcher(`**/{.vscode,${SETS_FILE}}`, false, true);
  const events = [watcher.onDidCreate, watcher.onDidDelete, vscode.workspace.onDidChangeWorkspaceFolders];
  void updateContext();
  return [watcher, ...events.map((event) => event(updateContext))];
}

async function updateContext(): Promise<void> {
  const stats = await Promise.allSettled(
    workspaceFolders().map((folder) => workspaceFileSystem.stat(setsFileUri(folder))),
  );
  const hasFile = stats.some(({ status }) => status === 'fulfilled');
  setContextKey('hasSetsFile', hasFile);
}

async function warnAbout({ folder, name }: SetRef): Promise<void> {
  const warnings = await setWarnings(folder, name, workspaceFileSystem, unsavedTexts(new Set([folder])));
  if (warnings.length === 0) return;
  warn(warnings.join(' '), {
    'Open File': () => void vscode.window.showTextDocument(vscode.Uri.parse(setsFileUri(folder))),
  });
}

async function followRenames(editor: SetsEditor, { files }: vscode.FileRenameEvent): Promise<void> {
  const renamed = (file: SetsFile): string =>
    files.reduce((current, { oldUri, newUri }) => {
      const text = withPathRenamed(current, oldUri.toString(), newUri.toString());
      return text === current.text ? current : parseSets(file.folder, text);
    }, file).text;
  for (const folder of workspaceFolders()) {
    try {
      if (await editor.editIfChanged(folder, renamed))
        inform(`Updated the renamed paths in ${SETS_FILE}.${unsavedNote(folder)}`);
    } catch (error) {
      warn(`The saved sets still have the old paths. ${errorMessage(error)}`);
    }
  }
}

function readSet({ folder, name }: SetRef): Promise<LoadedSet> {
  return loadSet(folder, name, workspaceFileSystem, {
    unsaved: unsavedSetsFile(folder)?.getText(),
    folderName: folderName(folder),
  });
}

function command(run: (argument: SetArgument) => Promise<void>): (given: unknown) => Promise<void> {
  return async (given) => {
    try {
      await run(parseSetArgument(given));
    } catch (error) {
      showPackError(error);
    }
  };
}
