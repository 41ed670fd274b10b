import type { SkippedFile } from '../../engine/pack/report';
import { pickedUris, type Selection } from '../../engine/selection/selection';
import { isWithin, parentUri } from '../../engine/selection/uris';
import type { FileChange } from '../../node/request';

/** The files that decide what git ignores in the folder that holds them. */
const IGNORE_RULES = /\/(\.gitignore|\.git\/info\/exclude)$/;

/** Tells the changes that can alter the pack from the noise of builds and of git. */
export function relevanceTest(
  selection: Selection,
  skipped: readonly SkippedFile[],
): (change: FileChange) => boolean {
  const picks = pickedUris(selection);
  const ignored = new Set(skipped.filter(({ reason }) => reason === 'ignored').map(({ uri }) => uri));

  function isSelected({ uri, kind }: FileChange): boolean {
    for (let at: string | undefined = uri; at !== undefined; at = parentUri(at)) {
      if (selection[at]?.picked) return true;
      if (selection[at]?.state === 'removed' || at.endsWith('/.git')) return false;
      if (ignored.has(at)) return at === uri && kind === 'deleted';
    }
    return false;
  }

  const holdsPick = (folder: string): boolean => picks.some((pick) => isWithin(pick, folder));

  return (change) => {
    if (isSelected(change)) return true;
    if (IGNORE_RULES.test(change.uri)) return holdsPick(change.uri.replace(IGNORE_RULES, ''));
    // A folder that is renamed or deleted raises no events for what it holds.
    return change.kind !== 'changed' && holdsPick(change.uri);
  };
}

/** The places where changes matter `after` an edit of the selection, and may not have `before`. */
export function newlyWatched(before: Selection, after: Selection): string[] {
  const restored = Object.keys(before).filter(
    (uri) => before[uri]?.state === 'removed' && after[uri]?.state !== 'removed',
  );
  return [...pickedUris(after).filter((uri) => !before[uri]?.picked), ...restored];
}
