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
  return Object.assign(vscode.Disposable.from(provider, changed), {
    async show(text: string) {
      current = text;
      changed.fire(URI);
      const { all, activeTabGroup } = vscode.window.tabGroups;
      const other = all.find((group) => group !== activeTabGroup);
      await vscode.window.showTextDocument(URI, {
        viewColumn: other?.viewColumn ?? vscode.ViewColumn.Beside,
      });
    },
  });
}
