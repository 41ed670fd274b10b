import { diffArrays } from 'diff';

/** One line of a unified diff, with its index in each side that has it. */
export interface PatchLine {
  readonly text: string;
  readonly before?: number;
  readonly after?: number;
}

/** Lines that were replaced, by 0-based index; the ends are exclusive. */
interface Edit {
  readonly oldStart: number;
  readonly oldEnd: number;
  readonly newStart: number;
  readonly newEnd: number;
}

const CONTEXT_LINES = 3;
/** The time grows with the square of this. */
const MAX_EDITS = 2_000;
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

  for (const { edits, ...hunk } of hunksOf(editsOf(oldKeys, newKeys), oldKeys.length)) {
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

function hunksOf(edits: readonly Edit[], oldLength: number): (Edit & { edits: Edit[] })[] {
  const hunks: (Edit & { edits: Edit[] })[] = [];
  for (const edit of edits) {
    const above = Math.min(CONTEXT_LINES, edit.oldStart);
    const below = Math.min(CONTEXT_LINES, oldLength - edit.oldEnd);
    const start = { oldStart: edit.oldStart - above, newStart: edit.newStart - above, edits: [] as Edit[] };
    const touchesLast = (hunks.at(-1)?.oldEnd ?? -1) >= start.oldStart;
    const hunk = (touchesLast && hunks.pop()) || start;
    hunk.edits.push(edit);
    hunks.push({ ...hunk, oldEnd: edit.oldEnd + below, newEnd: edit.newEnd + below });
  }
  return hunks;
}

function editsOf(oldLines: readonly string[], newLines: readonly string[]): Edit[] {
  const edits: Edit[] = [];
  let [oldStart, newStart] = [0, 0];
  for (const [oldEnd, newEnd] of [
    ...commonLines(oldLines, newLines),
    [oldLines.length, newLines.length] as const,
  ]) {
    if (oldEnd > oldStart || newEnd > newStart) edits.push({ oldStart, oldEnd, newStart, newEnd });
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  }
  return edits;
}

/** Pairs of indexes. Lines that one side lacks are set aside first, which makes a rewrite cheap. */
function* commonLines(
  oldLines: readonly string[],
  newLines: readonly string[],
): Generator<readonly [number, number]> {
  const alsoIn = (lines: readonly string[], others: ReadonlySet<string>): number[] =>
    lines.flatMap((line, index) => (others.has(line) ? index : []));
  const [left, right] = [alsoIn(oldLines, new Set(newLines)), alsoIn(newLines, new Set(oldLines))];
  const comparator = (a: number, b: number): boolean => oldLines[a] === newLines[b];
  const parts = diffArrays(left, right, { comparator, maxEditLength: MAX_EDITS });
  if (!parts) yield* commonEnds(oldLines, newLines);
  let [at, to] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    for (let step = 0; !added && !removed && step < count; step++)
      yield [left[at + step] ?? 0, right[to + step] ?? 0];
    if (!added) at += count;
    if (!removed) to += count;
  }
}

/** When too much has moved, all between the first change and the last counts as replaced. */
function* commonEnds(
  oldLines: readonly string[],
  newLines: readonly string[],
): Generator<readonly [number, number]> {
  const shorter = Math.min(oldLines.length, newLines.length);
  let [head, tail] = [0, 0];
  for (; head < shorter && oldLines[head] === newLines[head]; head++) yield [head, head];
  while (head + tail < shorter && oldLines.at(-1 - tail) === newLines.at(-1 - tail)) tail++;
  for (; tail > 0; tail--) yield [oldLines.length - tail, newLines.length - tail];
}
