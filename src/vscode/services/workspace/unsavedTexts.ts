import * as vscode from 'vscode';
import { isCovered } from '../../../engine/selection/selection';
import { notebookJson } from './notebookJson';

type Document = vscode.TextDocument | vscode.NotebookDocument;

/** By URI, the text of each selected document that differs from what is stored. */
export function unsavedTexts(picks: ReadonlySet<string>): Record<string, string> {
  const isWanted = (document: Document): boolean =>
    isUnsaved(document) && isCovered(document.uri.toString(), picks);
  const texts = vscode.workspace.textDocuments
    .filter(isWanted)
    .map((document) => [document.uri.toString(), document.getText()] as const);
  // Only its own extension can write a notebook of another format.
  const notebooks = vscode.workspace.notebookDocuments
    .filter((notebook) => isWanted(notebook) && notebook.uri.path.toLowerCase().endsWith('.ipynb'))
    .map((notebook) => [notebook.uri.toString(), notebookJson(notebook)] as const);
  return Object.fromEntries([...texts, ...notebooks]);
}

export function isUnsaved(document: Document): boolean {
  return document.isDirty || document.isUntitled;
}
