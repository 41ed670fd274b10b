// Where a git command runs and which changes it is about, asking the user where that is open.
import * as vscode from 'vscode';
import { baseName, isWithin, parentUri } from '../../../engine/model/uris';
import { quoted } from '../../../engine/tools/toolInputError';
import { PackError } from '../../../node/platform/packError';
import type { GitOptions, Repository } from '../../../node/platform/repository';
import { repositoryTop } from '../../../node/sources/files/gitRules';
import type { RuleOptions } from '../../../node/sources/files/pathFilter';
import { baseBranches } from '../../../node/sources/git/branches';
import type { GitScope } from '../../../node/sources/git/scope';
import type { Root } from '../../../node/sources/source';
import { Configuration } from '../../services/settings/configuration';
import { separator, showUntilClosed } from '../../services/ui/input';
import { withoutIcons } from '../../services/ui/wording';
import { workspaceFileSystem } from '../../services/workspace/editorFileSystem';
import { gitAccess, workspaceFolders, workspaceRoots } from '../../services/workspace/editorUris';

/** A folder to run git in. */
export interface GitFolder {
  readonly uri: string;
  /** For labels; absent for the workspace's only folder. */
  readonly name?: string;
}

export function gitOptions(configuration: Configuration): GitOptions & RuleOptions {
  const { skipRules } = configuration.read();
  return {
    ...gitAccess(),
    fileSystem: workspaceFileSystem,
    skipRules,
    roots: workspaceFolders(),
  };
}

/** The folder named `given`, or else the one in a repository. With several, the user picks or cancels. */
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

interface Item extends vscode.QuickPickItem {
  readonly scope?: GitScope;
}

const UNCOMMITTED: readonly Item[] = [
  { label: 'Uncommitted', description: 'staged or not, with new files', scope: { of: 'working' } },
  { label: 'Staged', description: 'what the next commit holds', scope: { of: 'staged' } },
  separator('since'),
];

export async function askForScope(title: string, repository: Repository): Promise<GitScope | undefined> {
  const items = [...UNCOMMITTED, ...(await branchItems(repository))];
  return ask(title, 'Which changes? For those since a tag or a commit, type it', items);
}

/** The likely base comes first, so that Enter accepts it. */
export async function askForBase(title: string, repository: Repository): Promise<GitScope | undefined> {
  return ask(
    title,
    'Against which branch? You can also type a tag or a commit',
    await branchItems(repository),
  );
}

async function branchItems(repository: Repository): Promise<Item[]> {
  return (await baseBranches(repository)).map(({ name, age, isDefault }) =>
    since(name, isDefault ? `default branch, ${age}` : age),
  );
}

function since(ref: string, description: string): Item {
  const iconPath = new vscode.ThemeIcon('git-branch');
  return { label: withoutIcons(ref), description, iconPath, scope: { of: 'since', ref } };
}

function ask(title: string, placeholder: string, items: readonly Item[]): Promise<GitScope | undefined> {
  const pick = Object.assign(vscode.window.createQuickPick<Item>(), { title, placeholder, items });
  pick.onDidChangeValue((value) => {
    const ref = value.trim();
    // The typed ref is offered only if no item matches. It would rank first, and Enter would choose it over the
    // branch whose name is half typed.
    const isListed = items.some(
      ({ label, scope }) => scope && label.toLowerCase().includes(ref.toLowerCase()),
    );
    if (!isListed) pick.items = [{ ...since(ref, 'as typed'), alwaysShow: true }, ...items];
    else if (pick.items.length > items.length) pick.items = items;
  });
  return showUntilClosed(pick, () => {
    const ref = pick.value.trim();
    return pick.selectedItems[0]?.scope ?? (ref === '' ? undefined : ({ of: 'since', ref } as const));
  });
}
