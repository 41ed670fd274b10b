// The text editors that the chat panel reaches: one to insert code into, and one to show a request in.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { warn } from '../../services/ui/notifications';
import { insertion } from './insertion';

const EDITABLE_WITHOUT_FILE_SYSTEM = ['untitled', 'vscode-notebook-cell'];

/**
 * Inserts code in place of the selection of the last active text editor, which is remembered because there is
 * none while the chat panel has the focus.
 */
export function codeInserter(): vscode.Disposable & { insert(text: string): Promise<void> } {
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
    const { selection } = editor;
    const fitted = insertion(text, {
      before: document.lineAt(selection.start).text.slice(0, selection.start.character),
      selected: document.getText(selection),
      after: document.lineAt(selection.end).text.slice(selection.end.character),
    });
    if (await editor.edit((edit) => edit.replace(selection, fitted))) {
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

const SCHEME = 'context-fit-request';
const PLACEHOLDER = 'Choose Show request in the chat panel.';

/** Shows a request as a read-only document. Each gets a new URI, or the editor would show its cached text. */
export function requestDocument(): vscode.Disposable & { show(text: string): Promise<void> } {
  const opening = new Map<string, string>();
  const provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => opening.get(query) ?? PLACEHOLDER,
  });

  async function show(text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: '/Chat Request.txt', query: randomUUID() });
    const { all, activeTabGroup } = vscode.window.tabGroups;
    const viewColumn = all.find((group) => group !== activeTabGroup)?.viewColumn ?? vscode.ViewColumn.Beside;
    opening.set(uri.query, text);
    try {
      await vscode.window.showTextDocument(uri, { viewColumn, preview: true });
    } finally {
      opening.delete(uri.query);
    }
  }

  return Object.assign(provider, { show });
}
