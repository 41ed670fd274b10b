import * as vscode from 'vscode';
import { SETS_FILE, setsFileUri } from '../../../engine/sets/savedSet';
import { diskAnd } from '../../../node/platform/disk';
import { Refusal } from '../../../node/platform/packError';
import { parseSets, requireSound, type SetsFile } from '../../../node/sources/sets/parse';
import { Bounds } from '../../../node/sources/sets/pathPolicy';
import { readSets, type StoredSetsFile } from '../../../node/sources/sets/readSets';
import { editorFileSystem } from '../workspace/editorFileSystem';

/** The editor's own file system cannot tell where a link leads. */
export const fileSystem = diskAnd(editorFileSystem);

let lastEdit: Promise<unknown> = Promise.resolve();

/** With the edits that are not saved yet. */
export function currentSets(folder: string): Promise<StoredSetsFile> {
  return readSets(folder, fileSystem, unsavedDocument(folder)?.getText());
}

export function unsavedDocument(folder: string): vscode.TextDocument | undefined {
  const uri = setsFileUri(folder);
  return vscode.workspace.textDocuments.find(
    (document) => document.isDirty && document.uri.toString() === uri,
  );
}

/** Changes the file as it is now. If an editor has unsaved edits of it, the change joins them, unsaved too. */
export function editSets(folder: string, edit: (file: SetsFile) => string): Promise<void> {
  const done = lastEdit.then(() => editNow(folder, edit));
  lastEdit = done.catch(() => undefined);
  return done;
}

async function editNow(folder: string, edit: (file: SetsFile) => string): Promise<void> {
  const bar = await new Bounds(folder, fileSystem).bar(setsFileUri(folder));
  if (bar !== undefined) throw new Refusal(`${SETS_FILE} was not changed: it is ${bar}.`);
  const edited = (file: SetsFile): string => {
    const result = parseSets(folder, edit(file));
    if (result.mistakes.size > file.mistakes.size) {
      for (const name of result.mistakes.keys()) if (!file.mistakes.has(name)) requireSound(result, name);
    }
    return result.text;
  };

  const document = unsavedDocument(folder);
  if (document) return replaceText(document, edited(parseSets(folder, document.getText())));
  const file = await readSets(folder, fileSystem);
  const bytes = new TextEncoder().encode(file.mark + edited(file));
  await vscode.workspace.fs.writeFile(vscode.Uri.parse(setsFileUri(folder)), bytes);
}

async function replaceText(document: vscode.TextDocument, text: string): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)), text);
  if (!(await vscode.workspace.applyEdit(edit)))
    throw new Refusal(`${SETS_FILE} was being edited. Try again.`);
}
