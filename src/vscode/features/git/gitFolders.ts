import * as vscode from 'vscode';
import { baseName, isWithin, parentUri } from '../../../engine/model/uris';
import { quoted } from '../../../engine/tools/toolInputError';
import { PackError } from '../../../node/platform/packError';
import type { GitOptions } from '../../../node/platform/repository';
import { repositoryTop } from '../../../node/sources/files/gitRules';
import type { RuleOptions } from '../../../node/sources/files/pathFilter';
import type { Root } from '../../../node/sources/source';
import { Configuration } from '../../services/settings/configuration';
import { withoutIcons } from '../../services/ui/wording';
import { workspaceFileSystem } from '../../services/workspace/editorFileSystem';
import { workspaceFolders, workspaceRoots } from '../../services/workspace/folders';

/** A folder to run git in. */
export interface GitFolder {
  readonly uri: string;
  /** For labels; absent for the workspace's only folder. */
  readonly name?: string;
}

export function gitOptions(configuration: Configuration): GitOptions & RuleOptions {
  const { skipRules } = configuration.read();
  return {
    trusted: vscode.workspace.isTrusted,
    fileSystem: workspaceFileSystem,
    skipRules,
    roots: workspaceFolders(),
  };
}

/**
 * The folder named `given`, or else the one in a repository; with several, the user picks. Undefined on cancel.
 */
export async function chooseFolder(title: string, given?: string): Promise<GitFolder | undefined> {
  const all = workspaceRoots();
  if (all[0] === undefined) throw new PackError('No folder is open.');
  if (given !== undefined) {
    const named = all.find(({ uri, name }) => given === uri || given === name);
    if (!named) throw new PackError(`The workspace has no folder ${quoted(given)}.`);
    return folderAt(named.uri);
  }
  const tops = await Promise.all(all.map(({ uri }) => repositoryTop(uri, workspaceFileSystem)));
  const inGit = all.filter((_, index) => tops[index] !== undefined);
  return pickFolder(title, inGit.length > 0 ? inGit : [all[0]]);
}

/** The workspace folder that lies in the repository at `top`, or else `top` itself. */
export async function folderOfRepository(title: string, top: string): Promise<GitFolder | undefined> {
  const inside: Root[] = [];
  for (const root of workspaceRoots())
    if ((await repositoryTop(root.uri, workspaceFileSystem)) === top) inside.push(root);
  return inside.length > 0 ? pickFolder(title, inside) : folderAt(top);
}

/** The workspace's folder that holds the file, unless a repository of its own is nearer, such as a submodule. */
export async function folderOfFile(uri: string): Promise<GitFolder> {
  const parent = parentUri(uri) ?? uri;
  const top = (await repositoryTop(parent, workspaceFileSystem)) ?? parent;
  return folderAt(
    workspaceRoots().find((root) => isWithin(uri, root.uri) && isWithin(root.uri, top))?.uri ?? top,
  );
}

async function pickFolder(title: string, candidates: readonly Root[]): Promise<GitFolder | undefined> {
  const items = candidates.map(({ uri, name }) => ({ uri, label: withoutIcons(name) }));
  const chosen =
    items.length > 1
      ? await vscode.window.showQuickPick(items, { title, placeHolder: 'Which folder?' })
      : items[0];
  return chosen && folderAt(chosen.uri);
}

function folderAt(uri: string): GitFolder {
  const all = workspaceRoots();
  const root = all.find((candidate) => candidate.uri === uri);
  if (root && all.length === 1) return { uri };
  const name = root?.name ?? baseName(uri);
  // Folders of the same name are numbered, or the second one's pick would replace the first one's.
  const namesakes = all.filter((other) => other.name === name);
  const place = root ? namesakes.indexOf(root) : namesakes.length;
  return { uri, name: place > 0 ? `${name}-${place + 1}` : name };
}
