// The cache of remote repositories. Each entry is one commit and never changes, so processes need no lock. Nothing is
// checked out, so no filter, hook or link of a repository comes into play.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { quoted } from '../../../engine/tools/toolInputError';
import { cacheFolder, dropLeastUsed, sizeOnDisk } from '../../platform/cacheFolder';
import { uriOfPath } from '../../platform/disk';
import { errorMessage } from '../../platform/fileSystem';
import { describeBytes } from '../../platform/limits';
import { PackError } from '../../platform/packError';
import { git, GitFailure, type GitOptions, Repository, UNTRUSTED } from '../../platform/repository';
import type { RunOptions } from '../../platform/yieldToEventLoop';
import { hasPassword, type RemoteAddress, withoutCredentials } from './remoteAddress';

export interface CloneOptions extends GitOptions, RunOptions {
  /** Whether git may ask for a password on the terminal. */
  readonly mayPrompt?: boolean;
  readonly maxCacheBytes?: number;
}

/** What an address came to. */
export interface Clone {
  readonly commit: string;
  /** As it was typed; absent for the default branch. */
  readonly ref?: string;
  /** The folder or file that is wanted; '' for all. */
  readonly path: string;
}

/** With the name to ask the remote for. */
type Target = Clone & { readonly fullName: string };

const MAX_CACHE_BYTES = 2 * 1024 ** 3;
const FORMAT_VERSION = 1;
export const COMMIT_ID = /^(?:[\da-f]{40}|[\da-f]{64})$/;
const PROGRESS = /([A-Z][a-z]+ [a-z]+): +\d+% \((\d+)\/(\d+)\)/g;
const MAX_CAUSE_LENGTH = 400;

/** Asks the remote for the commit, and fetches it unless the cache has it. Throws `PackError`. */
export async function cloneRemote(address: RemoteAddress, options: CloneOptions): Promise<Clone> {
  if (!options.trusted) throw new PackError(UNTRUSTED);
  try {
    const cache = await cacheFolder('remotes');
    await mkdir(cache, { recursive: true, mode: 0o700 });
    const { fullName, ...clone } = await findTarget(address, cache, options);
    if (existsSync(entryOf(cache, clone.commit))) return clone;
    return { ...clone, commit: await download(address, { ...clone, fullName }, cache, options) };
  } catch (error) {
    options.signal?.throwIfAborted();
    // A new error, since that of a process holds its arguments.
    const cause = withoutCredentials(causeOf(error), address).slice(0, MAX_CAUSE_LENGTH);
    throw new PackError(`Cannot fetch ${address.shown}: ${cause}`);
  }
}

/** Opens a commit that was fetched before. This never fetches. */
export async function openClone(commit: string, options: GitOptions): Promise<Repository> {
  if (!options.trusted) throw new PackError(UNTRUSTED);
  const folder = entryOf(await cacheFolder('remotes'), commit);
  if (!existsSync(folder)) throw new PackError('The cache no longer holds this repository. Add it again.');
  // A cache that cannot be written can still be read.
  await markAsUsed(folder).catch(() => undefined);
  return Repository.open(uriOfPath(folder), options);
}

function entryOf(cache: string, commit: string): string {
  return join(cache, `v${FORMAT_VERSION}-${commit}`);
}

function markAsUsed(folder: string): Promise<void> {
  return utimes(folder, new Date(), new Date());
}

