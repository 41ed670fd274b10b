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

  for (const { edits, ...hunk } of hunksOf(lineChanges(oldKeys, newKeys), oldKeys.length)) {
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
