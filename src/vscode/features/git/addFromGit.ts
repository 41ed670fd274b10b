import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { isLeftOut } from '../../../engine/selection/accessScope';
import { addDiff, addLog, describeScope, type LogRange } from '../../../engine/selection/gitPicks';
import type { GitScope } from '../../../engine/selection/origin';
import { add, EMPTY_SELECTION, type Selection } from '../../../engine/selection/selection';
import { Repository } from '../../../node/platform/repository';
import { type ChangedFiles, worthPicking } from '../../../node/sources/git/changedFiles';
import { type Change, changesOf } from '../../../node/sources/git/changes';
import { logOf } from '../../../node/sources/git/log';
import { addJob } from '../../services/addWithPrompt';
import type { Store } from '../../services/state/store';
import { confirmAdded } from '../../services/ui/confirmAdded';
import { inform } from '../../services/ui/notifications';
import { isUnsaved } from '../../services/workspace/unsavedTexts';
import { type GitFolder, gitOptions } from './gitFolders';

/** A folder in which git has answered. */
export interface Opened extends GitFolder {
  readonly repository: Repository;
}

/** The log of a review is a branch's story; the fit cuts it further if it must. */
const MOST_REVIEWED_COMMITS = 100;

export async function open(folder: GitFolder): Promise<Opened> {
  return { ...folder, repository: await Repository.open(folder.uri, gitOptions()) };
}

export async function addReviewOf(store: Store, folder: Opened, ref: string): Promise<void> {
  const scope = { of: 'since', ref } as const;
  const changes = await changesOrSayNone(folder, scope);
  if (!changes) return;
  const files = await filesOf(folder, changes);
  const range = { commits: MOST_REVIEWED_COMMITS, since: ref };
  const hasCommits = (await logOf(folder.repository, { ...range, commits: 1 })) !== '';

  const isOut = (uri: string): boolean => isLeftOut(store.state.selection, uri);
  // Picking a file would tick it again, and let its diff in with it.
  const uris = files.uris.filter((uri) => !isOut(uri));
  const added = { uris, leftOut: files.leftOut + files.uris.length - uris.length };
  // What is out stays out where the review replaces the selection.
  const places = changes.flatMap(({ uri, before }) => [uri, before?.uri ?? uri]);
  const unticked: Selection = Object.fromEntries(
    places.filter(isOut).map((uri) => [uri, { state: 'unticked' }]),
  );
  addJob(store, {
    name: `the review against ${ref}`,
    what: `the diff${hasCommits ? ' and commits' : ''} since ${ref}, the review prompt and ${describe(added)}`,
    prompt: 'review',
    addTo(selection) {
      const start = selection === EMPTY_SELECTION ? unticked : selection;
      const withDiff = addDiff(add(start, uris), folder.uri, scope, folder.name);
      return hasCommits ? addLog(withDiff, folder.uri, range, folder.name) : withDiff;
    },
  });
}

export async function addFilesOf(store: Store, folder: Opened, scope: GitScope): Promise<void> {
  const changes = await changesOrSayNone(folder, scope);
  if (changes) addFiles(store, await filesOf(folder, changes));
}

export function addFiles(store: Store, files: ChangedFiles): void {
  if (files.uris.length === 0) {
    return inform(
      files.leftOut > 0
        ? `No file was added: ${plural(files.leftOut, 'changed file')} left out, such as lock files and binaries.`
        : 'There is no file to add. A deleted file shows only in the diff.',
    );
  }
  store.editSelection((selection) => add(selection, files.uris));
  confirmAdded(describe(files));
}

export async function addDiffOf(store: Store, folder: Opened, scope: GitScope): Promise<void> {
  const changes = await changesOrSayNone(folder, scope);
  if (!changes) return;
  store.editSelection((selection) => addDiff(selection, folder.uri, scope, folder.name));
  confirmAdded(`the diff of ${plural(changes.length, 'file')} (${describeScope(scope)})`);
}

export async function addLogOf(store: Store, folder: Opened, range: LogRange): Promise<void> {
  const commits = (await logOf(folder.repository, range)).match(/^commit /gm)?.length;
  if (commits === undefined) return inform('There are no such commits.');
  store.editSelection((selection) => addLog(selection, folder.uri, range, folder.name));
  confirmAdded(`the log of ${plural(commits, 'commit')}`);
}

async function changesOrSayNone({ repository }: Opened, scope: GitScope): Promise<Change[] | undefined> {
  const unsaved = vscode.workspace.textDocuments.filter(isUnsaved).map(({ uri }) => uri.toString());
  const progress = { location: vscode.ProgressLocation.Window, title: 'Asking git for changes' };
  const changes = await vscode.window.withProgress(progress, () => changesOf(repository, scope, unsaved));
  if (changes.length > 0) return changes;
  inform(
    scope.of === 'since'
      ? `Nothing has changed since ${scope.ref}.`
      : `There are no ${describeScope(scope)} changes.`,
  );
  return undefined;
}

function filesOf({ uri }: Opened, changes: readonly Change[]): Promise<ChangedFiles> {
  return worthPicking(
    uri,
    changes.flatMap(({ after }) => after?.uri ?? []),
    gitOptions(),
  );
}

function describe({ uris, leftOut }: ChangedFiles): string {
  const rest = leftOut > 0 ? ` (${leftOut} left out, such as lock files and binaries)` : '';
  return plural(uris.length, 'changed file') + rest;
}
