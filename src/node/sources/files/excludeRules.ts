import { KEY_FILE_PATTERNS, OWN_IGNORE_FILE, reasonForPattern } from '../../../engine/model/skipRules';
import { isWithin, relativePath } from '../../../engine/model/uris';
import { type GitContext, repositoryTop } from './gitRules';
import { type IgnoreRules, patternRules } from './ignoreRules';

/** What key files, the `exclude` patterns and `.contextfitignore` files keep out of `folder`, the later winning. */
export async function ownRules(
  folder: string,
  exclude: readonly string[],
  context: GitContext,
): Promise<IgnoreRules> {
  const { fileSystem, roots } = context;
  const root = roots.find((candidate) => isWithin(folder, candidate)) ?? folder;
  const top = (await repositoryTop(root, fileSystem)) ?? root;
  let rules = await patternRules(top, {
    fileSystem,
    fileName: OWN_IGNORE_FILE,
    base: [[...KEY_FILE_PATTERNS, ...exclude].join('\n')],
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
