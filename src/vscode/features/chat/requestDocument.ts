import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

const SCHEME = 'context-fit-request';
const PLACEHOLDER = 'Choose Show request in the chat panel.';

export interface RequestDocument extends vscode.Disposable {
  show(text: string): Promise<void>;
}

/**
 * Shows a request as a read-only document. Each gets a new URI, or the editor would first show the text that it
 * cached.
 */
export function requestDocument(): RequestDocument {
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
