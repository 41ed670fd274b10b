import { memoize } from '../../engine/model/memoize';
import { plural } from '../../engine/model/numbers';
import { isWithin, relativePath } from '../../engine/model/uris';
import { safeName } from '../../engine/render/layout';
import { isLeftOut } from '../../engine/selection/accessScope';
import { isLfsPointer } from '../../engine/text/generated';
import { patch } from '../../engine/text/unifiedDiff';
import type { Arguments } from '../../engine/tools/parseCall';
import { quoted, ToolInputError } from '../../engine/tools/toolInputError';
import { contentOfBytes, FileContent, type Redacted } from '../documents/fileContent';
import type { KnownSecrets } from '../documents/secrets/knownSecrets';
import { PackError } from '../platform/packError';
import { Repository } from '../platform/repository';
import { createCheckpoint } from '../platform/yieldToEventLoop';
import { repositoryTop } from '../sources/files/gitRules';
import { pathRules } from '../sources/files/pathFilter';
import { type Change, changesBetween, changesIn, LINK } from '../sources/git/changes';
import { isRange, resolveRange } from '../sources/git/commitRange';
import { blobs, VersionReader } from '../sources/git/versionReader';
import type { Root } from '../sources/source';
import { containsPath, filesAt, loadAt, type Place, placeOf, type Scope } from './accessScope';

interface ToolChange extends Change {
  readonly repository: Repository;
  readonly status: 'modified' | 'added' | 'deleted' | 'untracked' | 'unsaved';
}

/** One folder's working files against a commit, or the changes of a range of commits. */
interface Changes {
  readonly hasCommits: boolean;
  readonly files: readonly ToolChange[];
}

type Readable = ToolChange & Pick<Redacted, 'text' | 'secretValues'> & { readonly known: KnownSecrets };

/** The changed files at a place, or the hunks of the one file that it is. */
export async function diff({ path, ref }: Arguments<'diff'>, scope: Scope): Promise<string> {
  if (!scope.request.workspace.trusted)
    throw new ToolInputError('There is no diff: git does not run in an untrusted workspace.');
  if (ref?.startsWith('-'))
    throw new ToolInputError('ref must be a branch, tag or commit, and cannot start with "-".');
  const place = placeOf(path, scope);
  const { repositories, notes } = await changesByRoot(place, ref, scope);
  const byUri = new Map(repositories.flatMap(({ files }) => files.map((file) => [file.uri, file] as const)));
  const changes = [...byUri.values()].filter(({ uri }) => containsPath(place.path, scope.nameOf(uri)));
  const isPast = ref !== undefined && isRange(ref);
  const files = await readable(changes, isPast, scope);

  const file = files.find((candidate) => candidate.path === place.path);
  if (file) {
    const old = await oldText(file, scope);
    if (isLfsPointer(old.text) || isLfsPointer(file.text))
      throw new ToolInputError('There is no diff: git holds only a Git LFS pointer to that file.');
    const known = file.known.with([old, file].flatMap(({ secretValues = [] }) => secretValues));
    const [before, after] = [known.redact(old).text, known.redact({ text: file.text, notes: {} }).text];
    const hunks = patch(before, after) || 'The text is the same, but for any redacted secrets and line ends.';
    return `${row(file)}\n${hunks}`;
  }

  // This says what is wrong with a path that is mistyped or kept out.
  if (files.length === 0 && place.path !== '') await filesAt([place], scope);
  const since = `${isPast ? 'in' : 'since'} ${quoted(ref ?? 'HEAD')}`;
  const hidden = changes.length - files.length;
  return [
    ...notes,
    ...(repositories.some(({ hasCommits }) => !hasCommits)
      ? ['There are no commits yet, so every file is new.']
      : []),
    changes.length > 0 ? `Changed ${since}. Give a path for its diff.` : `No changes ${since}.`,
    ...(changes.length === 0 && ref?.includes('..')
      ? ['A..B has what B adds to A, so the older end goes first.']
      : []),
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
      const folder = await repositoryFor(uri, root, scope);
      repositories.push(await changesSince(folder, ref ?? 'HEAD', scope).catch(asInputError));
    } catch (error) {
      if (!(error instanceof ToolInputError)) throw error;
      notes.push(`${safeName(root.name)}: ${error.message}`);
      if (scope.request.workspace.roots.length === 1) throw error;
    }
  }
  if (repositories.length > 0) return { repositories, notes };
  throw new ToolInputError(notes[0] ?? 'There is no diff: that path is in no folder of the workspace.');
}

