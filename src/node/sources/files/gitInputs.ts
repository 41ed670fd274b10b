// What git's list of files rests on, beyond the folders and ignore files that a walk meets.
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { baseName, childUri, isWithin, parentUri } from '../../../engine/model/uris';
import { pathOfUri, uriOfPath } from '../../platform/disk';
import { errorCode, type FileSystem } from '../../platform/fileSystem';
import { git, type ProcessOptions } from '../../platform/repository';
import { gitExcludes } from './gitFolder';
import { ignoreFileRules } from './gitRules';
import type { IgnoreRules } from './ignoreRules';

const IN_GIT_FOLDER = ['index', 'HEAD', 'config', 'config.worktree', 'info/exclude'];

/** The index, and every file of settings or excludes that the repository at `top` reads or would read. */
export async function gitSettingsOf(top: string, options: ProcessOptions): Promise<string[]> {
  const folder = pathOfUri(top);
  const [own = '', settings = ''] = await Promise.all([
    git(folder, ['rev-parse', ...IN_GIT_FOLDER.flatMap((name) => ['--git-path', name])], options),
    git(folder, ['config', '--list', '--show-origin', '-z'], options),
  ]).catch((error: unknown) => {
    if (errorCode(error) !== undefined) throw error;
    // Git is missing or refuses the repository, so the walk has read these files itself.
    return [];
  });
  const paths = own.split('\n').filter(Boolean);
  for (const [, origin = '', key = '', value = ''] of settings.matchAll(
    /([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g,
  )) {
    const file = origin.startsWith('file:') ? resolve(folder, origin.slice('file:'.length)) : undefined;
    const named = value.replace(/^~(?=\/)/, homedir);
    if (file) paths.push(file);
    if (key === 'core.excludesfile') paths.push(named);
    if (file && /^include(if\..*)?\.path$/.test(key)) paths.push(resolve(dirname(file), named));
  }
  return paths.map((path) => uriOfPath(resolve(folder, path)));
}

/**
 * A folder also counts as ignored when all its files are, and then a new file deep in it may not be. This lists such
 * folders through `fileSystem`, down to those that a pattern ignores whole.
 */
export async function visitIgnoredFolders(
  top: string,
  ignored: readonly string[],
  fileSystem: FileSystem,
): Promise<void> {
  const topRules = ignoreFileRules(top, fileSystem, await gitExcludes(top, fileSystem));
  const known = new Map<string, Promise<IgnoreRules | undefined>>([[top, topRules]]);
  const rulesIn = (folder: string): Promise<IgnoreRules | undefined> => {
    const name = baseName(folder);
    const rules =
      known.get(folder) ??
      rulesIn(parentUri(folder) ?? top).then((outer) =>
        outer?.verdict(name, true) ? undefined : outer?.enter(name),
      );
    known.set(folder, rules);
    return rules;
  };
  const visit = async (folder: string): Promise<void> => {
    if (!(await rulesIn(folder))) return;
    for (const { name, kind } of await fileSystem.list(folder))
      if (kind === 'folder') await visit(childUri(folder, name));
  };
  await topRules;
  for (const folder of ignored) if (isWithin(folder, top)) await visit(folder);
}
