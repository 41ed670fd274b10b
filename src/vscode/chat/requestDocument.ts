import * as vscode from 'vscode';

const URI = vscode.Uri.from({ scheme: 'context-fit-request', path: '/Chat Request.txt' });

export interface RequestDocument extends vscode.Disposable {
  show(text: string): Promise<void>;
}

/** One read-only document, whose text changes only when it is shown again. */
export function requestDocument(): RequestDocument {
  let current = 'Choose Show request in the chat panel.';
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const provider = vscode.workspace.registerTextDocumentContentProvider(URI.scheme, {
    onDidChange: changed.event,
    provideTextDocumentContent: () => current,
  });
  return {
    async show(text) {
      current = text;
      changed.fire(URI);
      const { all, activeTabGroup } = vscode.window.tabGroups;
      const other = all.find((group) => group !== activeTabGroup);
      await vscode.window.showTextDocument(URI, {
        viewColumn: other?.viewColumn ?? vscode.ViewColumn.Beside,
      });
    },
    dispose: () => void vscode.Disposable.from(provider, changed).dispose(),
  };
}
