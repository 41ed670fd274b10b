import { lstat } from 'node:fs/promises';
import {
  DEFAULT_SKIP_RULES,
  KEY_FILE_PATTERNS,
  OWN_IGNORE_FILE,
  reasonForPattern,
  type SkipRules,
} from '../../../engine/model/skipRules';
import { baseName, childUri, isWithin, relativePath } from '../../../engine/model/uris';
import { pathOfUri } from '../../platform/disk';
import { type FileSystem, type Skip, skipForError } from '../../platform/fileSystem';
import { checkDepth } from './depth';
import { type DoubtfulPattern, likelyMistake, readingsOf } from './exclusions';
import { type GitContext, ignoreFileRules, repositoryTop } from './gitRules';
import type { IgnoreFile } from './ignoreFile';
import { type IgnoreRules, patternRules } from './ignoreRules';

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
  const excluded = byPath(folder, await excludeRules(folder, skipRules.exclude, { fileSystem, roots }));
  const ignored = byPath(top, await ignoreFileRules(top, fileSystem));
  return async (uri, file) => (await excluded(uri)) ?? (file?.deleted ? ignored(uri) : undefined);
}

/** A link that git lists is not followed, since its target could be anything on the machine. */
export function unlessPlainFile(uri: string): Promise<Skip | undefined> {
  return lstat(pathOfUri(uri)).then((stats): Skip | undefined => {
    if (stats.isFile()) return undefined;
    return { reason: 'special-file', detail: stats.isSymbolicLink() ? 'a link' : undefined };
  }, skipForError);
}

function byPath(top: string, topRules: IgnoreRules): PathRules {
  const entered = new Map<string, Promise<IgnoreRules | Skip>>();
  return async (uri) => {
    let [rules, at]: [IgnoreRules | Skip, string] = [topRules, top];
    // From the top down, so that an excluded folder may be of any depth.
    for (const name of relativePath(uri, top).split('/').slice(0, -1)) {
      if ('reason' in rules) break;
      at = childUri(at, name);
      checkDepth(at, [top]);
      const inner: Promise<IgnoreRules | Skip> =
        entered.get(at) ?? Promise.resolve(rules.verdict(name, true) ?? rules.enter(name));
      entered.set(at, inner);
      rules = await inner;
    }
    return 'reason' in rules ? rules : rules.verdict(baseName(uri), false);
  };
}

export interface ExcludeContext extends Pick<GitContext, 'fileSystem' | 'roots'> {
  readonly onDoubtfulPattern?: (doubtful: DoubtfulPattern) => void;
}

/** What key files, the `exclude` patterns and `.contextfitignore` files keep out of `folder`, the later winning. */
export async function excludeRules(
  folder: string,
  exclude: readonly string[],
  { fileSystem, roots, onDoubtfulPattern }: ExcludeContext,
): Promise<IgnoreRules> {
  const root = roots.find((candidate) => isWithin(folder, candidate)) ?? folder;
  const top = (await repositoryTop(root, fileSystem)) ?? root;
  const patternsOf = (
    { name: file, lines, notes }: Partial<IgnoreFile> & Pick<IgnoreFile, 'lines'>,
    at: string,
  ): string[] =>
    lines.flatMap((pattern) => {
      const isGuessed = notes?.encodingDoubt === 'not-utf-8' && /^(?!#).*[^\0-~]/.test(pattern);
      const cause = isGuessed ? 'The file is not UTF-8: save it in that encoding' : likelyMistake(pattern);
      if (cause !== undefined) onDoubtfulPattern?.({ pattern, file, cause });
      return readingsOf(pattern, at);
    });
  let rules = await patternRules(top, {
    fileSystem,
    fileName: OWN_IGNORE_FILE,
    base: [[...KEY_FILE_PATTERNS, ...patternsOf({ lines: exclude }, root)].join('\n')],
    patternsOf,
    baseFolder: root,
    skipFor(pattern, inFile) {
      if (inFile) return { reason: 'excluded', detail: `${pattern} in ${OWN_IGNORE_FILE}` };
      const reason = reasonForPattern(pattern);
      return reason === 'excluded' ? { reason, detail: pattern } : { reason };
    },
  });
  for (const name of relativePath(folder, top).split('/').filter(Boolean)) rules = await rules.enter(name);
  return rules;
}