async function changesSince(folder: string, ref: string, { request, signal }: Scope): Promise<Changes> {
  const { trusted, gitPaths, unsaved } = request.workspace;
  const repository = await Repository.open(folder, { trusted, gitPaths, signal });
  if (isRange(ref)) {
    const changes = await changesBetween(repository, await resolveRange(repository, ref));
    const files = changes.map((change) => ({ ...change, repository, status: statusOf(change, true) }));
    return { hasCommits: true, files };
  }
  const commit = await repository.findCommit(ref);
  const hasCommits = commit !== undefined;
  if (!hasCommits && ref !== 'HEAD') {
    throw new ToolInputError(
      `git knows no commit ${quoted(ref)}. Give a branch, a tag, a commit or A..B as ref, or leave it out.`,
    );
  }
  const unsavedUris = Object.keys(unsaved).filter((uri) => isWithin(uri, folder));
  const files = new Map<string, ToolChange>();
  for (const change of await changesIn(repository, { commit, unsaved: unsavedUris })) {
    files.set(change.uri, { ...change, repository, status: statusOf(change, hasCommits) });
  }
  for (const uri of unsavedUris) {
    const { before } = files.get(uri) ?? {};
    files.set(uri, { uri, path: relativePath(uri, folder), before, repository, status: 'unsaved' });
  }
  return { hasCommits, files: [...files.values()] };
}

function asInputError(error: unknown): never {
  throw error instanceof PackError ? new ToolInputError(`There is no diff. ${error.message}`) : error;
}

function statusOf({ before, after }: Change, hasCommits: boolean): ToolChange['status'] {
  if (before) return after ? 'modified' : 'deleted';
  return hasCommits && after?.mode === undefined ? 'untracked' : 'added';
}

/** A file as git stores it, decoded and redacted like one on the disk. */
async function oldText({ repository, before }: ToolChange, { services }: Scope): Promise<Redacted> {
  if (before?.id === undefined) return { text: '', notes: {} };
  for await (const [, blob] of blobs(repository, before.mode === LINK ? [] : [before.id], services.limits)) {
    const content = 'reason' in blob ? blob : contentOfBytes(before.uri, blob);
    if ('redact' in content) return content.redact();
  }
  throw new ToolInputError('There is no diff: the old version is a link, too large, or not text. Use read.');
}

/** The root, unless the place lies in a submodule or a nested repository that the walk enters. */
async function repositoryFor(uri: string, root: Root, scope: Scope): Promise<string> {
  const top = await repositoryTop(uri, scope.services.fileSystem);
  if (top === undefined || isWithin(root.uri, top)) return root.uri;
  const { unticked } = await loadAt([], scope);
  return unticked.some((file) => isWithin(file.uri, top)) ? top : root.uri;
}

/** With `isPast`, the changes are those of a range of commits, and their texts come from git. */
async function readable(changes: readonly ToolChange[], isPast: boolean, scope: Scope): Promise<Readable[]> {
  const uris = changes.map(({ uri }) => uri);
  const { items, skipped, known } = await loadAt(uris, scope);
  const texts = new Map(items.map(({ document }) => [document.uri, document.text]));
  const { services, allowed, request } = scope;
  const roots = request.workspace.roots.map(({ uri }) => uri);
  const rulesIn = memoize((folder: string) => pathRules(folder, { ...request, ...services, roots }));
  /** The walk cannot meet a deleted or a past file, so the skip rules are applied to its path. */
  const isAllowed = async ({ uri, repository, isUntrackedNow = true }: ToolChange): Promise<boolean> => {
    if (skipped.some((file) => file.reason !== 'missing' && isWithin(uri, file.uri))) return false;
    const rules = await rulesIn(repository.folder);
    return !isLeftOut(allowed, uri) && (await rules(uri, { deleted: isUntrackedNow })) === undefined;
  };
  const files: Readable[] = [];
  const past: ToolChange[] = [];
  for (const change of changes) {
    const isGone = change.status === 'deleted' && (await isAllowed(change));
    const text = (isPast ? undefined : texts.get(change.uri)) ?? (isGone ? '' : undefined);
    if (text !== undefined) files.push({ ...change, text, known, path: scope.nameOf(change.uri) });
    else if (isPast && (await isAllowed(change))) past.push(change);
  }
  for (const [change, { text, secretValues }] of await textsAfter(past, scope).catch(asInputError))
    files.push({ ...change, text, known, secretValues, path: scope.nameOf(change.uri) });
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The files as the commits left them, redacted. What would be skipped inside a folder is absent. */
async function textsAfter(
  changes: readonly ToolChange[],
  { services, request, signal }: Scope,
): Promise<Map<ToolChange, Redacted>> {
  const texts = new Map<ToolChange, Redacted>();
  const reader = new VersionReader(services.store, services.limits);
  const checkpoint = createCheckpoint(signal);
  for (const repository of new Set(changes.map((change) => change.repository))) {
    const own = changes.filter((change) => change.repository === repository);
    const wanted = own.flatMap(({ after }) => (after ? { version: after, working: false } : []));
    const contents = await reader.read(wanted, repository, request.workspace, checkpoint);
    for (const change of own) {
      await checkpoint();
      const content = change.after && contents.get(change.after);
      if (content instanceof FileContent && !content.skipReason(request.skipRules))
        texts.set(change, await content.redact());
    }
  }
  return texts;
}

function row({ path, status, size }: Readable): string {
  return `${safeName(path)} (${status}${size === undefined ? '' : `, ${size}`})`;
}
