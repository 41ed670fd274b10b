import * as vscode from 'vscode';

// A decoration shows wherever its URI does, so a dimmed row takes a URI that the Explorer never has.
const SCHEME = 'context-fit-skipped';

export const DIMMED = new vscode.ThemeColor('list.deemphasizedForeground');

export function dimmedUri(uri: vscode.Uri): vscode.Uri {
  return uri.with({ scheme: SCHEME });
}

export function registerDimming(): vscode.Disposable {
  return vscode.window.registerFileDecorationProvider({
    provideFileDecoration: ({ scheme }) =>
      scheme === SCHEME ? new vscode.FileDecoration(undefined, undefined, DIMMED) : undefined,
  });
}
