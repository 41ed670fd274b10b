// The last check of an edited file: no marker or gap may be among its new lines.
import type { Span } from '../model/ranges';
import { hasWords, type Line, Refusal } from './edit';
import { beforeInlineGap, gapKind, markersIn } from './placeholders';

/** New lines that adjoin each other, and the file's lines in whose place they stand. */
interface Run extends Span {
  readonly added: readonly string[];
}

const STUB = /^\s*(?:pass|raise NotImplementedError\b.*)$/;
const SAYS_EXISTING = /(?:\.{3}|…) ?existing code\b/i;

/** With `allowsDots`, a line of three dots may be code. Throws a `Refusal`. */
export function checkLeftovers(file: readonly string[], result: readonly Line[], allowsDots: boolean): void {
  const known = new Set(file.map((line) => line.trim()));
  const ownMarkers = new Set(file.flatMap(markersIn));
  const speaksOfGaps = file.some((line) => SAYS_EXISTING.test(line));
  for (const { start, end, added } of runsOf(result, file.length)) {
    const replaced = file.slice(start, end);
    const openings = new Set<string | undefined>(replaced.map((line) => line.trim()));
    const hidesCode =
      replaced.length > added.length ||
      (added.length === 1 && replaced.some((line) => hasWords(line) && !STUB.test(line)));
    const isLeftover = (line: string): boolean => {
      if (markersIn(line).some((marker) => !ownMarkers.has(marker))) return true;
      const gap = gapKind(line);
      const mayBeCode = known.has(line.trim()) || (gap === 'dots' && allowsDots);
      if (gap) return !mayBeCode || hidesCode;
      return openings.has(beforeInlineGap(line)) || (!speaksOfGaps && SAYS_EXISTING.test(line));
    };
    const leftover = added.find(isLeftover)?.trim().slice(0, 60);
    if (leftover !== undefined)
      throw new Refusal(`"${leftover}" stands for other lines, and would be written into the file.`, [
        { start: Math.max(0, start - 1), end: start + 1 },
      ]);
  }
}

function runsOf(result: readonly Line[], count: number): Run[] {
  const runs: Run[] = [];
  let [start, added] = [0, [] as string[]];
  for (const line of [...result, count]) {
    if (typeof line === 'string') added.push(line);
    else {
      if (added.length > 0) runs.push({ start, end: line, added });
      [start, added] = [line + 1, []];
    }
  }
  return runs;
}
