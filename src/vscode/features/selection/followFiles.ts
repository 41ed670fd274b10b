import * as vscode from 'vscode';
import { isWithin } from '../../../engine/model/uris';
import { isLeftOut } from '../../../engine/selection/accessScope';
import { afterDelete, forget, rename } from '../../../engine/selection/selection';
import type { Store } from '../../services/state/store';

type Document = vscode.TextDocument | vscode.NotebookDocument;

/** An untitled document closes right after its file is saved. A later close has nothing to do with that file. */
const MAX_MS_FROM_SAVE_TO_CLOSE = 10_000;

/**
 * Updates the selection when the user renames, deletes or first saves files in the editor. A file that vanishes by
 * other means, such as a branch switch, stays selected.
 */
export function followFileOperations(store: Store): vscode.Disposable {
  function hasRules(uri: vscode.Uri): boolean {
    return Object.keys(store.state.selection).some((ruled) => isWithin(ruled, uri.toString()));
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) {
        if (hasRules(oldUri) || isLeftOut(store.state.selection, oldUri.toString()))
          store.editSelection((selection) => rename(selection, oldUri.toString(), newUri.toString()));
      }
    }),
    vscode.workspace.onDidDeleteFiles(({ files }) => {
      if (files.some(hasRules)) store.editSelection((selection) => afterDelete(selection, files.map(String)));
    }),
    followUntitled(store),
  );
}

/** No event says which file an untitled document became, so it is the one that takes its text and is then saved. */
function followUntitled(store: Store): vscode.Disposable {
  const { workspace } = vscode;
  /** By the untitled document's URI. */
  const copies = new Map<string, { readonly uri: string; savedAt?: number }>();

  /** Also before the save, since a formatter may then change the text. */
  function noteCopy(document: Document): void {
    if (document.isUntitled || document.uri.scheme === 'vscode-notebook-cell') return;
    for (const untitled of [...workspace.textDocuments, ...workspace.notebookDocuments]) {
      const uri = untitled.uri.toString();
      if (untitled.isUntitled && store.state.selection[uri] && textOf(untitled) === textOf(document))
        copies.set(uri, { uri: document.uri.toString() });
    }
  }

  function onSave(document: Document): void {
    noteCopy(document);
    for (const copy of copies.values()) if (copy.uri === document.uri.toString()) copy.savedAt = Date.now();
  }

  /** The pick cannot stay, because the next untitled document reuses the name. */
  function onClose(document: Document): void {
    // A change of language also fires this event, with `isClosed` false.
    if (!document.isUntitled || !document.isClosed) return;
    const uri = document.uri.toString();
    const { uri: file = '', savedAt = 0 } = copies.get(uri) ?? {};
    copies.delete(uri);
    if (!store.state.selection[uri]) return;
    const isSaved = Date.now() - savedAt < MAX_MS_FROM_SAVE_TO_CLOSE;
    store.editSelection((selection) => (isSaved ? rename(selection, uri, file) : forget(selection, [uri])));
  }

  return vscode.Disposable.from(
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.some(({ rangeOffset }) => rangeOffset === 0)) noteCopy(document);
    }),
    workspace.onDidSaveTextDocument(onSave),
    workspace.onDidSaveNotebookDocument(onSave),
    workspace.onDidCloseTextDocument(onClose),
    workspace.onDidCloseNotebookDocument(onClose),
  );
}

function textOf(document: Document): string {
  const parts = 'getCells' in document ? document.getCells().map((cell) => cell.document) : [document];
  return parts.map((part) => part.getText().replaceAll('\r\n', '\n')).join('\n');
}
