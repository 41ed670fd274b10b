import { PackError } from '../../../node/platform/packError';
import { UNTRUSTED } from '../../../node/platform/repository';
import type { GitScope } from '../../../node/sources/git/scope';
import type { Feature } from '../../feature';
import { remedyFor } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { warn } from '../../services/ui/notifications';
import { addDiffOf, addFilesOf, addLogOf, addReviewOf, type OpenFolder, openRepository } from './addFromGit';
import { askForBase, askForScope } from './askForScope';
import { type GitArgument, parseGitArgument } from './gitArgument';
import { chooseFolder, folderOfRepository } from './gitFolders';
import { addScmDiff, addScmFiles, repositoryOf } from './sourceControl';
import { watchRepositories } from './watchRepositories';

type Handler = (...given: unknown[]) => Promise<void>;
type Action = (folder: OpenFolder, argument: GitArgument, title: string) => Promise<void>;

/** Adds changed files, diffs and commits from git. */
export function gitFeature(services: Services): Feature {
  const handlers: Record<string, Handler> = {
    'contextFit.reviewBranch': inFolder('Review Branch', reviewBranch(services)),
    'contextFit.addChangedFiles': inFolder('Add Changed Files', withScope(services, addFilesOf)),
    'contextFit.addDiff': inFolder('Add Diff', withScope(services, addDiffOf)),
    'contextFit.addLog': inFolder('Add Git Log', addLog(services)),
    'contextFit.addScmFiles': (...clicked) => addScmFiles(services, clicked),
    'contextFit.addScmDiff': (group) => addScmDiff(services, group),
  };

  return {
    commands: Object.fromEntries(
      Object.entries(handlers).map(([id, handler]) => [id, withPackErrorAsWarning(handler)]),
    ),
    subscriptions: [watchRepositories(services)],
  };
}

function reviewBranch(services: Services): Action {
  return async (folder, argument, title) => {
    const scope = argument.scope ?? (await askForBase(title, folder.repository));
    if (!scope) return;
    if (scope.of !== 'since') throw new PackError('Review Branch takes a "ref": a branch, tag or commit.');
    await addReviewOf(services, folder, scope.ref);
  };
}

function withScope(
  services: Services,
  add: (services: Services, folder: OpenFolder, scope: GitScope) => Promise<void>,
): Action {
  return async (folder, argument, title) => {
    const scope = argument.scope ?? (await askForScope(title, folder.repository));
    if (scope) await add(services, folder, scope);
  };
}

function addLog(services: Services): Action {
  return (folder, { commits, scope }) =>
    addLogOf(services, folder, {
      commits: commits ?? services.configuration.read().logCommits,
      ...(scope?.of === 'since' && { since: scope.ref }),
    });
}

/** Makes a command's handler, which finds the folder from its argument or by asking, and runs `action` there. */
function inFolder(title: string, action: Action): Handler {
  return async (given) => {
    const top = repositoryOf(given);
    const argument = top === undefined ? parseGitArgument(given) : {};
    const folder = await (top === undefined
      ? chooseFolder(title, argument.folder)
      : folderOfRepository(title, top));
    if (folder) await action(await openRepository(folder), argument, title);
  };
}

/** A refusal is about the user's input or repository, not a bug, so it is not logged. */
function withPackErrorAsWarning(handler: Handler): Handler {
  return (...given) =>
    handler(...given).catch((error: unknown) => {
      if (!(error instanceof PackError)) throw error;
      warn(error.message, error.message === UNTRUSTED ? remedyFor(error) : {});
    });
}
