import * as vscode from 'vscode';
import type { GitScope } from '../../../engine/selection/origin';
import { Refusal } from '../../../node/platform/packError';
import { UNTRUSTED } from '../../../node/platform/repository';
import type { Core, Feature } from '../../feature';
import type { Store } from '../../services/state/store';
import { warn } from '../../services/ui/notifications';
import { remedyFor } from '../copy/copyFeature';
import { addDiffOf, addFilesOf, addLogOf, addReviewOf, open, type Opened } from './addFromGit';
import { askForBase, askForScope } from './askForScope';
import { count, type GitArgument, parseGitArgument } from './gitArgument';
import { chooseFolder, folderOfRepository } from './gitFolders';
import { addScmDiff, addScmFiles, repositoryOf } from './sourceControl';
import { watchRepositories } from './watchRepositories';

type Handler = (...given: unknown[]) => Promise<void>;
type Action = (folder: Opened, argument: GitArgument, title: string) => Promise<void>;

export function registerGit(core: Core): Feature {
  const { store } = core;
  const handlers: Record<string, Handler> = {
    'contextFit.reviewBranch': inFolder('Review Branch', reviewBranch(store)),
    'contextFit.addChangedFiles': inFolder('Add Changed Files', withScope(store, addFilesOf)),
    'contextFit.addDiff': inFolder('Add Diff', withScope(store, addDiffOf)),
    'contextFit.addLog': inFolder('Add Git Log', addLog(store)),
    'contextFit.addScmFiles': (...clicked) => addScmFiles(store, clicked),
    'contextFit.addScmDiff': (group) => addScmDiff(store, group),
  };
  const watcher = watchRepositories(core);
  return {
    commands: Object.fromEntries(Object.entries(handlers).map(([id, handler]) => [id, explained(handler)])),
    dispose: () => void watcher.dispose(),
  };
}

function reviewBranch(store: Store): Action {
  return async (folder, argument, title) => {
    const scope = argument.scope ?? (await askForBase(title, folder.repository));
    if (!scope) return;
    if (scope.of !== 'since') throw new Refusal('Review Branch takes a "ref": a branch, tag or commit.');
    await addReviewOf(store, folder, scope.ref);
  };
}

function withScope(
  store: Store,
  add: (store: Store, folder: Opened, scope: GitScope) => Promise<void>,
): Action {
  return async (folder, argument, title) => {
    const scope = argument.scope ?? (await askForScope(title, folder.repository));
    if (scope) await add(store, folder, scope);
  };
}

function addLog(store: Store): Action {
  return (folder, { commits, scope }) => {
    const setting = 'contextFit.git.logCommits';
    return addLogOf(store, folder, {
      commits: commits ?? count(setting, vscode.workspace.getConfiguration().get(setting)),
      ...(scope?.of === 'since' && { since: scope.ref }),
    });
  };
}

function inFolder(title: string, action: Action): Handler {
  return async (given) => {
    const top = repositoryOf(given);
    const argument = top === undefined ? parseGitArgument(given) : {};
    const folder = await (top === undefined
      ? chooseFolder(title, argument.folder)
      : folderOfRepository(title, top));
    if (folder) await action(await open(folder), argument, title);
  };
}

/** A refusal is no fault of ours, so it needs no log. */
function explained(handler: Handler): Handler {
  return (...given) =>
    handler(...given).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      warn(error.message, error.message === UNTRUSTED ? remedyFor(error) : {});
    });
}
