import type { Edit } from '../edit';

/** What a reader made of the lines from its start up to `end`. */
export interface Parsed {
  readonly edits: readonly Edit[];
  readonly end: number;
}

export interface Fence {
  readonly indent: string;
  readonly marks: string;
  readonly info: string;
}

export const CUT_OFF = 'The answer ends in the middle of this edit.';

export function fenceOf(line: string | undefined): Fence | undefined {
  const [, indent = '', marks, info = ''] =
    /^([ \t]{0,12})(`{3,}(?=[^`]*$)|~{3,})(.*)$/.exec(line ?? '') ?? [];
  return marks === undefined ? undefined : { indent, marks, info: info.trim() };
}

export function closes(fence: Fence, line: string | undefined): boolean {
  const other = fenceOf(line);
  return (
    other?.info === '' && other.marks.startsWith(fence.marks) && other.indent.length <= fence.indent.length
  );
}

/** The text of the fence at `start`, and the index of the line after it. */
export function fencedAt(
  lines: readonly string[],
  start: number,
  fence: Fence,
): { body: string[]; end: number; isClosed: boolean } {
  const close = fenceEnd(lines, start, fence);
  const isClosed = close >= 0;
  const body = dedented(lines.slice(start + 1, isClosed ? close : undefined), fence.indent);
  return { body, end: isClosed ? close + 1 : lines.length, isClosed };
}

/** The index of the line that closes the fence at `start`, or -1. Models nest fences of the same length. */
function fenceEnd(lines: readonly string[], start: number, fence: Fence): number {
  let depth = 1;
  for (let at = start + 1; at < lines.length; at++) {
    const inner = fenceOf(lines[at]);
    if (closes(fence, lines[at]) && --depth === 0) return at;
    if (inner?.info && inner.marks === fence.marks && inner.indent === fence.indent) depth++;
  }
  return -1;
}

/** Without the indentation of the list item that a block stands in. */
export function dedented(lines: readonly string[], indent: string): string[] {
  const isIndented = lines.every((line) => line.startsWith(indent) || line.trim() === '');
  return lines.map((line) => (isIndented ? line.slice(indent.length) : line));
}
