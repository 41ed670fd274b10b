import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { childUri, isWithin, relativePath } from '../../../engine/model/uris';
import { pathOfUri } from '../../platform/disk';
import { PackError } from '../../platform/packError';
import type { Repository } from '../../platform/repository';
import { type CommitRange, resolveRange } from './commitRange';
import { type GitScope, rangeOf } from './scope';

/** One side of a change. */
export interface Version {
  /** Below the folder where git was asked. */
  readonly path: string;
  readonly uri: string;
  /** Git's, such as 100644. Absent for an untracked file. */
  readonly mode?: string;
  /** Of the blob, or of a submodule's commit. Absent where only the disk has it. */
  readonly id?: string;
}

export interface Change {
  /** The new place, or the old one of what is deleted. */
  readonly path: string;
  readonly uri: string;
  readonly before?: Version;
  readonly after?: Version;
  /** Such as "+3 -1". */
  readonly size?: string;
  /** Of a change between two commits: git does not track the file now, so the ignore rules apply to it. */
  readonly isUntrackedNow?: boolean;
}

interface Comparison {
  /** Absent before the first commit, when every file is new. */
  readonly commit?: string;
  /** With the index instead of the working files. */
  readonly staged?: boolean;
  readonly renames?: boolean;
  /** URIs of files that count as changed, whatever the disk holds. */
  readonly unsaved?: readonly string[];
}

export const SUBMODULE = '160000';
export const LINK = '120000';

const LISTING = ['-z', '--raw', '--numstat', '--no-abbrev', '--relative', '--ignore-submodules=dirty'];

/** Few enough for a command line on Windows. */
const PATHS_PER_CALL = 100;

export async function changesOf(
  repository: Repository,
  scope: GitScope,
  unsaved: readonly string[] = [],
): Promise<Change[]> {
  const range = rangeOf(scope);
  if (range !== undefined)
    return changesBetween(repository, await resolveRange(repository, range), { renames: true });
  const commit = scope.of === 'since' ? await repository.mergeBase(scope.ref) : await repository.head();
  return changesIn(repository, { commit, staged: scope.of === 'staged', renames: true, unsaved });
}

