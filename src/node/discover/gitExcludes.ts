import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isOnDisk, pathOfUri, uriOfPath } from '../disk';
import { readTextIfAny, type FileSystem } from '../fileSystem';

/** The global excludes file and `info/exclude` of the repository at `top`, found without running git. */
export async function gitExcludes(top: string, fileSystem: FileSystem): Promise<string[]> {
  if (!isOnDisk(top)) return [(await readTextIfAny(fileSystem, `${top}/.git/info/exclude`)) ?? ''];
  const read = async (path: string): Promise<string> =>
    (await readTextIfAny(fileSystem, uriOfPath(path))) ?? '';

  // In a submodule or a worktree, `.git` is a file that points to the real folder.
  const folder = pathOfUri(top);
  const gitFolder = resolve(folder, /^gitdir: (.+)/.exec(await read(join(folder, '.git')))?.[1] ?? '.git');
  const commonFolder = resolve(gitFolder, (await read(join(gitFolder, 'commondir'))).trim());

  const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = process.env;
  const userFolder = join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  const userConfigs = GIT_CONFIG_GLOBAL
    ? [GIT_CONFIG_GLOBAL]
    : [join(userFolder, 'config'), join(homedir(), '.gitconfig')];
  const configs = await Promise.all([...userConfigs, join(commonFolder, 'config')].map(read));
  const globalFile =
    configs.map(excludesFileIn).findLast((path) => path !== undefined) ?? join(userFolder, 'ignore');

  return Promise.all([resolve(folder, globalFile), join(commonFolder, 'info', 'exclude')].map(read));
}

function excludesFileIn(config: string): string | undefined {
  const core = config.split(/^\s*\[/m).filter((section) => /^core\s*\]/i.test(section));
  const setting = [...core.join('\n').matchAll(/^\s*excludesfile\s*=\s*(?:"(.*)"|([^#;\r\n]*))/gim)].at(-1);
  const value = setting?.[1] ?? setting?.[2]?.trim();
  return value?.replaceAll('\\\\', '\\').replace(/^~(?=\/)/, homedir);
}
