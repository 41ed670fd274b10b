import * as vscode from 'vscode';
import { isWithin } from '../../../engine/model/uris';
import { forget, rename } from '../../../engine/selection/selection';
import type { Store } from '../../services/state/store';

/**
 * Updates the selection when the user renames or deletes files in the editor. A file that vanishes by other
 * means, such as a branch switch, stays selected.
 */
export function followFileOperations(store: Store): vscode.Disposable {
  function hasRules(uri: vscode.Uri): boolean {
    return Object.keys(store.state.selection).some((ruled) => isWithin(ruled, uri.toString()));
  }

  function forgetAll(uris: readonly vscode.Uri[]): void {
    if (uris.some(hasRules)) store.editSelection((selection) => forget(selection, uris.map(String)));
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files.filter((file) => hasRules(file.oldUri))) {
        store.editSelection((selection) => rename(selection, oldUri.toString(), newUri.toString()));
      }
    }),
    vscode.workspace.onDidDeleteFiles(({ files }) => forgetAll(files)),
    // The next untitled document reuses the name. A change of language also fires this, with `isClosed` false.
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (document.isUntitled && document.isClosed) forgetAll([document.uri]);
    }),
    vscode.workspace.onDidCloseNotebookDocument((notebook) => {
      if (notebook.isUntitled) forgetAll([notebook.uri]);
    }),
  );
}