/** In the order of their paths. Git gives names and counts only, never text: that must be redacted whole. */
export async function changesIn(repository: Repository, comparison: Comparison): Promise<Change[]> {
  const { commit, staged, unsaved = [] } = comparison;
  const tracked = commit === undefined ? [] : await trackedChanges(repository, commit, comparison);
  const changes = new Map(tracked.map((change) => [change.path, change]));
  if (!staged) {
    const others = ['ls-files', '-z', '--others', '--exclude-standard', ...(commit ? [] : ['--cached'])];
    // A repository inside this one is listed as a folder.
    for (const path of (await repository.run(others)).split('\0').filter((name) => /[^/]$/.test(name))) {
      const after = placeOf(repository, path);
      // Taken out of the index but still there, it is both deleted and untracked to git.
      changes.set(path, { ...after, before: changes.get(path)?.before, after });
    }
    const unsavedPaths = unsaved
      .filter((uri) => isWithin(uri, repository.folder))
      .map((uri) => relativePath(uri, repository.folder))
      .filter((path) => !changes.has(path));
    for (const before of commit === undefined ? [] : await versionsIn(repository, commit, unsavedPaths)) {
      const { path, uri, mode } = before;
      changes.set(path, { path, uri, before, after: { path, uri, mode } });
    }
  }
  return [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** In the order of their paths. Every version has an id, and the working files play no part. */
export async function changesBetween(
  repository: Repository,
  { from, to }: CommitRange,
  { renames }: Pick<Comparison, 'renames'> = {},
): Promise<Change[]> {
  const start = from ?? (await repository.run(['hash-object', '-t', 'tree', '--stdin'])).trim();
  const output = await repository.run([
    ...['diff-tree', '-r', ...LISTING, renames ? '--find-renames' : '--no-renames'],
    ...[start, to, '--'],
  ]);
  const tracked = new Set((await repository.run(['ls-files', '-z'])).split('\0'));
  return parseListing(repository, output)
    .map((change) => ({ ...change, isUntrackedNow: !tracked.has(change.path) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

async function trackedChanges(
  repository: Repository,
  commit: string,
  { staged, renames }: Comparison,
): Promise<Change[]> {
  // Unlike `git diff`, this never writes the index, and it heeds no setting for external diffs or textconv.
  const noFilters = await withoutFilters(repository);
  const output = await repository.run([
    ...[...noFilters, 'diff-index', ...LISTING],
    ...(staged ? ['--cached', '--ita-invisible-in-index'] : []),
    ...[renames ? '--find-renames' : '--no-renames', commit, '--'],
  ]);
  const changes = parseListing(repository, output);
  const touched = await unchangedBinaries(repository, changes, noFilters);
  for (const change of await unchangedInLfs(repository, changes)) touched.add(change);
  return changes.filter((change) => !touched.has(change));
}

/** Reads what git prints under the `LISTING` options. */
function parseListing(repository: Repository, output: string): Change[] {
  const fields = output.split('\0').values();
  const next = (): string => fields.next().value ?? '';
  const version = (path: string, mode = '', id = ''): Version | undefined =>
    /^0+$/.test(mode)
      ? undefined
      : { ...placeOf(repository, path), mode, id: /^0+$/.test(id) ? undefined : id };

  const listed = new Map<string, Change>();
  let field = next();
  for (; field.startsWith(':'); field = next()) {
    const [oldMode, mode, oldId, id, status = ''] = field.slice(1).split(' ');
    const oldPath = next();
    const path = status.startsWith('R') ? next() : oldPath;
    const sides = { before: version(oldPath, oldMode, oldId), after: version(path, mode, id) };
    if (status !== 'U') listed.set(path, { ...placeOf(repository, path), ...sides });
  }
  // A text file whose times alone have changed has no counts, and so is left out.
  const changes: Change[] = [];
  for (; field !== ''; field = next()) {
    const [, added, removed, path] = /^(\S+)\t(\S+)\t([^]*)/.exec(field) ?? [];
    const change = listed.get(path || ([next(), next()][1] ?? ''));
    if (change) changes.push({ ...change, size: added === '-' ? undefined : `+${added} -${removed}` });
  }
  return changes;
}

/** Git lists a binary whose times differ from the index's without comparing its bytes. */
async function unchangedBinaries(
  repository: Repository,
  changes: readonly Change[],
  noFilters: readonly string[],
): Promise<Set<Change>> {
  const doubtful = changes.filter((change) => change.size === undefined && mayBeOnlyTouched(change));
  const touched = new Set<Change>();
  for (let start = 0; start < doubtful.length; start += PATHS_PER_CALL) {
    const batch = doubtful.slice(start, start + PATHS_PER_CALL);
    const paths = batch.map(({ path }) => path);
    const ids = (await repository.find([...noFilters, 'hash-object', '--', ...paths]))?.split('\n') ?? [];
    for (const [index, change] of batch.entries()) if (ids[index] === change.before?.id) touched.add(change);
  }
  return touched;
}

/** With its filter off, git compares a file in Git LFS with the pointer to it, so a touched one always differs. */
async function unchangedInLfs(repository: Repository, changes: readonly Change[]): Promise<Change[]> {
  const doubtful = changes.filter(mayBeOnlyTouched);
  if (doubtful.length === 0) return [];
  const paths = doubtful.map(({ path }) => `${path}\0`).join('');
  // Three fields for each path, of which the last is the filter's name.
  const fields = String(await repository.bytes(['check-attr', '-z', '--stdin', 'filter'], paths)).split('\0');
  const unchanged: Change[] = [];
  for (const change of doubtful.filter((_, index) => fields[3 * index + 2] === 'lfs')) {
    const pointer = await repository.find(['cat-file', 'blob', change.before?.id ?? '']);
    if (await isSameAsPointer(change.uri, pointer ?? '')) unchanged.push(change);
  }
  return unchanged;
}

function mayBeOnlyTouched({ before, after }: Change): boolean {
  if (!before?.mode?.startsWith('100') || !after) return false;
  return after.id === undefined && before.mode === after.mode && before.path === after.path;
}

async function isSameAsPointer(uri: string, pointer: string): Promise<boolean> {
  const [, oid, size] = /^oid sha256:(\w+)\nsize (\d+)$/m.exec(pointer) ?? [];
  const path = pathOfUri(uri);
  const hash = createHash('sha256');
  try {
    if ((await stat(path)).size !== Number(size)) return false;
    await pipeline(createReadStream(path), hash);
  } catch {
    // Reading it for the diff says what is wrong.
    return false;
  }
  return hash.digest('hex') === oid;
}

/** To compare a working file, git would pipe it through the programs that its config names as filters. */
async function withoutFilters(repository: Repository): Promise<string[]> {
  const pattern = String.raw`^filter\..*\.(clean|process|required)$`;
  const keys = (await repository.find(['config', '-z', '--name-only', '--get-regexp', pattern])) ?? '';
  if (keys.includes('='))
    throw new PackError('A git filter has "=" in its name, so it cannot be turned off.');
  return keys.split('\0').flatMap((key) => (key === '' ? [] : ['-c', `${key}=`]));
}

/** Those of the paths that are files in `commit`. */
async function versionsIn(repository: Repository, commit: string, paths: string[]): Promise<Version[]> {
  if (paths.length === 0) return [];
  const output = await repository.run(['--literal-pathspecs', 'ls-tree', '-z', commit, '--', ...paths]);
  return Array.from(output.matchAll(/(\d+) blob (\w+)\t([^\0]+)\0/g), ([, mode, id, path = '']) => ({
    ...placeOf(repository, path),
    mode,
    id,
  }));
}

function placeOf({ folder }: Repository, path: string): Pick<Version, 'path' | 'uri'> {
  return { path, uri: path.split('/').reduce(childUri, folder) };
}
