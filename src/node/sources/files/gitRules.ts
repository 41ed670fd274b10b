import {
  childUri,
  foldedName,
  folderPrefix,
  foldersAbove,
  isDirectlyIn,
  isWithin,
  parentUri,
  relativePath,
} from '../../../engine/model/uris';
import { isOnDisk, pathOfUri } from '../../platform/disk';
import type { FileSystem, Skip } from '../../platform/fileSystem';
import { git } from '../../platform/repository';
import { gitExcludes, trackedFiles } from './gitFolder';
import { requireReadableByGit } from './ignoreFile';
import { type IgnoreRules, IGNORES_CASE, patternRules } from './ignoreRules';

export interface GitContext {
  readonly fileSystem: FileSystem;
  readonly roots: readonly string[];
  /** False in an untrusted workspace, where no process may start. */
  readonly mayRunGit: boolean;
  readonly gitPaths?: readonly string[];
  readonly signal?: AbortSignal;
}

const IGNORED = { reason: 'ignored' } as const;

/** What git ignores in `folder`; undefined when it ignores the folder itself. */
export async function gitRules(folder: string, context: GitContext): Promise<IgnoreRules | undefined> {
  const top = await repositoryTop(folder, context.fileSystem);
  if (top !== undefined && context.mayRunGit && isOnDisk(folder)) {
    // If git is missing or refuses this repository, the ignore files have to do.
    const answer = await askGit(folder, context).then(
      (rules) => ({ rules }),
      () => context.signal?.throwIfAborted(),
    );
    if (answer) return answer.rules && checkingIgnoreFiles(answer.rules, folder, top, context.fileSystem);
  }
  const base = top === undefined ? [] : await gitExcludes(top, context.fileSystem);
  const from = top ?? context.roots.find((root) => isWithin(folder, root)) ?? folder;
  const tracked = namesByFolder(top === undefined ? [] : await trackedFiles(top, context.fileSystem));
  let rules = exceptTracked(await ignoreFileRules(from, context.fileSystem, base), tracked, '');
  for (const name of relativePath(folder, from).split('/').filter(Boolean)) {
    if (rules.verdict(name, true)) return undefined;
    rules = await rules.enter(name);
  }
  return rules;
}

export function ignoreFileRules(
  top: string,
  fileSystem: FileSystem,
  base: string[] = [],
): Promise<IgnoreRules> {
  const skipFor = (): Skip => IGNORED;
  return patternRules(top, { fileSystem, fileName: '.gitignore', base, baseFolder: top, skipFor });
}

async function askGit(folder: string, context: GitContext): Promise<IgnoreRules | undefined> {
  const path = pathOfUri(folder);
  const output = await git(path, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], context);
  if (output === '' && (await git(path, ['check-ignore', '.'], context).catch(() => '')) !== '')
    return undefined;

  return listedRules(namesByFolder(output.split('\0')), '');
}

/** Git's answer, for as long as git can read each `.gitignore` that it rests on. */
async function checkingIgnoreFiles(
  rules: IgnoreRules,
  folder: string,
  top: string,
  fileSystem: FileSystem,
): Promise<IgnoreRules> {
  const check = (at: string): Promise<void> =>
    requireReadableByGit(childUri(at, '.gitignore'), top, fileSystem);
  const checking = (inner: IgnoreRules, at: string): IgnoreRules => ({
    verdict: (name, isFolder) => inner.verdict(name, isFolder),
    async enter(name, entries) {
      if (entries?.some((entry) => entry.name === '.gitignore') ?? true) await check(childUri(at, name));
      return checking(await inner.enter(name, entries), childUri(at, name));
    },
  });
  for (const at of [folder, ...foldersAbove([folder])]) if (isWithin(at, top)) await check(at);
  return checking(rules, folder);
}

/** By a folder's path with its last slash, the names in it. Short names are far quicker to look up than paths. */
type Names = ReadonlyMap<string, ReadonlySet<string>>;

function namesByFolder(files: readonly string[]): Names {
  const folders = new Map<string, Set<string>>([['', new Set()]]);
  const namesIn = (folder: string): Set<string> => {
    let names = folders.get(folder);
    if (names) return names;
    const start = folder.lastIndexOf('/', folder.length - 2) + 1;
    namesIn(start < folder.length ? folder.slice(0, start) : '').add(folder.slice(start, -1));
    folders.set(folder, (names = new Set()));
    return names;
  };
  let [folder, names] = ['', namesIn('')];
  for (const file of files.map(comparable)) {
    if (!isDirectlyIn(file, folder)) names = namesIn((folder = folderPrefix(file)));
    names.add(file.slice(folder.length));
  }
  return folders;
}

/** No rule applies to a tracked file. In an ignored folder, those are all that stays. */
function exceptTracked(rules: IgnoreRules, tracked: Names, prefix: string): IgnoreRules {
  return {
    verdict: (name, isFolder) =>
      tracked.get(prefix)?.has(comparable(name)) ? undefined : rules.verdict(name, isFolder),
    async enter(name, entries) {
      const inside = `${prefix}${comparable(name)}/`;
      if (rules.verdict(name, true)) return listedRules(tracked, inside);
      return exceptTracked(await rules.enter(name, entries), tracked, inside);
    },
  };
}

/** Git lists what it does not ignore. */
function listedRules(listed: Names, prefix: string): IgnoreRules {
  const names = listed.get(prefix);
  return {
    verdict: (name) => (names?.has(comparable(name)) ? undefined : IGNORED),
    enter: (name) => Promise.resolve(listedRules(listed, `${prefix}${comparable(name)}/`)),
  };
}

/** On macOS git reports names in NFC whatever the disk holds, and its index can differ from it in case. */
function comparable(name: string): string {
  return IGNORES_CASE ? foldedName(name) : name;
}

export async function repositoryTop(folder: string, fileSystem: FileSystem): Promise<string | undefined> {
  for (let at: string | undefined = folder; at !== undefined; at = parentUri(at)) {
    if (await fileSystem.stat(childUri(at, '.git')).catch(() => undefined)) return at;
  }
  return undefined;
}
