// The forms that are made from git's hunks, which have three lines of context.
import { type ChangedFile, linesOf } from './commits';
import type { Pick } from './writing';

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)$/;

export function unifiedDiff(file: ChangedFile, pick: Pick, numbers: 'wrong' | 'missing'): string[] {
  const { from, to } = file;
  const [a, b] = pick(['a/', 'b/'], ['', '']);
  const names = [`--- ${from ? a + from : '/dev/null'}`, `+++ ${to ? b + to : '/dev/null'}`];
  const gitHeaders = linesOf(file.diff.split(/^@@ /m)[0]);
  const headers = file.changes.length === 0 ? gitHeaders : pick(gitHeaders, names, names);
  const [bare, blank] = [pick('@@ ... @@', '@@'), pick(' ', '')];
  const off = (number: number, by: number) => Math.max(1, number + by);
  const hunks = hunksOf(file).flatMap(({ start, count, heading, lines }) => {
    const first = off(start + 1, pick(-25, -7, -2, -1, 1, 3, 12, 40));
    const wrong = `@@ -${first},${off(count, pick(-1, 0, 2))} +${first},${off(count, pick(-2, 1, 3))} @@ ${pick(heading, '')}`;
    return [
      numbers === 'wrong' ? wrong.trimEnd() : bare,
      ...lines.map((line) => (line === ' ' ? blank : line)),
    ];
  });
  return [...headers, ...hunks];
}

export function patch(file: ChangedFile, pick: Pick): string[] {
  const { from, to } = file;
  if (!to) return [`*** Delete File: ${from}`];
  if (!from) return [`*** Add File: ${to}`, ...linesOf(file.after).map((line) => `+${line}`)];
  const hasHeadings = pick(true, false);
  return [
    `*** Update File: ${from}`,
    ...(from === to ? [] : [`*** Move to: ${to}`]),
    ...hunksOf(file).flatMap(({ heading, lines }) => [
      `@@ ${hasHeadings ? heading : ''}`.trimEnd(),
      ...lines,
    ]),
  ];
}

function hunksOf({ diff }: ChangedFile) {
  const hunks: { start: number; count: number; heading: string; lines: string[] }[] = [];
  for (const line of linesOf(diff)) {
    const [, first, count = '1', , , heading] = HEADER.exec(line) ?? [];
    if (first)
      hunks.push({ start: Math.max(0, Number(first) - 1), count: Number(count), heading, lines: [] });
    // Models do not write "\ No newline at end of file".
    else if (!line.startsWith('\\')) hunks.at(-1)?.lines.push(line);
  }
  return hunks;
}
