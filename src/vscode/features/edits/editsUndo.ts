import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { rename } from '../../../engine/selection/selection';
import { journalOf, journalSchema, undo, type UndoJournal } from '../../../node/edits/undoJournal';
import type { Write } from '../../../node/edits/writeAll';
import { errorMessage } from '../../../node/platform/fileSystem';
import { WorkspaceFile } from '../../../node/platform/workspaceFile';
import { setContextKey } from '../../services/contextKeys';
import type { Services } from '../../services/services';
import { inform, warn } from '../../services/ui/notifications';
import { listed } from '../../services/ui/wording';
import { workspaceFolders } from '../../services/workspace/editorUris';
import { closeTabsOf, EDITOR_WRITER } from './editorWriter';

/**
 * Takes back all the files of the last answer in one step, also after a reload. The editor's own Undo key does
 * the same in one of those files, until the user types there.
 */
export class EditsUndo implements vscode.Disposable {
  private journal?: UndoJournal;
  private keyedUris: readonly string[] = [];
  private readonly listener = vscode.workspace.onDidChangeTextDocument(({ document }) => {
    if (document.isDirty && this.keyedUris.includes(document.uri.toString())) this.bindKeyIn([]);
  });

  constructor(private readonly services: Services) {
    setContextKey('canUndoEdits', this.file().exists());
  }

  /** `writes` take the answer back. The result is what a button for this very answer passes to `undo`. */
  remember(writes: readonly Write[]): UndoJournal {
    this.journal = journalOf(writes);
    setContextKey('canUndoEdits', true);
    this.bindKeyIn(writes.map(({ uri }) => uri));
    try {
      this.file().write(this.journal);
    } catch (error) {
      this.services.log.error('The edits cannot be undone after a reload.', error);
    }
    return this.journal;
  }

  async undo(wanted?: UndoJournal): Promise<void> {
    const last = this.journal ?? this.file().read();
    const journal = wanted ?? last;
    if (!journal) return inform('There are no applied edits to undo.');
    this.bindKeyIn([]);
    try {
      const paths = await undo(journal, EDITOR_WRITER);
      for (const { uri, movedFrom } of journal.files)
        if (movedFrom) this.services.store.editSelection((selection) => rename(selection, movedFrom, uri));
      inform(`Undid the edits to ${plural(paths.length, 'file')}: ${listed(paths)}.`);
    } catch (error) {
      return warn(`The edits were not undone. ${errorMessage(error)}`);
    }
    if (journal === last) {
      this.journal = undefined;
      this.file().remove();
      setContextKey('canUndoEdits', false);
    }
    await closeTabsOf(journal.files.filter(({ splices }) => !splices).map(({ uri }) => uri));
  }

  dispose(): void {
    this.listener.dispose();
  }

  private bindKeyIn(uris: readonly string[]): void {
    this.keyedUris = uris;
    // `resourcePath` is the one on a local disk, and the other in a remote or virtual workspace.
    const paths = uris.map((uri) => vscode.Uri.parse(uri)).flatMap(({ fsPath, path }) => [fsPath, path]);
    setContextKey('justEditedPaths', paths);
  }

  private file(): WorkspaceFile<UndoJournal> {
    const folder = vscode.Uri.joinPath(this.services.context.globalStorageUri, 'undo').fsPath;
    return new WorkspaceFile(folder, workspaceFolders().slice(0, 1), journalSchema);
  }
}
