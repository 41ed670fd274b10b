import { childUri } from '../../engine/selection/uris';
import { Mistake, quoted } from '../../engine/tools/mistake';
import { isOnDisk, pathOfUri } from '../disk';
import { errorCode } from '../fileSystem';
import { git } from '../git/run';
import type { Root } from '../request';

export interface Change {
  readonly uri: string;
  /** The folder where git was asked. */
  readonly root: string;
  readonly status: 'modified' | 'added' | 'deleted' | 'untracked' | 'unsaved';
  /** Such as "+3 -1". */
  readonly size?: string;
}

/** One root's working files against a commit. */
export interface Changes {
  readonly root: string;
  /** Absent before the first commit. */
  readonly commit?: string;
  readonly files: readonly Change[];
}

const STATUSES: Readonly<Record<string, Change['status']>> = { A: 'added', D: 'deleted' };

/** Asks git for names and counts only, never for text. Throws `Mistake`. */
export async function changesIn(
  { uri: root, name }: Root,
  ref: string | undefined,
  signal?: AbortSignal,
): Promise<Changes> {
  if (!isOnDisk(root)) throw new Mistake(`There is no diff: ${quoted(name)} is not on a disk.`);
  const run = (...args: string[]): Promise<string> => git(pathOfUri(root), args, signal);
  await run('rev-parse', '--show-toplevel').catch((error: unknown) => {
    signal?.throwIfAborted();
    const cause =
      errorCode(error) === 'ENOENT'
        ? 'git is not installed'
        : `${quoted(name)} is in no repository that git can open`;
    throw new Mistake(`There is no diff: ${cause}.`);
  });
  const found = await run('rev-parse', '--verify', '--quiet', `${ref ?? 'HEAD'}^{commit}`).catch(() => '');
  const commit = /^[0-9a-f]+$/m.exec(found)?.[0];
  if (commit === undefined && ref !== undefined && ref !== 'HEAD') {
    throw new Mistake(
      `git knows no commit ${quoted(ref)}. Give one branch, tag or commit as ref, or leave it out.`,
    );
  }

  const uriOf = (path: string): string => path.split('/').filter(Boolean).reduce(childUri, root);
  const fresh = await run(
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    ...(commit ? [] : ['--cached']),
  );
  const files = new Map<string, Change>();
  for (const path of fresh.split('\0').filter(Boolean)) {
    files.set(path, { uri: uriOf(path), root, status: commit ? 'untracked' : 'added' });
  }
  if (commit !== undefined) {
    // Unlike `git diff`, this never writes the index. Its counts leave out the files that were only touched.
    const output = await run(
      'diff-index',
      '-z',
      '--raw',
      '--numstat',
      '--no-renames',
      '--relative',
      commit,
      '--',
    );
    const statuses = new Map<string, string>();
    for (const [, letter, rawPath, added, removed, path] of output.matchAll(
      /:[^\0]* (\w)\0([^\0]+)\0|([\d-]+)\t([\d-]+)\t([^\0]+)\0/g,
    )) {
      if (rawPath !== undefined) statuses.set(rawPath, letter ?? '');
      if (path === undefined) continue;
      // Taken out of the index but still there, it is both deleted and untracked to git.
      if (files.has(path)) files.set(path, { uri: uriOf(path), root, status: 'modified' });
      else {
        const status = STATUSES[statuses.get(path) ?? ''] ?? 'modified';
        files.set(path, {
          uri: uriOf(path),
          root,
          status,
          size: added === '-' ? undefined : `+${added} -${removed}`,
        });
      }
    }
  }
  return { root, commit, files: [...files.values()] };
}
