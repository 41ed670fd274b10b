import { plural } from '../../engine/model/numbers';
import { isWithin } from '../../engine/model/uris';
import { safeName } from '../../engine/render/layout';
import { isLeftOut } from '../../engine/selection/accessScope';
import { patch } from '../../engine/text/unifiedDiff';
import type { Arguments } from '../../engine/tools/parseCall';
import { ToolInputError, quoted } from '../../engine/tools/toolInputError';
import { repositoryTop } from '../sources/files/gitRules';
import { pathRules, type PathRules } from '../sources/files/pathFilter';
import type { Root } from '../sources/source';
import { filesAt, gatherAt, holds, type Place, placeOf, type Scope } from './accessScope';
import { type Changes, changesSince, oldText, type ToolChange } from './changes';

interface Readable extends ToolChange {
  readonly path: string;
  readonly text: string;
}

/** The changed files at a place, or the hunks of the one file that it is. */
export async function diff({ path, ref }: Arguments<'diff'>, scope: Scope): Promise<string> {
  if (!scope.request.workspace.trusted)
    throw new ToolInputError('There is no diff: git does not run in an untrusted workspace.');
  if (ref?.startsWith('-'))
    throw new ToolInputError('ref must be a branch, tag or commit, and cannot start with "-".');
  const place = placeOf(path, scope);
  const { repositories, notes } = await changesByRoot(place, ref, scope);
  const byUri = new Map(repositories.flatMap(({ files }) => files.map((file) => [file.uri, file] as const)));
  const changes = [...byUri.values()].filter(({ uri }) => holds(place.path, scope.nameOf(uri)));
  const files = await readable(changes, scope);

  const file = files.find((candidate) => candidate.path === place.path);
  if (file) {
    const before = await oldText(file.repository, file.before);
    const hunks =
      patch(before, file.text) || 'The text is the same, but for any redacted secrets and line ends.';
    return `${row(file)}\n${hunks}`;
  }

  // This says what is wrong with a path that is mistyped or kept out.
  if (files.length === 0 && place.path !== '') await filesAt([place], scope);
  const since = `since ${quoted(ref ?? 'HEAD')}`;
  const hidden = changes.length - files.length;
  return [
    ...notes,
    ...(repositories.some(({ hasCommits }) => !hasCommits)
      ? ['There are no commits yet, so every file is new.']
      : []),
    changes.length > 0 ? `Changed ${since}. Give a path for its diff.` : `No changes ${since}.`,
    ...files.map(row),
    ...(hidden > 0 ? [`(${plural(hidden, 'changed file')} not available to tools)`] : []),
  ].join('\n');
}

/** A root without a repository or without the ref is only a note while another has it. */
async function changesByRoot(
  place: Place,
  ref: string | undefined,
  scope: Scope,
): Promise<{ repositories: Changes[]; notes: string[] }> {
  const repositories: Changes[] = [];
  const notes: string[] = [];
  for (const root of scope.request.workspace.roots) {
    const uri = place.uris.find((candidate) => isWithin(candidate, root.uri));
    if (uri === undefined) continue;
    try {
      repositories.push(await changesSince(await repositoryFor(uri, root, scope), ref, scope));
    } catch (error) {
      if (!(error instanceof ToolInputError)) throw error;
      notes.push(`${safeName(root.name)}: ${error.message}`);
      if (scope.request.workspace.roots.length === 1) throw error;
    }
  }
  if (repositories.length > 0) return { repositories, notes };
  throw new ToolInputError(notes[0] ?? 'There is no diff: that path is in no folder of the workspace.');
}

/** The root, unless the place lies in a submodule or a nested repository that the walk enters. */
async function repositoryFor(uri: string, root: Root, scope: Scope): Promise<string> {
  const top = await repositoryTop(uri, scope.fileSystem);
  if (top === undefined || isWithin(root.uri, top)) return root.uri;
  const { unticked } = await gatherAt([], scope);
  return unticked.some((file) => isWithin(file.uri, top)) ? top : root.uri;
}

async function readable(changes: readonly ToolChange[], scope: Scope): Promise<Readable[]> {
  const { items, skipped } = await gatherAt(
    changes.map(({ uri }) => uri),
    scope,
  );
  const texts = new Map(items.map(({ document }) => [document.uri, document.text]));
  const { fileSystem, reach, request } = scope;
  const roots = request.workspace.roots.map(({ uri }) => uri);
  const rulesByFolder = new Map<string, PathRules>();
  /** The walk cannot meet a deleted file, so the rules are put to its path. */
  const wouldBeKeptOut = async ({ uri, repository: { folder } }: ToolChange): Promise<boolean> => {
    const rules = rulesByFolder.get(folder) ?? (await pathRules(folder, { ...request, fileSystem, roots }));
    rulesByFolder.set(folder, rules);
    return isLeftOut(reach, uri) || (await rules(uri, { deleted: true })) !== undefined;
  };
  const files: Readable[] = [];
  for (const change of changes) {
    const isGone =
      change.status === 'deleted' &&
      !skipped.some(({ uri, reason }) => reason !== 'missing' && isWithin(change.uri, uri)) &&
      !(await wouldBeKeptOut(change));
    const text = texts.get(change.uri) ?? (isGone ? '' : undefined);
    if (text !== undefined) files.push({ ...change, text, path: scope.nameOf(change.uri) });
  }
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function row({ path, status, size }: Readable): string {
  return `${safeName(path)} (${status}${size === undefined ? '' : `, ${size}`})`;
}
