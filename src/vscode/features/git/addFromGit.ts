import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { isLeftOut } from '../../../engine/selection/accessScope';
import { add, EMPTY_SELECTION, type Selection } from '../../../engine/selection/selection';
import { PackError } from '../../../node/platform/packError';
import { Repository } from '../../../node/platform/repository';
import { type ChangedFiles, describeLeftOut, worthPicking } from '../../../node/sources/git/changedFiles';
import { type Change, changesOf } from '../../../node/sources/git/changes';
import { addCommitFiles } from '../../../node/sources/git/commitFiles';
import { isRange, rangeName } from '../../../node/sources/git/commitRange';
import { addDiff } from '../../../node/sources/git/gitDiff';
import { addGitLog, gitLogOf } from '../../../node/sources/git/gitLog';
import { describeScope, type GitScope, rangeOf } from '../../../node/sources/git/scope';
import { addBundle, unlessLeftOut } from '../../services/addPicks';
import type { Services } from '../../services/services';
import { Configuration } from '../../services/settings/configuration';
import type { Store } from '../../services/state/store';
import { confirmAdded, inform, withWindowProgress } from '../../services/ui/notifications';
import { repositoryAt } from '../../services/workspace/editorUris';
import { isUnsaved } from '../../services/workspace/openDocuments';
import type { GitArgument } from './gitArgument';
import { askForBase, askForScope, type GitFolder, gitOptions } from './gitTarget';

/** A folder with the repository that it is in. */
export interface OpenFolder extends GitFolder {
  readonly repository: Repository;
}

export type GitAction = (services: Services, folder: OpenFolder, argument: GitArgument) => Promise<void>;

/** Enough for most branches. The fit cuts the log further if it must. */
const MOST_REVIEWED_COMMITS = 100;

export async function openRepository(folder: GitFolder): Promise<OpenFolder> {
  return { ...folder, repository: await repositoryAt(folder.uri) };
}

export const addReviewOf: GitAction = async (services, folder, argument) => {
  const { configuration, store } = services;
  const scope = argument.scope ?? (await askForBase('Review Branch', folder.repository));
  if (!scope) return;
  if (scope.of !== 'since') throw new PackError('Review Branch takes a "ref": a branch, tag or commit.');
  const { ref } = scope;
  const changes = await changesOrInform(folder, scope);
  if (!changes) return;
  if (isRange(ref)) return addReviewOfCommits(services, folder, ref, changes);
  const files = await filesOf(folder, changes, configuration);
  const range = { commits: MOST_REVIEWED_COMMITS, since: ref };
  const hasCommits = (await gitLogOf(folder.repository, { ...range, commits: 1 })) !== '';

  const isExcluded = (uri: string): boolean => isLeftOut(store.state.selection, uri);
  // A file that the user left out is not picked: that would tick it again, and let its diff in with it.
  const uris = files.uris.filter((uri) => !isExcluded(uri));
  const excluded = files.uris.filter(isExcluded).map((uri) => ({ uri, reason: 'excluded' as const }));
  const added = { uris, leftOut: [...files.leftOut, ...excluded] };
  const unticked = leftOutAmong(changes, store.state.selection);
  await addBundle(services, {
    name: `the review against ${ref}`,
    what: `the diff${hasCommits ? ' and commits' : ''} since ${ref}, the review prompt and ${describeAdded(added)}`,
    prompt: 'review',
    addTo(selection) {
      const start = selection === EMPTY_SELECTION ? unticked : selection;
      const withDiff = addDiff(add(start, uris), folder.uri, scope, folder.name);
      return hasCommits ? addGitLog(withDiff, folder.uri, range, folder.name) : withDiff;
    },
  });
};

function addReviewOfCommits(
  services: Services,
  { uri, name }: OpenFolder,
  range: string,
  changes: readonly Change[],
): Promise<void> {
  const unticked = leftOutAmong(changes, services.store.state.selection);
  return addBundle(services, {
    name: `the review of ${rangeName(range)}`,
    what: `the diff and log of ${rangeName(range)}, the review prompt and ${describePastFiles(changes)}`,
    prompt: 'review',
    addTo(selection) {
      const start = selection === EMPTY_SELECTION ? unticked : selection;
      const withDiff = addDiff(
        addCommitFiles(start, uri, range, name),
        uri,
        { of: 'since', ref: range },
        name,
      );
      return addGitLog(withDiff, uri, { commits: MOST_REVIEWED_COMMITS, since: range }, name);
    },
  });
}

