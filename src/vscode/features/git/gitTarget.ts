// Where a git command runs and which changes it is about, asking the user where that is open.
import * as vscode from 'vscode';
import { baseName, isWithin, parentUri } from '../../../engine/model/uris';
import { quoted } from '../../../engine/tools/toolInputError';
import { PackError } from '../../../node/platform/packError';
import type { GitOptions, Repository } from '../../../node/platform/repository';
import { repositoryTop } from '../../../node/sources/files/gitRules';
import type { RuleOptions } from '../../../node/sources/files/pathFilter';
import { baseBranches, latestCommits, latestTags } from '../../../node/sources/git/branches';
import { isRange } from '../../../node/sources/git/commitRange';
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
  const items = [...UNCOMMITTED, ...(await refItems(repository))];
  return askOrPickCommit(
    title,
    'Which changes? You can also type a commit to start from, or A..B',
    items,
    repository,
  );
}

/** The likely base comes first, so that Enter accepts it. */
export async function askForBase(title: string, repository: Repository): Promise<GitScope | undefined> {
  const placeholder = 'Against which branch or tag? You can also type a commit, or A..B';
  return askOrPickCommit(title, placeholder, await refItems(repository), repository);
}

/** Stands for the second question, since a list with every commit's subject would match most of what is typed. */
const ONE_COMMIT: GitScope = { of: 'since', ref: '' };

async function askOrPickCommit(
  title: string,
  placeholder: string,
  items: readonly Item[],
  repository: Repository,
): Promise<GitScope | undefined> {
  const oneCommit = { label: 'One Commit…', iconPath: new vscode.ThemeIcon('git-commit'), scope: ONE_COMMIT };
  const scope = await ask(title, placeholder, [...items, oneCommit]);
  if (scope !== ONE_COMMIT) return scope;
  const commits = (await latestCommits(repository)).map(({ id, subject, age }) => ({
    ...since(id, age, 'git-commit'),
    label: withoutIcons(`${id} ${subject}`),
  }));
  const chosen = await ask(title, 'Which commit? You can also type one', commits);
  return chosen?.of === 'since' && !isRange(chosen.ref) ? { ...chosen, ref: `${chosen.ref}^!` } : chosen;
}

async function refItems(repository: Repository): Promise<Item[]> {
  const [branches, tags] = await Promise.all([baseBranches(repository), latestTags(repository)]);
  return [
    ...branches.map(({ name, age, isDefault }) =>
      since(name, isDefault ? `default branch, ${age}` : age, 'git-branch'),
    ),
    ...tags.map(({ name, age }) => since(name, `tag, ${age}`, 'tag')),
  ];
}

function since(ref: string, description: string, icon: string): Item {
  const iconPath = new vscode.ThemeIcon(icon);
  return { label: withoutIcons(ref), description, iconPath, scope: { of: 'since', ref } };
}

async function ask(title: string, placeholder: string, refs: readonly Item[]): Promise<GitScope | undefined> {
  // Its label is not what is typed, which would rank first: Enter would choose it over a half-typed branch.
  const typed = {
    label: 'Use What Is Typed',
    iconPath: new vscode.ThemeIcon('git-commit'),
    alwaysShow: true,
  };
  const pick = Object.assign(vscode.window.createQuickPick<Item>(), {
    title,
    placeholder,
    items: [...refs, typed],
  });
  const answer = await showUntilClosed(pick, () => pick.selectedItems[0]?.scope ?? pick.value.trim());
  if (typeof answer !== 'string') return answer;
  const ref =
    answer || (await vscode.window.showInputBox({ title, prompt: 'A branch, tag or commit.' }))?.trim();
  return ref ? { of: 'since', ref } : undefined;
}
