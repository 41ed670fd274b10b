// The ways in which the editor names files and folders, each turned into the URIs of a selection.
import * as vscode from 'vscode';
import { isWithin, withoutTrailingSlash } from '../../../engine/model/uris';
import { type GitOptions, Repository } from '../../../node/platform/repository';
import type { Root } from '../../../node/sources/source';

/** A menu passes what was clicked and, in the Explorer, all that is selected. A keybinding passes nothing. */
export function clickedUris(clicked: unknown, selected: unknown): string[] {
  const given = Array.isArray(selected) && selected.length > 0 ? selected : [clicked].flat();
  return readableUris(given.filter((item) => item instanceof vscode.Uri));
}

export function activeFileUris(): string[] {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  return readableUris(tab ? urisOfTab(tab) : []);
}

export function openEditorUris(): string[] {
  return readableUris(vscode.window.tabGroups.all.flatMap((group) => group.tabs.flatMap(urisOfTab)));
}

export function workspaceUris(): string[] {
  return readableUris((vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri));
}

/** Reads `text/uri-list`. A dragged tab carries its cursor position as a fragment. */
export function droppedUris(uriList: string): string[] {
  const lines = uriList.split(/\r?\n/).filter((line) => /^\w[\w+.-]*:/.test(line));
  return readableUris(lines.map((line) => vscode.Uri.parse(line).with({ fragment: '' })));
}

function urisOfTab({ input }: vscode.Tab): vscode.Uri[] {
  if (input instanceof vscode.TabInputTextDiff || input instanceof vscode.TabInputNotebookDiff) {
    return [input.modified];
  }
  const isFile =
    input instanceof vscode.TabInputText ||
    input instanceof vscode.TabInputNotebook ||
    input instanceof vscode.TabInputCustom;
  return isFile ? [input.uri] : [];
}

/** Leaves out what has no file behind it, such as an output channel or the pack's preview. */
function readableUris(uris: readonly vscode.Uri[]): string[] {
  return uris
    .filter(
      ({ scheme }) => scheme === 'untitled' || vscode.workspace.fs.isWritableFileSystem(scheme) !== undefined,
    )
    .map((uri) => uri.with({ path: uri.path.replace(/(?<=[^:/])\/+$/, '') }).toString());
}

export function workspaceRoots(): Root[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri, name }) => ({
    uri: withoutTrailingSlash(uri.toString()),
    name,
  }));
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

/** Whether git may run, and where the editor's `git.path` says that it is: in one place, or in one of several. */
export function gitAccess(): GitOptions {
  const setting = vscode.workspace.getConfiguration('git').get<unknown>('path');
  const gitPaths = [setting].flat().filter((path) => typeof path === 'string');
  return { trusted: vscode.workspace.isTrusted, gitPaths };
}

/** The git repository that holds a folder. In an untrusted workspace, it is refused. */
export function repositoryAt(folder: string): Promise<Repository> {
  return Repository.open(folder, gitAccess());
}