/** Files that the user left out stay out when a review replaces the selection. */
function leftOutAmong(changes: readonly Change[], selection: Selection): Selection {
  const places = changes.flatMap(({ uri, before }) => [uri, before?.uri ?? uri]);
  return Object.fromEntries(
    places.filter((uri) => isLeftOut(selection, uri)).map((uri) => [uri, { state: 'unticked' }]),
  );
}

function describePastFiles(changes: readonly Change[]): string {
  return `${plural(changes.filter(({ after }) => after).length, 'changed file')} as of then`;
}

export const addFilesOf: GitAction = async ({ configuration, store }, folder, argument) => {
  const scope = argument.scope ?? (await askForScope('Add Changed Files', folder.repository));
  const changes = scope && (await changesOrInform(folder, scope));
  if (!changes) return;
  const range = rangeOf(scope);
  if (range === undefined) return addFiles(store, await filesOf(folder, changes, configuration));
  store.editSelection((selection) => addCommitFiles(selection, folder.uri, range, folder.name));
  confirmAdded(describePastFiles(changes));
};

export function addFiles(store: Store, files: ChangedFiles): void {
  if (files.uris.length === 0) {
    return inform(
      files.leftOut.length > 0
        ? `No file was added: ${plural(files.leftOut.length, 'changed file')} left out: ${describeLeftOut(files.leftOut)}.`
        : 'There is no file to add. A deleted file shows only in the diff.',
    );
  }
  const uris = unlessLeftOut(store, files.uris);
  if (uris.length === 0) return;
  store.editSelection((selection) => add(selection, uris));
  confirmAdded(describeAdded({ ...files, uris }));
}

export const addDiffOf: GitAction = async ({ store }, folder, argument) => {
  const scope = argument.scope ?? (await askForScope('Add Diff', folder.repository));
  const changes = scope && (await changesOrInform(folder, scope));
  if (!changes) return;
  store.editSelection((selection) => addDiff(selection, folder.uri, scope, folder.name));
  confirmAdded(`the diff of ${plural(changes.length, 'file')} (${describeScope(scope)})`);
};

export const addLogOf: GitAction = async ({ configuration, store }, folder, { scope, commits: wanted }) => {
  const range = {
    commits: wanted ?? configuration.read().logCommits,
    ...(scope?.of === 'since' && { since: scope.ref }),
  };
  const commits = (await gitLogOf(folder.repository, range)).match(/^commit /gm)?.length;
  if (commits === undefined) return inform('There are no such commits.');
  store.editSelection((selection) => addGitLog(selection, folder.uri, range, folder.name));
  confirmAdded(`the log of ${plural(commits, 'commit')}`);
};

async function changesOrInform({ repository }: OpenFolder, scope: GitScope): Promise<Change[] | undefined> {
  const unsaved = vscode.workspace.textDocuments.filter(isUnsaved).map(({ uri }) => uri.toString());
  const changes = await withWindowProgress('Asking git for changes', () =>
    changesOf(repository, scope, unsaved),
  );
  if (changes.length > 0) return changes;
  inform(
    scope.of === 'since'
      ? `Nothing has changed ${describeScope(scope)}.`
      : `There are no ${describeScope(scope)} changes.`,
  );
  return undefined;
}

function filesOf(
  { uri }: OpenFolder,
  changes: readonly Change[],
  configuration: Configuration,
): Promise<ChangedFiles> {
  const existing = changes.flatMap(({ after }) => after?.uri ?? []);
  return worthPicking(uri, existing, gitOptions(configuration));
}

function describeAdded({ uris, leftOut }: ChangedFiles): string {
  const rest = leftOut.length > 0 ? ` (${leftOut.length} left out: ${describeLeftOut(leftOut)})` : '';
  return plural(uris.length, 'changed file') + rest;
}
