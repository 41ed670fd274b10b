import { diffArrays } from 'diff';
import { joinRanges, type LineRange, type Position } from '../model/ranges';

export interface Edit {
  readonly range: { readonly start: Position; readonly end: Position };
  readonly text: string;
}

/** The lines from `start` up to `end`, 1-based, gave way to `count` others. */
interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly count: number;
}

/** The diff's time grows with the square of this. Past it, all from the first change to the last counts as one. */
const MAX_CHANGED_LINES = 1_000;

/** Where the ranges are after an edit. Those whose lines were all deleted are gone. */
export function afterEdit(ranges: readonly LineRange[], { range: { start, end }, text }: Edit): LineRange[] {
  const breaks = text.split('\n').length - 1;
  const [first, last] = [start.line + 1, end.line + 1];
  if (start.character === 0 && end.character === 0 && (text === '' || text.endsWith('\n'))) {
    return afterReplacement(ranges, { start: first, end: last, count: breaks });
  }
  const growth = breaks - (last - first);
  return joinRanges(
    ranges.map(([from, to]) => [
      from <= first ? from : from < last ? first : from + growth,
      to < first ? to : Math.max(to, last) + growth,
    ]),
  );
}

/** Where the ranges are when the edits are not known, as after a reload from disk. */
export function afterRewrite(ranges: readonly LineRange[], before: string, after: string): LineRange[] {
  return replacementsBetween(before.split(/\r?\n/), after.split(/\r?\n/)).reduceRight(afterReplacement, [
    ...ranges,
  ]);
}

function afterReplacement(ranges: readonly LineRange[], { start, end, count }: Replacement): LineRange[] {
  const growth = count - (end - start);
  const moved = ranges.map(([from, to]): LineRange => {
    // As many lines as before, as after indenting them, so each is taken to have kept its place.
    if (growth === 0) return [from, to];
    return [
      from < start ? from : from < end ? start : from + growth,
      to < start ? to : to < end ? start + count - 1 : to + growth,
    ];
  });
  return joinRanges(moved.filter(([from, to]) => from <= to));
}

function replacementsBetween(before: readonly string[], after: readonly string[]): Replacement[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (lines: readonly string[]): string[] =>
    lines.slice(head, lines.length - tail).map((line) => line.trim());
  const [old, fresh] = [middle(before), middle(after)];
  const changes = diffArrays(old, fresh, { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return [{ start: head + 1, end: head + 1 + old.length, count: fresh.length }];

  const replacements: Replacement[] = [];
  let line = head + 1;
  for (const { added, removed, count } of changes) {
    const end = added ? line : line + count;
    if (added || removed) {
      const open = replacements.at(-1)?.end === line ? replacements.pop() : undefined;
      replacements.push({ start: open?.start ?? line, end, count: (open?.count ?? 0) + (added ? count : 0) });
    }
    line = end;
  }
  return replacements;
}
