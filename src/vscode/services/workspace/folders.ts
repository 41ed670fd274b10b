import * as vscode from 'vscode';
import { isWithin } from '../../../engine/model/uris';
import type { Root } from '../../../node/sources/source';

export function workspaceRoots(): Root[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri, name }) => ({ uri: uri.toString(), name }));
}

export function workspaceFolders(): string[] {
  return workspaceRoots().map(({ uri }) => uri);
}

/** Undefined when the workspace has only one folder, which needs no name. */
export function folderName(folder: string): string | undefined {
  const roots = workspaceRoots();
  return roots.length > 1 ? roots.find(({ uri }) => uri === folder)?.name : undefined;
}

/** The URIs that lie in no folder of the workspace. */
export function outsideWorkspace(uris: ReadonlySet<string>): string[] {
  const folders = workspaceFolders();
  // Only the editor knows where case is ignored. Prefixes are tried first, because parsing 50,000 URIs is slow.
  return [...uris].filter(
    (uri) =>
      !folders.some((folder) => isWithin(uri, folder)) &&
      !vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri)),
  );
}
