// What a diff and the files of past commits share: which changes stay out, and when a read is out of date.
import { IGNORE_FILE } from '../../../engine/model/skipRules';
import { isWithin } from '../../../engine/model/uris';
import { isLeftOut } from '../../../engine/selection/accessScope';
import type { Selection } from '../../../engine/selection/selection';
import type { FileChange, Skip } from '../../platform/fileSystem';
import type { PathRules } from '../files/pathFilter';
import type { Input } from '../source';
import type { Change } from './changes';

export const LEFT_OUT: Skip = { reason: 'excluded', detail: 'its file is unticked or removed' };

/** A change is skipped if its file would be, under the new name or the old, unless the file was picked by name. */
export async function skipOfChange(
  { before, after, isUntrackedNow = !after }: Change,
  selection: Selection,
  rules: PathRules,
): Promise<Skip | undefined> {
  for (const uri of new Set([after, before].flatMap((side) => side?.uri ?? []))) {
    if (isLeftOut(selection, uri)) return LEFT_OUT;
    const skip = selection[uri]?.picked ? undefined : await rules(uri, { deleted: isUntrackedNow });
    if (skip) return skip;
  }
  return undefined;
}

export const REUSE_IN_FOLDER = {
  dependsOn({ folder }: { folder: string }, { selection, workspace, skipRules }: Input): unknown {
    const unsaved = Object.entries(workspace.unsaved).filter(([uri]) => isWithin(uri, folder));
    return [selection, skipRules, { ...workspace, unsaved }];
  },
  isOutdatedBy: ({ folder }: { folder: string }, { uri }: FileChange): boolean =>
    isWithin(uri, folder) || isWithin(folder, uri) || IGNORE_FILE.test(uri),
};
