import { PLAIN_SYNTAX, type Syntax } from '../../languages/syntax';
import type { Span } from '../../model/ranges';
import { multilineLiterals } from './literals';
import type { SectionInput } from './section';

/** An `inside` line starts within a string, so its indentation means nothing. */
export type LineKind = (typeof LINE_KINDS)[number];

export interface Line {
  readonly text: string;
  readonly indent: number;
  readonly kind: LineKind;
}

/** Parallel arrays, which avoid an object and a string for each line. */
export interface CodeLines {
  readonly syntax: Syntax;
  readonly text: string;
  readonly count: number;
  readonly starts: Uint32Array;
  readonly indents: Uint16Array;
  /** Indexes into `LINE_KINDS`. */
  readonly kinds: Uint8Array;
}

const LINE_KINDS = ['blank', 'code', 'comment', 'string'] as const;
const KIND_INDEXES: Record<LineKind, number> = { blank: 0, code: 1, comment: 2, string: 3 };
const CLOSER = /^(?:[)\]}]|<\/|(?:end|fi|done|esac)$)/;
const MAX_LINE_LENGTH = 300;
const TAB_WIDTH = 8;

export function lineAt(code: CodeLines, index: number): Line {
  return { text: textAt(code, index), indent: indentAt(code, index), kind: lineKindAt(code, index) };
}

export function lineKindAt({ kinds }: CodeLines, index: number): LineKind {
  return LINE_KINDS[kinds[index] ?? 0] ?? 'blank';
}

export function indentAt({ indents }: CodeLines, index: number): number {
  return indents[index] ?? 0;
}

/** Trimmed, and only the two ends of a very long line, which bounds the time of every pattern. */
export function textAt({ text, starts, count }: CodeLines, index: number): string {
  if (index < 0 || index >= count) return '';
  let from = starts[index] ?? 0;
  let to = starts[index + 1] ?? 0;
  while (from < to && text.charCodeAt(from) <= 32) from++;
  while (to > from && text.charCodeAt(to - 1) <= 32) to--;
  if (to - from <= MAX_LINE_LENGTH) return text.slice(from, to);
  return text.slice(from, from + MAX_LINE_LENGTH - 20) + text.slice(to - 20, to);
}

/** A body without the line that only closes it, which belongs to its owner alone. */
export function withoutCloser(code: CodeLines, body: Span): Span {
  const { text, indent, kind } = lineAt(code, body.end - 1);
  const closes = kind === 'code' && CLOSER.test(text) && indent <= indentAt(code, body.start - 1);
  return closes ? { start: body.start, end: body.end - 1 } : body;
}

export function readCodeLines({ text, lineStarts: starts, language }: SectionInput): CodeLines {
  const syntax = language.syntax ?? PLAIN_SYNTAX;
  const count = starts.length - 1;
  const code = {
    syntax,
    text,
    count,
    starts,
    indents: new Uint16Array(count),
    kinds: new Uint8Array(count),
  };
  const literals = multilineLiterals(text, syntax);
  let next = 0;
  for (let index = 0; index < count; index++) {
    const from = starts[index] ?? 0;
    while (next < literals.length && (literals[next]?.to ?? 0) <= from) next++;
    const literal = next < literals.length ? literals[next] : undefined;
    readLine(code, index, literal && literal.from < from ? literal.kind : undefined);
  }
  return code;
}

function readLine(code: CodeLines, index: number, within: LineKind | undefined): void {
  const { text, starts } = code;
  const to = starts[index + 1] ?? 0;
  let from = starts[index] ?? 0;
  let indent = 0;
  for (; from < to && text.charCodeAt(from) <= 32; from++)
    indent += text.charCodeAt(from) === 9 ? TAB_WIDTH : 1;
  if (from === to) {
    if (within === 'comment') code.kinds[index] = KIND_INDEXES.comment;
    return;
  }
  code.indents[index] = Math.min(indent, 0xffff);
  const kind =
    within ??
    (text.charCodeAt(from) < 65 && isComment(textAt(code, index), code.syntax) ? 'comment' : 'code');
  code.kinds[index] = KIND_INDEXES[kind];
}

function isComment(text: string, { comment }: Syntax): boolean {
  return comment.test(text) && !/^\/\*.*\*\/\s*[^\s/]/.test(text);
}
