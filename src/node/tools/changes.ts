import { isWithin, relativePath } from '../../engine/model/uris';
import { ToolInputError, quoted } from '../../engine/tools/toolInputError';
import { FileContent } from '../documents/fileContent';
import { LIMITS } from '../platform/limits';
import { PackError } from '../platform/packError';
import { Repository } from '../platform/repository';
import { blobs } from '../sources/git/blobs';
import { type Change, changesIn, LINK, type Version } from '../sources/git/changes';
import { contentOf } from '../sources/git/versionReader';
import type { Scope } from './accessScope';

export interface ToolChange extends Change {
  readonly repository: Repository;
  readonly status: 'modified' | 'added' | 'deleted' | 'untracked' | 'unsaved';
}

/** One folder's working files against a commit. */
export interface Changes {
  readonly hasCommits: boolean;
  readonly files: readonly ToolChange[];
}

/** Throws `ToolInputError`. */
export async function changesSince(folder: string, ref: string | undefined, scope: Scope): Promise<Changes> {
  try {
    return await list(folder, ref ?? 'HEAD', scope);
  } catch (error) {
    throw error instanceof PackError ? new ToolInputError(`There is no diff. ${error.message}`) : error;
  }
}

async function list(folder: string, ref: string, { request, signal }: Scope): Promise<Changes> {
  const { trusted, unsaved } = request.workspace;
  const repository = await Repository.open(folder, { trusted, signal });
  const commit = await repository.findCommit(ref);
  if (commit === undefined && ref !== 'HEAD') {
    throw new ToolInputError(
      `git knows no commit ${quoted(ref)}. Give one branch, tag or commit as ref, or leave it out.`,
    );
  }
  const hasCommits = commit !== undefined;
  const typedIn = Object.keys(unsaved).filter((uri) => isWithin(uri, folder));
  const files = new Map<string, ToolChange>();
  for (const change of await changesIn(repository, { commit, unsaved: typedIn })) {
    files.set(change.uri, { ...change, repository, status: statusOf(change, hasCommits) });
  }
  for (const uri of typedIn) {
    const { before } = files.get(uri) ?? {};
    files.set(uri, { uri, path: relativePath(uri, folder), before, repository, status: 'unsaved' });
  }
  return { hasCommits, files: [...files.values()] };
}

function statusOf({ before, after }: Change, hasCommits: boolean): ToolChange['status'] {
  if (before) return after ? 'modified' : 'deleted';
  return hasCommits && after?.mode === undefined ? 'untracked' : 'added';
}

/** A file as git stores it, decoded and redacted like one on the disk. */
export async function oldText(repository: Repository, version: Version | undefined): Promise<string> {
  if (version?.id === undefined) return '';
  for await (const [, blob] of blobs(
    repository,
    version.mode === LINK ? [] : [version.id],
    LIMITS.fileBytes,
  )) {
    const content = 'reason' in blob ? blob : contentOf(version, blob);
    if (content instanceof FileContent) return (await content.redact()).text;
  }
  throw new ToolInputError('There is no diff: the old version is a link, too large, or not text. Use read.');
}
