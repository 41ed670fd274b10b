import type { SkipReason } from '../../../engine/model/report';
import { SKIP_EXPLANATIONS } from '../../../engine/model/reportSummary';
import { safeName } from '../../../engine/render/layout';
import type { Skip } from '../../platform/fileSystem';
import type { Change } from './changes';

/** The name of the list within a diff. It lacks the `.diff` that every file's part ends in, so none can clash. */
export const NOT_SHOWN = 'Other changes';

/** What the user keeps out stays out by name too, and a saved pack is no change to review. */
const UNNAMED: readonly SkipReason[] = ['excluded', 'ignored', 'earlier-pack'];

/** A line for each change that has no diff, so that a reviewer does not take the rest for all. '' if there is none. */
export function listNotShown(skipped: readonly (readonly [Change, Skip])[]): string {
  const lines = skipped
    .filter(([, { reason }]) => !UNNAMED.includes(reason))
    .map(
      ([change, { reason }]) =>
        `${safeName(change.path)}: ${verbOf(change)} (${SKIP_EXPLANATIONS[reason]})\n`,
    );
  return lines.length > 0 ? `These files changed too, and their diffs are not shown.\n${lines.join('')}` : '';
}

function verbOf({ before, after }: Change): string {
  if (!before || !after) return after ? 'added' : 'deleted';
  return before.path === after.path ? 'modified' : 'renamed';
}
