import * as vscode from 'vscode';
import { isCovered } from '../../../engine/selection/selection';

const DEFAULT_ENCODING = 'utf8';

/** By URI, the encodings that the user chose in `files.encoding` or for an open document. */
export function chosenEncodings(
  picks: ReadonlySet<string>,
  outsidePicks: readonly string[],
): Record<string, string> {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri);
  const outside = outsidePicks.map((pick) => vscode.Uri.parse(pick));
  const places = [...roots, ...outside].map((uri) => [uri.toString(), configuredEncoding(uri)] as const);
  // UTF-8 is what the editor assumes, so it is a choice only where it overrides another.
  const notUtf8 = new Set(places.filter(([, encoding]) => encoding !== DEFAULT_ENCODING).map(([uri]) => uri));
  const documents = vscode.workspace.textDocuments
    .filter((document) => isCovered(document.uri.toString(), picks) && hasOwnEncoding(document))
    .map(({ uri, encoding }) => [uri.toString(), encoding] as const);
  return Object.fromEntries([...places.filter(([uri]) => isCovered(uri, notUtf8)), ...documents]);
}

export function hasOwnEncoding(document: vscode.TextDocument): boolean {
  return document.encoding !== configuredEncoding(document.uri);
}

function configuredEncoding(uri: vscode.Uri): string {
  const encoding = vscode.workspace.getConfiguration('files', uri).get('encoding');
  return typeof encoding === 'string' ? encoding : DEFAULT_ENCODING;
}
