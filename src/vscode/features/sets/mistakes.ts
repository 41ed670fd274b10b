import * as vscode from 'vscode';
import { Refusal } from '../../../node/platform/packError';
import { BadSetsFile } from '../../../node/sources/sets/parse';
import { showError } from '../../services/ui/notifications';

/** Says what was refused; the editor opens at a mistake in the file. Any other error is thrown on. */
export function reportMistake(error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
  if (!(error instanceof BadSetsFile)) return showError(error.message);
  const at = new vscode.Position(error.line - 1, error.column - 1);
  const open = (): void =>
    void vscode.window.showTextDocument(vscode.Uri.parse(error.uri), { selection: new vscode.Range(at, at) });
  open();
  // Without a button, a notification cuts off its end, which names the mistake.
  showError(error.message, { 'Go to Mistake': open });
}
