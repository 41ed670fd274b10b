// The commands in the menus of the Source Control view.
import * as vscode from 'vscode';
import { sum } from '../../../engine/model/numbers';
import { parentUri } from '../../../engine/model/uris';
import { unlessPlainFile } from '../../../node/sources/files/pathFilter';
import { worthPicking } from '../../../node/sources/git/changedFiles';
import type { Services } from '../../services/services';
import { inform } from '../../services/ui/notifications';
import { addDiffOf, addFiles, openRepository } from './addFromGit';
import { folderOfFile, type GitFolder, gitOptions } from './gitFolders';

/** The git extension's id for Staged Changes. */
const STAGED_GROUP = 'index';

/**
 * A menu passes the selected files, those of a folder, or a group. A single file is added even if it would be
 * skipped.
 */
export async function addScmFiles(
  { configuration, store }: Services,
  clicked: readonly unknown[],
): Promise<void> {
  const clickedFiles = urisOf(clicked);
  if (
    clickedFiles.length === 1 &&
    clickedFiles[0] !== undefined &&
    !(await unlessPlainFile(clickedFiles[0]))
  ) {
    return addFiles(store, { uris: clickedFiles, leftOut: 0 });
  }
  const all = urisOf(clicked.flatMap((item) => membersOf(item) ?? item));
  if (all.length === 0) return inform('There are no changes here.');
  const picked = [];
  for (const { folder, files } of await groupByFolder(all))
    picked.push(await worthPicking(folder.uri, files, gitOptions(configuration)));
  addFiles(store, {
    uris: picked.flatMap(({ uris }) => uris),
    leftOut: sum(picked.map(({ leftOut }) => leftOut)),
  });
}

/** Staged Changes give the staged diff; any other group, all that is not committed. */
export async function addScmDiff(services: Services, group: unknown): Promise<void> {
  const folders = await groupByFolder(urisOf(membersOf(group) ?? []));
  if (folders.length === 0) return inform('There are no changes here.');
  const of = fieldOf(group, 'id') === STAGED_GROUP ? 'staged' : 'working';
  // The view shows the whole repository, also where only a part of it is open.
  const isOpen = ({ folder }: { folder: GitFolder }): boolean =>
    vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(folder.uri)) !== undefined;
  for (const { folder } of folders.some(isOpen) ? folders.filter(isOpen) : folders) {
    await addDiffOf(services, await openRepository(folder), { of });
  }
}

/** The top of the repository, if `given` is what the view's title menu passes. */
export function repositoryOf(given: unknown): string | undefined {
  const top = fieldOf(given, 'rootUri');
  return top instanceof vscode.Uri ? top.toString() : undefined;
}

async function groupByFolder(uris: readonly string[]): Promise<{ folder: GitFolder; files: string[] }[]> {
  const byParent = new Map<string | undefined, GitFolder>();
  const groups = new Map<string, { folder: GitFolder; files: string[] }>();
  for (const uri of uris) {
    const folder = byParent.get(parentUri(uri)) ?? (await folderOfFile(uri));
    byParent.set(parentUri(uri), folder);
    const group = groups.get(folder.uri) ?? { folder, files: [] };
    group.files.push(uri);
    groups.set(folder.uri, group);
  }
  return [...groups.values()];
}

function membersOf(group: unknown): unknown[] | undefined {
  const members = fieldOf(group, 'resourceStates');
  return Array.isArray(members) ? members : undefined;
}

function urisOf(resources: readonly unknown[]): string[] {
  const uris = resources.map((resource) => fieldOf(resource, 'resourceUri'));
  return [...new Set(uris.filter((uri) => uri instanceof vscode.Uri).map((uri) => uri.toString()))];
}

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, name) : undefined;
}
