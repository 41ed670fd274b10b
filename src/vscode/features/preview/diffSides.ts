import { sum } from '../../../engine/model/numbers';
import type { FileReport } from '../../../engine/model/report';
import type { Comparison } from '../../../node/packer/packer';

const OMITTED_LINES = /^\[+lines? [\d-]+ omitted\]+\n/gm;

/**
 * Drops the markers of omitted lines, so that each cut is a plain deletion. The diff editor would compare a
 * marker with all that it replaces, character by character: 5 s for a lock file.
 */
export function diffSides({ original, kept }: Comparison): Comparison {
  const lookalikes = new Set(original.match(OMITTED_LINES));
  return { original, kept: kept.replace(OMITTED_LINES, (line) => (lookalikes.has(line) ? line : '')) };
}

/** The 0-based line on the kept side where the passage that best matches the task starts. */
export function bestKeptLine({ kept, deductions }: FileReport): number | undefined {
  const start = deductions?.[0]?.lines[0];
  if (start === undefined) return undefined;
  return sum(kept.map(([first, last]) => Math.max(0, Math.min(last + 1, start) - first)));
}
