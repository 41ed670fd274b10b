import * as vscode from 'vscode';
import { parentUri } from '../../../engine/model/uris';
import { unlessPlainFile } from '../../../node/sources/files/pathFilter';
import { worthPicking } from '../../../node/sources/git/changedFiles';
import { arrayAt, valueAt } from '../../../providers/json';
import type { Feature } from '../../feature';
import { withPackErrorAsWarning } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { inform } from '../../services/ui/notifications';
import {
  addDiffOf,
  addFiles,
  addFilesOf,
  addLogOf,
  addReviewOf,
  type GitAction,
  openRepository,
} from './addFromGit';
import { parseGitArgument } from './gitArgument';
import { chooseFolder, folderOfFile, folderOfRepository, type GitFolder, gitOptions } from './gitTarget';
import { watchRepositories } from './watchRepositories';

type Handler = (...given: unknown[]) => Promise<void>;

/** Adds changed files, diffs and commits from git. */
export function gitFeature(services: Services): Feature {
  const commands = {
    'contextFit.reviewBranch': inFolder(services, 'Review Branch', addReviewOf),
    'contextFit.addChangedFiles': inFolder(services, 'Add Changed Files', addFilesOf),
    'contextFit.addDiff': inFolder(services, 'Add Diff', addDiffOf),
    'contextFit.addLog': inFolder(services, 'Add Git Log', addLogOf),
    'contextFit.addScmFiles': withPackErrorAsWarning((...clicked) => addScmFiles(services, clicked)),
    'contextFit.addScmDiff': withPackErrorAsWarning((group) => addScmDiff(services, group)),
  };
  return { commands, subscriptions: [watchRepositories(services)] };
}

/** Makes a command's handler, which finds the folder from its argument or by asking, and runs `action` there. */
function inFolder(services: Services, title: string, action: GitAction): Handler {
  return withPackErrorAsWarning(async (given) => {
    const top = repositoryOf(given);
    const argument = top === undefined ? parseGitArgument(given) : {};
    const folder = await (top === undefined
      ? chooseFolder(title, argument.folder)
      : folderOfRepository(title, top));
    if (folder) await action(services, await openRepository(folder), argument);
  });
}

/** The git extension's id for Staged Changes. */
const STAGED_GROUP = 'index';

/** A Source Control menu passes the selected files, those of a folder, or a group. A single file is never skipped. */
async function addScmFiles({ configuration, store }: Services, clicked: unknown[]): Promise<void> {
  const clickedFiles = urisOf(clicked);
  const only = clickedFiles.length === 1 ? clickedFiles[0] : undefined;
  if (only && !(await unlessPlainFile(only))) return addFiles(store, { uris: [only], leftOut: [] });
  const all = urisOf(clicked.flatMap((item) => arrayAt(item, 'resourceStates') ?? item));
  if (all.length === 0) return inform('There are no changes here.');
  const picked = [];
  for (const { folder, files } of await groupByFolder(all))
    picked.push(await worthPicking(folder.uri, files, gitOptions(configuration)));
  addFiles(store, {
    uris: picked.flatMap(({ uris }) => uris),
    // Source Control also lists deleted files.
    leftOut: picked.flatMap(({ leftOut }) => leftOut).filter(({ reason }) => reason !== 'missing'),
  });
}

/** Staged Changes give the staged diff; any other group, all that is not committed. */
async function addScmDiff(services: Services, group: unknown): Promise<void> {
  const folders = await groupByFolder(urisOf(arrayAt(group, 'resourceStates') ?? []));
  if (folders.length === 0) return inform('There are no changes here.');
  const of = valueAt(group, 'id') === STAGED_GROUP ? 'staged' : 'working';
  // Source Control shows the whole repository, also where only a part of it is open.
  const isOpen = ({ folder }: { folder: GitFolder }): boolean =>
    vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(folder.uri)) !== undefined;
  for (const { folder } of folders.some(isOpen) ? folders.filter(isOpen) : folders) {
    await addDiffOf(services, await openRepository(folder), { scope: { of } });
  }
}

/** The top of the repository, if `given` is what the Source Control view's title menu passes. */
function repositoryOf(given: unknown): string | undefined {
  const top = valueAt(given, 'rootUri');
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

function urisOf(resources: readonly unknown[]): string[] {
  const uris = resources.map((resource) => valueAt(resource, 'resourceUri'));
  return [...new Set(uris.filter((uri) => uri instanceof vscode.Uri).map((uri) => uri.toString()))];
}
