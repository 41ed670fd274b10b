import * as vscode from 'vscode';
import { warn } from '../../services/ui/notifications';

export interface CodeInserter extends vscode.Disposable {
  /** Replaces the selection of the last active text editor. */
  insert(text: string): Promise<void>;
}

const EDITABLE_WITHOUT_FILE_SYSTEM = ['untitled', 'vscode-notebook-cell'];

/**
 * Inserts code from the chat. While the panel has the focus there is no active text editor, so the last one is
 * remembered.
 */
export function codeInserter(): CodeInserter {
  let lastEditor: vscode.TextEditor | undefined;
  const remember = (editor?: vscode.TextEditor): void => {
    if (editor && isEditable(editor)) lastEditor = editor;
  };
  remember(vscode.window.activeTextEditor);
  const subscription = vscode.window.onDidChangeActiveTextEditor(remember);

  async function insert(text: string): Promise<void> {
    const target =
      lastEditor && hasTab(lastEditor.document)
        ? lastEditor
        : vscode.window.visibleTextEditors.find(isEditable);
    if (!target)
      return warn('Nothing was inserted. Open a file and put the cursor where the code should go.');
    const { document, viewColumn } = target;
    const editor = vscode.window.visibleTextEditors.includes(target)
      ? target
      : await vscode.window.showTextDocument(document, viewColumn);
    if (await editor.edit((edit) => edit.replace(editor.selection, text))) {
      editor.revealRange(editor.selection);
    } else {
      warn(`Nothing was inserted: ${vscode.workspace.asRelativePath(document.uri)} did not take the edit.`);
    }
  }

  return Object.assign(subscription, { insert });
}

function isEditable({ document: { uri } }: vscode.TextEditor): boolean {
  return (
    EDITABLE_WITHOUT_FILE_SYSTEM.includes(uri.scheme) ||
    vscode.workspace.fs.isWritableFileSystem(uri.scheme) === true
  );
}

/** A document can stay open for minutes after its tab has closed. A notebook's cells share its path. */
function hasTab({ uri }: vscode.TextDocument): boolean {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .some(({ input }) =>
      input instanceof vscode.TabInputTextDiff
        ? input.modified.path === uri.path
        : (input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook) &&
          input.uri.path === uri.path,
    );
}
