import { lstat } from 'node:fs/promises';
import { DEFAULT_SKIP_RULES, type SkipRules } from '../../../engine/model/skipRules';
import { baseName, parentUri } from '../../../engine/model/uris';
import { type Skip, skipForError } from '../../documents/skip';
import { pathOfUri } from '../../platform/disk';
import type { FileSystem } from '../../platform/fileSystem';
import { ownRules } from './excludeRules';
import { ignoreFileRules, repositoryTop } from './gitRules';
import type { IgnoreRules } from './ignoreRules';

export interface RuleOptions {
  readonly fileSystem: FileSystem;
  /** The workspace's folders, where patterns start. The folder itself by default. */
  readonly roots?: readonly string[];
  readonly skipRules?: SkipRules;
}

/** Why a file stays out, judged by its path alone: git also names files that no walk can meet. */
export type PathRules = (uri: string, options?: { readonly deleted: boolean }) => Promise<Skip | undefined>;

/** For the files below `folder`. Git lists no ignored file, unless it was tracked until now. */
export async function pathRules(folder: string, options: RuleOptions): Promise<PathRules> {
  const { fileSystem, roots = [folder], skipRules = DEFAULT_SKIP_RULES } = options;
  const top = (await repositoryTop(folder, fileSystem)) ?? folder;
  const own = judge(
    folder,
    await ownRules(folder, skipRules.exclude, { fileSystem, roots, mayRunGit: false }),
  );
  const ignored = judge(top, await ignoreFileRules(top, fileSystem));
  return async (uri, file) => (await own(uri)) ?? (file?.deleted ? ignored(uri) : undefined);
}

/** Git tracks where a link leads, not what is there, which could be anything on the machine. */
export function unlessPlainFile(uri: string): Promise<Skip | undefined> {
  return lstat(pathOfUri(uri)).then((stats): Skip | undefined => {
    if (stats.isFile()) return undefined;
    return { reason: 'special-file', detail: stats.isSymbolicLink() ? 'a link' : undefined };
  }, skipForError);
}

function judge(top: string, topRules: IgnoreRules): PathRules {
  const folders = new Map<string, IgnoreRules | Skip>([[top, topRules]]);

  async function rulesAround(uri: string): Promise<IgnoreRules | Skip> {
    const folder = parentUri(uri) ?? top;
    const known = folders.get(folder);
    if (known) return known;
    const outer = await rulesAround(folder);
    const name = baseName(folder);
    const rules = 'reason' in outer ? outer : (outer.verdict(name, true) ?? (await outer.enter(name)));
    folders.set(folder, rules);
    return rules;
  }

  return async (uri) => {
    const rules = await rulesAround(uri);
    return 'reason' in rules ? rules : rules.verdict(baseName(uri), false);
  };
}
