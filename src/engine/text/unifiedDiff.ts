import { type Change, lineChanges } from './lineDiff';

/** One line of a unified diff, with its index in each side that has it. */
export interface PatchLine {
  readonly text: string;
  readonly before?: number;
  readonly after?: number;
}

const CONTEXT_LINES = 3;
/** As in git, a hunk is headed by the last line before it that starts with a word. */
const HEADING = /^[\p{L}_$]/u;
const MAX_HEADING_LENGTH = 80;

/** Unified hunks. Both sides must be redacted whole: a hunk alone may start inside a private key. */
export function patch(before: string, after: string): string {
  return patchLines(before, after)
    .map(({ text }) => text)
    .join('\n');
}

/** `compared` are the same lines with their secrets, so that a changed one shows as a change. */
export function patchLines(
  before: string,
  after: string,
  compared: readonly [string, string] = [before, after],
): PatchLine[] {
  const [oldLines, newLines] = [before.split('\n'), after.split('\n')];
  const [oldKeys, newKeys] = [withLineEnds(compared[0]), withLineEnds(compared[1])];
  const lines: PatchLine[] = [];
  const add = (line: PatchLine, key = '\n'): void => {
    lines.push(line);
    if (!key.endsWith('\n')) lines.push({ text: '\\ No newline at end of file' });
  };
  // A secret may be known as one on either side only.
  const contextLine = (at: number, to: number): string =>
    (oldKeys[at]?.replace(/\n$/, '') === oldLines[at] ? newLines[to] : oldLines[at]) ?? '';
  let heading: PatchLine = { text: '' };
  let searched = 0;

  for (const { edits, ...hunk } of hunksOf(tidyChanges(oldKeys, newKeys), oldKeys.length)) {
    for (; searched < hunk.oldStart; searched++) {
      const line = oldLines[searched] ?? '';
      if (HEADING.test(line)) heading = { text: ` ${line.slice(0, MAX_HEADING_LENGTH)}`, before: searched };
    }
    const ranges = `-${range(hunk.oldStart, hunk.oldEnd)} +${range(hunk.newStart, hunk.newEnd)}`;
    add({ ...heading, text: `@@ ${ranges} @@${heading.text.trimEnd()}` });
    let [at, to] = [hunk.oldStart, hunk.newStart];
    for (const edit of [...edits, { oldStart: hunk.oldEnd, oldEnd: 0, newEnd: 0 }]) {
      for (; at < edit.oldStart; at++, to++)
        add({ text: ` ${contextLine(at, to)}`, before: at, after: to }, oldKeys[at]);
      for (; at < edit.oldEnd; at++) add({ text: `-${oldLines[at]}`, before: at }, oldKeys[at]);
      for (; to < edit.newEnd; to++) add({ text: `+${newLines[to]}`, after: to }, newKeys[to]);
    }
  }
  return lines;
}

function withLineEnds(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function range(start: number, end: number): string {
  return `${end > start ? start + 1 : start},${end - start}`;
}

/**
 * Lines that are only added or only removed can often be shown at several places, because the lines around them
 * repeat. As in git, such a block joins a change that it can reach, and otherwise starts where a definition would.
 */
function tidyChanges(oldLines: readonly string[], newLines: readonly string[]): Change[] {
  const changes = lineChanges(oldLines, newLines);
  const tidy: Change[] = [];
  for (const [index, change] of changes.entries()) {
    const previous = tidy.at(-1);
    const above = change.oldStart - (previous?.oldEnd ?? 0);
    const below = (changes[index + 1]?.oldStart ?? oldLines.length) - change.oldEnd;
    const isAddition = change.oldStart === change.oldEnd;
    const [lines, start, end] = isAddition
      ? [newLines, change.newStart, change.newEnd]
      : [oldLines, change.oldStart, change.oldEnd];
    let [up, down] = [0, 0];
    if (isAddition || change.newStart === change.newEnd) {
      while (up < above && lines[start - up - 1] === lines[end - up - 1]) up++;
      while (down < below && lines[start + down] === lines[end + down]) down++;
    }
    if (previous && up === above) {
      tidy[tidy.length - 1] = { ...previous, oldEnd: change.oldEnd - up, newEnd: change.newEnd - up };
      continue;
    }
    let by = down;
    if (down < below || index === changes.length - 1) {
      const costAt = (shift: number): number =>
        splitCost(lines, start + shift) + splitCost(lines, end + shift);
      for (let shift = down - 1; shift >= -up; shift--) if (costAt(shift) < costAt(by)) by = shift;
    }
    const { oldStart, oldEnd, newStart, newEnd } = change;
    tidy.push({ oldStart: oldStart + by, oldEnd: oldEnd + by, newStart: newStart + by, newEnd: newEnd + by });
  }
  return tidy;
}

/** How badly a block's edge before line `at` reads. Best is after a blank line, and at little indentation. */
function splitCost(lines: readonly string[], at: number): number {
  const isBlank = (index: number): boolean => (lines[index] ?? '').trim() === '';
  const indentation = Math.max(0, (lines[isBlank(at) ? at + 1 : at] ?? '').search(/\S/));
  return indentation + (isBlank(at - 1) ? 0 : isBlank(at) ? 0.25 : 0.5);
}

function hunksOf(edits: readonly Change[], oldLength: number): (Change & { edits: Change[] })[] {
  const hunks: (Change & { edits: Change[] })[] = [];
  for (const edit of edits) {
    const above = Math.min(CONTEXT_LINES, edit.oldStart);
    const below = Math.min(CONTEXT_LINES, oldLength - edit.oldEnd);
    const start = { oldStart: edit.oldStart - above, newStart: edit.newStart - above, edits: [] as Change[] };
    const touchesLast = (hunks.at(-1)?.oldEnd ?? -1) >= start.oldStart;
    const hunk = (touchesLast && hunks.pop()) || start;
    hunk.edits.push(edit);
    hunks.push({ ...hunk, oldEnd: edit.oldEnd + below, newEnd: edit.newEnd + below });
  }
  return hunks;
}
