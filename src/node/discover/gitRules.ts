import { childUri, isWithin, parentUri, relativePath } from '../../engine/selection/uris';
import { isOnDisk, pathOfUri } from '../disk';
import type { Entry, FileSystem } from '../fileSystem';
import { git } from '../git';
import { gitExcludes } from './gitExcludes';
import { IGNORES_CASE, type IgnoreRules } from './ignoreRules';
import { patternRules } from './patternRules';

export interface GitContext {
  readonly fileSystem: FileSystem;
  readonly roots: readonly string[];
  /** False in an untrusted workspace, where no process may start. */
  readonly mayRunGit: boolean;
  readonly signal?: AbortSignal;
}

/** What git ignores in `folder`; undefined when it ignores the folder itself. */
export async function gitRules(folder: string, context: GitContext): Promise<IgnoreRules | undefined> {
  const top = await repositoryTop(folder, context.fileSystem);
  if (top !== undefined && context.mayRunGit && isOnDisk(folder)) {
    try {
      return await askGit(folder, context);
    } catch {
      // Git is missing or refuses this repository, so the ignore files have to do.
      context.signal?.throwIfAborted();
    }
  }
  const base = top === undefined ? [] : await gitExcludes(top, context.fileSystem);
  const from = top ?? context.roots.find((root) => isWithin(folder, root)) ?? folder;
  return descendTo(folder, from, await ignoreFileRules(from, context.fileSystem, base));
}

export function ignoreFileRules(top: string, fileSystem: FileSystem, base?: string[]): Promise<IgnoreRules> {
  return patternRules(top, { fileSystem, fileName: '.gitignore', base });
}

async function askGit(folder: string, { signal }: GitContext): Promise<IgnoreRules | undefined> {
  const path = pathOfUri(folder);
  const output = await git(path, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], signal);
  if (output === '' && (await git(path, ['check-ignore', '.'], signal).catch(() => '')) !== '')
    return undefined;

  const listed = new Set<string>();
  for (const file of comparable(output).split('\0')) {
    for (let end = file.length; end > 0; end = file.lastIndexOf('/', end - 1)) listed.add(file.slice(0, end));
  }
  return listedRules(listed, '');
}

/** Git lists what it does not ignore. */
function listedRules(listed: ReadonlySet<string>, prefix: string): IgnoreRules {
  return {
    ignores: (name) => !listed.has(prefix + comparable(name)),
    enter: (name) => Promise.resolve(listedRules(listed, `${prefix}${comparable(name)}/`)),
  };
}

/** On macOS git reports names in NFC whatever the disk holds, and its index can differ from it in case. */
function comparable(name: string): string {
  return IGNORES_CASE ? name.normalize().toLowerCase() : name;
}

async function descendTo(
  folder: string,
  top: string,
  topRules: IgnoreRules,
): Promise<IgnoreRules | undefined> {
  const ignoreFile: Entry[] = [{ name: '.gitignore', kind: 'file' }];
  let rules = topRules;
  for (const name of relativePath(folder, top).split('/').filter(Boolean)) {
    if (rules.ignores(name, true)) return undefined;
    rules = await rules.enter(name, ignoreFile);
  }
  return rules;
}

async function repositoryTop(folder: string, fileSystem: FileSystem): Promise<string | undefined> {
  for (let at: string | undefined = folder; at !== undefined; at = parentUri(at)) {
    if (await fileSystem.stat(childUri(at, '.git')).catch(() => undefined)) return at;
  }
  return undefined;
}