/** The ref is only compared with the remote's own list, so it never reaches git as an argument. */
async function findTarget(
  { url, refAndPath }: RemoteAddress,
  cache: string,
  options: CloneOptions,
): Promise<Target> {
  const names = (refAndPath ?? 'HEAD').split('/').filter(Boolean);
  const [first = ''] = names;
  if (COMMIT_ID.test(first))
    return { commit: first, fullName: first, ref: first.slice(0, 7), path: names.slice(1).join('/') };

  // A busy project has far more refs for pull requests than branches and tags.
  const kinds = first === 'HEAD' || first === 'refs' ? [] : ['--heads', '--tags'];
  const listing = await gitOnline(cache, ['ls-remote', ...kinds, '--', url], options);
  const ids = new Map(Array.from(listing.matchAll(/^([\da-f]+)\t(.+)$/gm), ([, id, name]) => [name, id]));
  for (let length = names.length; length > 0; length--) {
    const ref = names.slice(0, length).join('/');
    for (const fullName of kinds.length > 0 ? [`refs/heads/${ref}`, `refs/tags/${ref}`] : [ref]) {
      const commit = ids.get(`${fullName}^{}`) ?? ids.get(fullName);
      const path = names.slice(length).join('/');
      if (commit) return { commit, fullName, ref: ref === 'HEAD' ? undefined : ref, path };
    }
  }
  if (refAndPath === undefined) throw new PackError('It is empty, or has no default branch.');
  const advice = /^[\da-f]{7,}$/.test(first) ? ' A commit needs its whole id.' : '';
  throw new PackError(`It has no branch or tag ${quoted(refAndPath)}.${advice}`);
}

/** Gives the commit that came, which is a newer one if the branch has moved meanwhile. */
async function download(
  { url }: RemoteAddress,
  target: Target,
  cache: string,
  options: CloneOptions,
): Promise<string> {
  const { maxCacheBytes = MAX_CACHE_BYTES } = options;
  const folder = await mkdtemp(join(cache, 'partial-'));
  try {
    const format = target.commit.length === 64 ? ['--object-format=sha256'] : [];
    await git(folder, ['init', '--quiet', '--template=', ...format], options);
    // With no named remote and no ref to update, the URL gets into no config and no reflog.
    await gitOnline(
      folder,
      [
        ...['-c', 'fetch.unpackLimit=1', '-c', 'gc.auto=0', '-c', 'maintenance.auto=false'],
        ...['fetch', '--depth=1', '--no-tags', '--no-recurse-submodules', '--progress'],
        ...['--', url, target.fullName],
      ],
      options,
    );
    const commit = (await git(folder, ['rev-parse', '--verify', 'FETCH_HEAD^{commit}'], options)).trim();
    await rm(join(folder, '.git', 'FETCH_HEAD'));
    if (sizeOnDisk(folder) > maxCacheBytes)
      throw new PackError(`It is larger than ${describeBytes(maxCacheBytes)}. Clone it, and add a part.`);
    const entry = entryOf(cache, commit);
    await markAsUsed(folder);
    await rename(folder, entry).catch((error: unknown) => {
      // Unless another process has just fetched the same.
      if (!existsSync(entry)) throw error;
    });
    return commit;
  } finally {
    // After Cancel, git may still be writing.
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    dropLeastUsed(cache, maxCacheBytes);
  }
}

function gitOnline(folder: string, args: readonly string[], options: CloneOptions): Promise<string> {
  const { gitPaths, signal, mayPrompt = false, onProgress } = options;
  const onMessage = (text: string): void => {
    const [, activity, done, total] = [...text.matchAll(PROGRESS)].at(-1) ?? [];
    if (activity) onProgress?.({ activity, done: Number(done), total: Number(total) });
  };
  // Git hands a password that worked to the user's helper, which would store it in place of their own.
  const helpers = args.some(hasPassword) ? ['-c', 'credential.helper='] : [];
  return git(folder, [...helpers, ...args], { gitPaths, signal, network: { mayPrompt, onMessage } });
}

/** The cause often stands before git's own line, as ssh's "Permission denied" does. */
function causeOf(error: unknown): string {
  const lines = (error instanceof GitFailure ? error.output : errorMessage(error)).split(/[\r\n]+/);
  const end = lines.findIndex((line) => line.startsWith('fatal:'));
  return (end < 0 ? lines : lines.slice(0, end + 1))
    .filter((line) => !/: +\d+% \(|^(?:remote: (?:Enumerating|Total)|hint:)/.test(line))
    .map((line) => line.replace(/^(?:fatal|error): |\p{Cc}/gu, '').trim())
    .join(' ')
    .trim();
}
