import * as vscode from 'vscode';
import { isWithin } from '../../../engine/model/uris';
import { pickedUris, watchedOf } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import { PackError } from '../../../node/platform/packError';
import { createCheckpoint } from '../../../node/platform/yieldToEventLoop';
import type { SetRef } from '../../../node/sources/savedSet';
import { withSet } from '../../../node/sources/sets/edit';
import { savedSetOf } from '../../../node/sources/sets/convert';
import { parseSets, requireValid, readSets, type SetsFile } from '../../../node/sources/sets/readSets';
import { PathPolicy } from '../../../node/sources/sets/pathPolicy';

import { SETS_FILE, setsFileUri } from '../../../node/sources/sets/schema';
import { withLineHashes } from '../../../node/sources/sets/setWarnings';
import { currentSets, unsavedSetsFile } from '../../services/savedSets';
import type { State } from '../../services/state/storedState';
import { confirm, inform, warn } from '../../services/ui/notifications';
import { withoutIcons } from '../../services/ui/wording';
import { workspaceFileSystem } from '../../services/workspace/editorFileSystem';
import { folderName, workspaceFolders } from '../../services/workspace/editorUris';
import { unsavedTexts } from '../../services/workspace/openDocuments';
import { askForName, type SetArgument } from './chooseSet';

const MOST_NAMES_SHOWN = 3;

/** Proposes the name of `last`, the set that was last loaded or saved. Undefined if the user cancels. */
export async function saveSet(
  editor: SetsEditor,
  state: State,
  argument: SetArgument,
  last?: SetRef,
): Promise<SetRef | undefined> {
  const { selection, task, prompts, mapOnly } = state;
  if (pickedUris(selection).length === 0)
    throw new PackError('There is nothing to save. Add some files first.');
  const folder = argument.folder ?? (await chooseFolder(selection));
  if (folder === undefined) return undefined;

  const { sets } = await currentSets(folder);
  const { set, notSaved } = savedSetOf(selection, folder, await forbiddenPicks(selection, folder));
  if (set.include.length === 0)
    throw new PackError(`A set cannot hold any of this: ${describeNotSaved(notSaved)}.`);
  const name =
    argument.name ?? (await askForName('Save Selection as Set', last?.folder === folder ? last.name : ''));
  if (name === undefined) return undefined;
  if (sets.has(name) && !argument.confirmed) {
    const detail = `It will hold the selection as it is now. Its comments in ${SETS_FILE} stay.`;
    if (!(await confirm(`Replace the set "${name}"?`, detail, 'Replace'))) return undefined;
  }

  const fields = {
    ...(task.trim() && { task }),
    ...(prompts?.length && { prompts: [...prompts] }),
    ...(mapOnly && { mapOnly }),
  };
  const unsaved = unsavedTexts(watchedOf(selection));
  const hashed = await withLineHashes(set, { folder, fileSystem: workspaceFileSystem, unsaved });
  await editor.edit(folder, (file) => withSet(file, name, { ...fields, ...hashed }));
  const saved = `Saved the set "${name}".${unsavedNote(folder)}`;
  const buttons = {
    'Open File': () => void vscode.window.showTextDocument(vscode.Uri.parse(setsFileUri(folder))),
  };
  if (notSaved.size > 0) warn(`${saved} Not saved: ${describeNotSaved(notSaved)}.`, buttons);
  else inform(saved, buttons);
  return { folder, name };
}

export function unsavedNote(folder: string): string {
  return unsavedSetsFile(folder) ? ` The change is among your unsaved edits of ${SETS_FILE}.` : '';
}

/** A set lives in one workspace folder, so the user is asked when the picks lie in several. */
async function chooseFolder(selection: Selection): Promise<string | undefined> {
  const all = workspaceFolders();
  if (all.length === 0) throw new PackError(`Open a folder first: sets are kept in its ${SETS_FILE}.`);
  const places = [...watchedOf(selection)];
  const used = all.filter((folder) => places.some((uri) => isWithin(uri, folder)));
  if (used.length <= 1) return used[0] ?? all[0];
  const items = used.map((folder) => ({ folder, label: withoutIcons(folderName(folder) ?? folder) }));
  const options = {
    title: 'Save Selection as Set',
    placeHolder: 'A set holds the files of one folder. Which?',
  };
  return (await vscode.window.showQuickPick(items, options))?.folder;
}

/** By URI, the picks that a set may not hold, and why: it would be refused when it is loaded. */
async function forbiddenPicks(selection: Selection, folder: string): Promise<Map<string, string>> {
  const policy = new PathPolicy(folder, workspaceFileSystem);
  const forbidden = new Map<string, string>();
  const checkpoint = createCheckpoint(undefined);
  for (const uri of pickedUris(selection).filter((pick) => isWithin(pick, folder))) {
    await checkpoint();
    const reason = await policy.whyForbidden(uri);
    if (reason !== undefined) forbidden.set(uri, reason);
  }
  return forbidden;
}

/** "clipboard (pasted text); a.ts, b.ts (allowed secrets)". */
function describeNotSaved(notSaved: ReadonlyMap<string, readonly string[]>): string {
  return Array.from(notSaved, ([reason, names]) => {
    const more = names.length > MOST_NAMES_SHOWN ? ` and ${names.length - MOST_NAMES_SHOWN} more` : '';
    return `${names.slice(0, MOST_NAMES_SHOWN).join(', ')}${more} (${reason})`;
  }).join('; ');
}

/** Edits sets files one edit at a time, so that no edit starts from a text that another is replacing. */
export class SetsEditor {
  private lastEdit: Promise<unknown> = Promise.resolve();

  /** Changes the file as it is now. If an editor has unsaved edits of it, the change joins them, unsaved too. */
  edit(folder: string, edit: (file: SetsFile) => string): Promise<void> {
    return this.inTurn(() => editNow(folder, edit));
  }

  /** False, with nothing written, if the edit changes nothing or the file cannot be read. */
  editIfChanged(folder: string, edit: (file: SetsFile) => string): Promise<boolean> {
    return this.inTurn(async () => {
      const file = await currentSets(folder).catch(() => undefined);
      if (!file || edit(file) === file.text) return false;
      await editNow(folder, edit);
      return true;
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.lastEdit.then(work);
    this.lastEdit = done.catch(() => undefined);
    return done;
  }
}

async function editNow(folder: string, edit: (file: SetsFile) => string): Promise<void> {
  const reason = await new PathPolicy(folder, workspaceFileSystem).whyForbidden(setsFileUri(folder));
  if (reason !== undefined) throw new PackError(`${SETS_FILE} was not changed: it is ${reason}.`);
  /** Applies the edit, and throws if that would put a mistake in a set that had none. */
  const edited = (file: SetsFile): string => {
    const result = parseSets(folder, edit(file));
    if (result.mistakes.size > file.mistakes.size) {
      for (const name of result.mistakes.keys()) if (!file.mistakes.has(name)) requireValid(result, name);
    }
    return result.text;
  };

  const document = unsavedSetsFile(folder);
  if (document) return replaceText(document, edited(parseSets(folder, document.getText())));
  const file = await readSets(folder, workspaceFileSystem);
  const bytes = new TextEncoder().encode(file.byteOrderMark + edited(file));
  await vscode.workspace.fs.writeFile(vscode.Uri.parse(setsFileUri(folder)), bytes);
}

async function replaceText(document: vscode.TextDocument, text: string): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)), text);
  if (!(await vscode.workspace.applyEdit(edit)))
    throw new PackError(`${SETS_FILE} was being edited. Try again.`);
}
