import * as vscode from 'vscode';
import { baseName, isWithin, parentUri } from '../../../engine/model/uris';
import { quoted } from '../../../engine/tools/toolInputError';
import { diskAnd } from '../../../node/platform/disk';
import { Refusal } from '../../../node/platform/packError';
import type { GitOptions } from '../../../node/platform/repository';
import { repositoryTop } from '../../../node/sources/files/gitRules';
import type { RuleOptions } from '../../../node/sources/files/pathRules';
import type { Root } from '../../../node/sources/source';
import { readSettings } from '../../services/settings/configuration';
import { withoutIcons } from '../../services/ui/wording';
import { editorFileSystem } from '../../services/workspace/editorFileSystem';

/** Where git is asked. */
export interface GitFolder {
  readonly uri: string;
  /** For labels; absent for the workspace's only folder. */
  readonly name?: string;
}

const fileSystem = diskAnd(editorFileSystem);

export function gitOptions(): GitOptions & RuleOptions {
  const { skipRules } = readSettings();
  return { trusted: vscode.workspace.isTrusted, fileSystem, skipRules, roots: roots().map(({ uri }) => uri) };
}

/** Asks only when several folders are in repositories. Undefined if the user cancels. */
export async function chooseFolder(title: string, given?: string): Promise<GitFolder | undefined> {
  const all = roots();
  if (all[0] === undefined) throw new Refusal('No folder is open.');
  if (given !== undefined) {
    const named = all.find(({ uri, name }) => given === uri || given === name);
    if (!named) throw new Refusal(`The workspace has no folder ${quoted(given)}.`);
    return folderAt(named.uri);
  }
  const tops = await Promise.all(all.map(({ uri }) => repositoryTop(uri, fileSystem)));
  const inGit = all.filter((_, index) => tops[index] !== undefined);
  return oneOf(title, inGit.length > 0 ? inGit : [all[0]]);
}

/** The part of the repository at `top` that is open. */
export async function folderOfRepository(title: string, top: string): Promise<GitFolder | undefined> {
  const inside: Root[] = [];
  for (const root of roots()) if ((await repositoryTop(root.uri, fileSystem)) === top) inside.push(root);
  return inside.length > 0 ? oneOf(title, inside) : folderAt(top);
}

/** The workspace's folder that holds the file, unless a repository of its own is nearer, such as a submodule. */
export async function folderOfFile(uri: string): Promise<GitFolder> {
  const parent = parentUri(uri) ?? uri;
  const top = (await repositoryTop(parent, fileSystem)) ?? parent;
  return folderAt(roots().find((root) => isWithin(uri, root.uri) && isWithin(root.uri, top))?.uri ?? top);
}

async function oneOf(title: string, candidates: readonly Root[]): Promise<GitFolder | undefined> {
  const items = candidates.map(({ uri, name }) => ({ uri, label: withoutIcons(name) }));
  const chosen =
    items.length > 1
      ? await vscode.window.showQuickPick(items, { title, placeHolder: 'Which folder?' })
      : items[0];
  return chosen && folderAt(chosen.uri);
}

function folderAt(uri: string): GitFolder {
  const all = roots();
  const root = all.find((candidate) => candidate.uri === uri);
  if (root && all.length === 1) return { uri };
  const name = root?.name ?? baseName(uri);
  // Under one label, the second folder's pick would replace the first one's.
  const namesakes = all.filter((other) => other.name === name);
  const place = root ? namesakes.indexOf(root) : namesakes.length;
  return { uri, name: place > 0 ? `${name}-${place + 1}` : name };
}

function roots(): Root[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri, name }) => ({ uri: uri.toString(), name }));
}
