// What git would tell, read from its folder for when it cannot be run.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readTextIfAny } from '../../documents/decode';
import { isOnDisk, pathOfUri, uriOfPath } from '../../platform/disk';
import type { FileSystem } from '../../platform/fileSystem';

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

const HEADER_BYTES = 12;
/** File times, mode, size and so on, then a SHA-1 hash. */
const BYTES_BEFORE_FLAGS = 60;
const EXTENDED_FLAG = 0x4000;
const NAME_LENGTH_MASK = 0xfff;

/** The paths in an index of version 2 to 4 (gitformat-index). Throws on anything else, such as SHA-256 hashes. */
function pathsInIndex(bytes: Uint8Array): string[] {
  const index = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = index.readUInt32BE(4);
  if (index.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4)
    throw new Error('Not a git index.');

  const paths: string[] = [];
  let name = Buffer.alloc(0);
  for (let left = index.readUInt32BE(8), start = HEADER_BYTES; left > 0; left--) {
    const flags = index.readUInt16BE(start + BYTES_BEFORE_FLAGS);
    let at = start + BYTES_BEFORE_FLAGS + (flags & EXTENDED_FLAG ? 4 : 2);
    let dropped = name.length;
    if (version === 4) {
      // A name is the one before it, less so many bytes, plus its own end.
      dropped = index.readUInt8(at) & 0x7f;
      while (index.readUInt8(at++) & 0x80) dropped = (dropped + 1) * 0x80 + (index.readUInt8(at) & 0x7f);
    }
    const end = index.indexOf(0, at);
    name = Buffer.concat([name.subarray(0, name.length - dropped), index.subarray(at, end)]);
    if (end < 0 || Math.min(name.length, NAME_LENGTH_MASK) !== (flags & NAME_LENGTH_MASK)) {
      throw new Error('A damaged or unknown kind of git index.');
    }
    paths.push(name.toString());
    start = version === 4 ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return paths;
}
