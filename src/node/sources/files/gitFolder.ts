// What git would tell, read from its folder for when it cannot be run.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readTextIfAny } from '../../documents/decode';
import { isOnDisk, pathOfUri, uriOfPath } from '../../platform/disk';
import type { FileSystem } from '../../platform/fileSystem';
import { pathsInIndex } from './gitIndex';

/** The global excludes file and `info/exclude` of the repository at `top`. */
export async function gitExcludes(top: string, fileSystem: FileSystem): Promise<string[]> {
  if (!isOnDisk(top)) return [(await readTextIfAny(fileSystem, `${top}/.git/info/exclude`)) ?? ''];
  const read = readerOf(fileSystem);
  const folder = pathOfUri(top);
  const gitFolder = await gitFolderOf(folder, fileSystem);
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

export async function trackedFiles(top: string, fileSystem: FileSystem): Promise<string[]> {
  try {
    const index = isOnDisk(top)
      ? uriOfPath(join(await gitFolderOf(pathOfUri(top), fileSystem), 'index'))
      : `${top}/.git/index`;
    return (await fileSystem.stat(index)).kind === 'file' ? pathsInIndex(await fileSystem.read(index)) : [];
  } catch {
    // With no index, or one that we cannot read, the rules decide alone and the report says "ignored".
    return [];
  }
}

/** In a submodule or a worktree, `.git` is a file that points to the real folder. */
async function gitFolderOf(folder: string, fileSystem: FileSystem): Promise<string> {
  const pointer = await readerOf(fileSystem)(join(folder, '.git'));
  return resolve(folder, /^gitdir: (.+)/.exec(pointer)?.[1] ?? '.git');
}

function readerOf(fileSystem: FileSystem): (path: string) => Promise<string> {
  return async (path) => (await readTextIfAny(fileSystem, uriOfPath(path))) ?? '';
}

function excludesFileIn(config: string): string | undefined {
  const core = config.split(/^\s*\[/m).filter((section) => /^core\s*\]/i.test(section));
  const setting = [...core.join('\n').matchAll(/^\s*excludesfile\s*=\s*(?:"(.*)"|([^#;\r\n]*))/gim)].at(-1);
  const value = setting?.[1] ?? setting?.[2]?.trim();
  return value?.replaceAll('\\\\', '\\').replace(/^~(?=\/)/, homedir);
}
