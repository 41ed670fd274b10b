import * as vscode from 'vscode';
import { isWithin } from '../../engine/selection/uris';

/** Those that lie in no folder of the workspace. */
export function outsideWorkspace(uris: Iterable<string>): string[] {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.toString());
  // The editor has the last word, as it knows where case is ignored; but parsing 50,000 URIs is slow.
  return [...uris].filter(
    (uri) =>
      !roots.some((root) => isWithin(uri, root)) &&
      !vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri)),
  );
}
