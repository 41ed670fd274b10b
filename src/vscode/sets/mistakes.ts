import * as vscode from 'vscode';
import { Refusal } from '../../node/refusal';
import { BadSetsFile } from '../../node/sets/parse';
import { showError } from '../notifications';

/** Says what was refused; the editor opens at a mistake in the file. Any other error is thrown on. */
export function reportMistake(error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
  showError(error.message);
  if (!(error instanceof BadSetsFile)) return;
  const at = new vscode.Position(error.line - 1, error.column - 1);
  void vscode.window.showTextDocument(vscode.Uri.parse(error.uri), { selection: new vscode.Range(at, at) });
}
