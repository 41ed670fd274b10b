import * as vscode from 'vscode';

/** Sets `contextFit.KEY` for the `when` clauses of menus, keys and the palette. */
export function setContextKey(key: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `contextFit.${key}`, value);
}
