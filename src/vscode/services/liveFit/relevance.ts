import { once } from '../../../engine/model/memoize';
import type { SkippedFile } from '../../../engine/model/report';
import { IGNORE_FILE } from '../../../engine/model/skipRules';
import { foldersAbove, parentUri } from '../../../engine/model/uris';
import { pickedUris, watchedOf } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import { pickedSets } from '../../../engine/sets/addSet';
import { setsFileUri } from '../../../engine/sets/savedSet';
import type { FileChange } from '../../../node/platform/fileSystem';

/** Tells the changes that can alter the pack from the noise of builds and of git. */
export function relevanceTest(
  selection: Selection,
  skipped: readonly SkippedFile[],
): (change: FileChange) => boolean {
  const picks = watchedOf(selection);
  // A set's file counts even in a folder that is ignored or removed.
  const setsFiles = pickedSets(selection).map(({ folder }) => setsFileUri(folder));
  const ignored = new Set(skipped.filter(isSkippedByRule).map(({ uri }) => uri));

  function isSelected({ uri, kind }: FileChange): boolean {
    for (let at: string | undefined = uri; at !== undefined; at = parentUri(at)) {
      if (picks.has(at) || setsFiles.includes(at)) return true;
      if (selection[at]?.state === 'removed' || at.endsWith('/.git')) return false;
      if (ignored.has(at)) return at === uri && kind === 'deleted';
    }
    return false;
  }

  const holders = once(() => foldersAbove(picks));
  const holdsPick = (folder: string): boolean => picks.has(folder) || holders().has(folder);

  return (change) => {
    if (isSelected(change)) return true;
    if (IGNORE_FILE.test(change.uri)) {
      // An ignore file applies even when it is ignored itself.
      const folder = change.uri.replace(IGNORE_FILE, '');
      return holdsPick(folder) || isSelected({ uri: folder, kind: 'changed' });
    }
    // A folder that is renamed or deleted raises no events for what it holds.
    return change.kind !== 'changed' && holdsPick(change.uri);
  };
}

/** No change to its content can bring it in. A generated file may have been told by its content. */
function isSkippedByRule({ reason, folder }: SkippedFile): boolean {
  return (
    ['ignored', 'excluded', 'dependencies'].includes(reason) || (reason === 'generated' && folder === true)
  );
}

/** The places where changes matter `after` an edit of the selection, and may not have `before`. */
export function newlyWatched(before: Selection, after: Selection): string[] {
  const restored = Object.keys(before).filter(
    (uri) => before[uri]?.state === 'removed' && after[uri]?.state !== 'removed',
  );
  const sets = pickedSets(after).flatMap(({ uri, folder }) => (before[uri]?.picked ? [] : folder));
  return [...pickedUris(after).filter((uri) => !before[uri]?.picked), ...sets, ...restored];
}
