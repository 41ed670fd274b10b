import * as vscode from 'vscode';
import { lineChanges } from '../../../engine/text/lineDiff';
import { DISK_WRITER, type Write, type Writer } from '../../../node/edits/writeAll';
import { isOnDisk } from '../../../node/platform/disk';
import { exists } from '../../../node/platform/fileSystem';
import { editorFileSystem } from '../../services/workspace/editorFileSystem';

/**
 * Unsaved text is edited in its editor, and stays unsaved. Any other file is written as bytes, since a save would
 * run formatters and change mixed line ends.
 */
export const EDITOR_WRITER: Writer = {
  async read(file) {
    const { uri, path, isUnsaved } = file;
    if (isUnsaved) return Buffer.from((await documentAt(uri)).getText());
    if (
      vscode.workspace.textDocuments.some((document) => document.isDirty && document.uri.toString() === uri)
    )
      throw new Error(`${path} has unsaved text that is newer. No file was changed.`);
    if (isOnDisk(uri)) return DISK_WRITER.read(file);
    return (await exists(editorFileSystem, uri)) ? editorFileSystem.read(uri) : undefined;
  },
  async write(write) {
    const { uri, after, isUnsaved } = write;
    if (isUnsaved) await editDocument(write);
    else if (isOnDisk(uri)) return DISK_WRITER.write(write);
    else if (after) await vscode.workspace.fs.writeFile(vscode.Uri.parse(uri), after);
    else await vscode.workspace.fs.delete(vscode.Uri.parse(uri));
    return {};
  },
};

/** Only the changed lines are replaced, so cursors and selected line ranges keep their places. */
async function editDocument({ uri, after = new Uint8Array() }: Write): Promise<void> {
  const document = await documentAt(uri);
  const linesOf = (text: string): string[] => text.split(/(?<=\n)/);
  const lines = linesOf(Buffer.from(after).toString());
  const edit = new vscode.WorkspaceEdit();
  for (const { oldStart, oldEnd, newStart, newEnd } of lineChanges(linesOf(document.getText()), lines)) {
    const range = document.validateRange(new vscode.Range(oldStart, 0, oldEnd, 0));
    edit.replace(document.uri, range, lines.slice(newStart, newEnd).join(''));
  }
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error('the editor did not take the edit');
}

function documentAt(uri: string): Thenable<vscode.TextDocument> {
  return vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
}

/** The editor keeps the tab of a file that vanished from the disk, and a save there would bring the file back. */
export async function closeTabsOf(uris: readonly string[]): Promise<void> {
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(
      ({ input, isDirty }) =>
        !isDirty && input instanceof vscode.TabInputText && uris.includes(input.uri.toString()),
    );
  await vscode.window.tabGroups.close(tabs);
}
