import { structuredPatch } from 'diff';
import type { Source } from '../input/item';
import { Mistake } from './mistake';

const CONTEXT_LINES = 3;
/** The time grows with the square of this. */
const MOST_EDITS = 3_000;

/** Unified hunks. Both sides are `Source`s, so redacted whole: a hunk alone may start inside a private key. */
export function patch(before: Source, after: Source): string {
  const maxEditLength = before.text === '' || after.text === '' ? Infinity : MOST_EDITS;
  const options = { context: CONTEXT_LINES, maxEditLength };
  const result = structuredPatch('', '', before.text, after.text, undefined, undefined, options);
  if (!result) throw new Mistake('Too much of this file changed for a diff. Use read.');
  const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;
  return result.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...lines,
    ])
    .join('\n');
}
