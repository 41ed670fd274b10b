import * as vscode from 'vscode';
import { PackError } from '../../../node/platform/packError';
import { parseSets, requireValid, type SetsFile } from '../../../node/sources/sets/parse';
import { PathPolicy } from '../../../node/sources/sets/pathPolicy';
import { readSets } from '../../../node/sources/sets/readSets';
import { SETS_FILE, setsFileUri } from '../../../node/sources/sets/schema';
import { unsavedSetsFile } from '../../services/savedSets';
import { workspaceFileSystem } from '../../services/workspace/editorFileSystem';

/** Edits sets files one edit at a time, so that no edit starts from a text that another is replacing. */
export class SetsEditor {
  private lastEdit: Promise<unknown> = Promise.resolve();

  /** Changes the file as it is now. If an editor has unsaved edits of it, the change joins them, unsaved too. */
  edit(folder: string, edit: (file: SetsFile) => string): Promise<void> {
    const done = this.lastEdit.then(() => editNow(folder, edit));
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
