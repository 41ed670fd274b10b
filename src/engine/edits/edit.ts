import type { Span } from '../model/ranges';
import type { SentFile } from '../sent/record';

/** One thing that an answer asks for. Paths are as the model wrote them. */
export type Edit = { readonly path: string } &
  /** `isPair` is for two fences under "Before" and "After", which may only explain another edit. */
  (
    | { readonly kind: 'hunk'; readonly hunk: Hunk; readonly isPair?: boolean }
    | ({ readonly kind: 'text' } & FileText)
    | { readonly kind: 'create'; readonly lines: readonly string[] }
    /** `lines` are those that a diff lists as removed. */
    | { readonly kind: 'delete'; readonly lines?: readonly string[] }
    | { readonly kind: 'move'; readonly to: string }
    | { readonly kind: 'malformed'; readonly reason: string }
  );

/** Lines to find, and what they become: a search/replace block, or a hunk of a diff or a patch. */
export interface Hunk {
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** The index at which the answer says that `before` starts. Models often get it wrong. */
  readonly index?: number;
  /** The starts of the lines that open the enclosing definitions, outermost first. */
  readonly headings?: readonly string[];
  /** It lies below the hunk before it. Search/replace blocks come in any order. */
  readonly isOrdered?: boolean;
  readonly atEnd?: boolean;
}

/** A block that may be a whole file, one with gaps, or only an example. */
export interface FileText {
  readonly lines: readonly string[];
  /** How sure it is that the block is the file: in our tags or called complete, under its path, or near a mention of it. */
  readonly claim: 'whole' | 'labelled' | 'mentioned';
  /** A first line that names the file in a comment. It is text only if the file starts with it. */
  readonly pathComment?: string;
  /** It is in our tags, so its path is as exact as a pack's. */
  readonly isTagged?: boolean;
}

/** A file as it is now. Its lines are redacted, as the model saw them, and have no line ends. */
export interface Target {
  readonly path: string;
  readonly lines: readonly string[];
  /** The versions that were sent, newest first. */
  readonly versions: readonly SentFile[];
  /** Nothing has changed it since an answer was last applied to it. */
  readonly isAsApplied?: boolean;
}

/** A line of a result: the index of a line that stays, or a new text. */
export type Line = number | string;

export interface Splice extends Span {
  readonly lines: readonly Line[];
}

/** Why an edit is not made. `near` are the lines that come closest to it. */
export class Refusal extends Error {
  constructor(
    reason: string,
    readonly near: readonly Span[] = [],
  ) {
    super(reason);
  }
}

/** Each edit costs a pass over the file. */
const MAX_EDITS = 500;

export function checkCount(edits: readonly unknown[]): void {
  if (edits.length > MAX_EDITS) throw new Refusal(`It has more than ${MAX_EDITS} edits to one file.`);
}

/** A text of `count` lines after the splices, which are in order and do not overlap. */
export function spliced(count: number, splices: readonly Splice[]): Line[] {
  const result: Line[] = [];
  let at = 0;
  for (const { start, end, lines } of [...splices, { start: count, end: count, lines: [] }]) {
    while (at < start) result.push(at++);
    for (const line of lines) result.push(line);
    at = end;
  }
  return result;
}

export function textsOf(result: readonly Line[], lines: readonly string[]): string[] {
  return result.map((line) => (typeof line === 'number' ? (lines[line] ?? '') : line));
}

export function areSame<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

export function isBlank(line: string): boolean {
  return line.trim() === '';
}

/** A line of only brackets, or a bare keyword that closes a block, could be anywhere. */
export function hasWords(line: string): boolean {
  return /[\p{L}\d]/u.test(line) && !/^\W*(?:end|fi|done|esac|else|endif)\W*$/.test(line);
}

export function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

export function withoutBlankEnds(lines: readonly string[]): readonly string[] {
  const start = lines.findIndex((line) => !isBlank(line));
  return start < 0 ? [] : lines.slice(start, lines.findLastIndex((line) => !isBlank(line)) + 1);
}

/** The runs of lines around the dividers, one more than there are dividers. */
export function splitAt(lines: readonly string[], isDivider: (line: string) => boolean): string[][] {
  const runs: string[][] = [[]];
  for (const line of lines) {
    if (isDivider(line)) runs.push([]);
    else runs.at(-1)?.push(line);
  }
  return runs;
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Such as "lines 3-9". */
export function describeLines({ start, end }: Span): string {
  return end - start <= 1 ? `line ${start + 1}` : `lines ${start + 1}-${end}`;
}
