import { PLAIN_SYNTAX, type Syntax } from '../../languages/syntax';
import type { Span } from '../../model/ranges';
import { longLiterals } from './literals';
import type { SectionInput } from './section';

/** An `inside` line starts within a string, so its indentation means nothing. */
export type Role = (typeof ROLES)[number];

export interface Line {
  readonly text: string;
  readonly indent: number;
  readonly role: Role;
}

/** By line, in arrays: an object and a string for every line took half of a scan's time. */
export interface Code {
  readonly syntax: Syntax;
  readonly text: string;
  readonly count: number;
  readonly starts: Uint32Array;
  readonly indents: Uint16Array;
  /** Indexes into `ROLES`. */
  readonly roles: Uint8Array;
}

const ROLES = ['blank', 'code', 'comment', 'inside'] as const;
const ROLE_CODES: Record<Role, number> = { blank: 0, code: 1, comment: 2, inside: 3 };
const CLOSER = /^(?:[)\]}]|<\/|(?:end|fi|done|esac)$)/;
const LONGEST_TEXT = 300;
const TAB_WIDTH = 8;

export function lineAt(code: Code, index: number): Line {
  return { text: textAt(code, index), indent: indentAt(code, index), role: roleAt(code, index) };
}

export function roleAt({ roles }: Code, index: number): Role {
  return ROLES[roles[index] ?? 0] ?? 'blank';
}

export function indentAt({ indents }: Code, index: number): number {
  return indents[index] ?? 0;
}

/** Trimmed, and only the two ends of a very long line, which bounds the time of every pattern. */
export function textAt({ text, starts, count }: Code, index: number): string {
  if (index < 0 || index >= count) return '';
  let from = starts[index] ?? 0;
  let to = starts[index + 1] ?? 0;
  while (from < to && text.charCodeAt(from) <= 32) from++;
  while (to > from && text.charCodeAt(to - 1) <= 32) to--;
  if (to - from <= LONGEST_TEXT) return text.slice(from, to);
  return text.slice(from, from + LONGEST_TEXT - 20) + text.slice(to - 20, to);
}

/** A body without the line that only closes it, which belongs to its owner alone. */
export function withoutCloser(code: Code, body: Span): Span {
  const { text, indent, role } = lineAt(code, body.end - 1);
  const closes = role === 'code' && CLOSER.test(text) && indent <= indentAt(code, body.start - 1);
  return closes ? { start: body.start, end: body.end - 1 } : body;
}

export function readCode({ text, lineStarts: starts, language }: SectionInput): Code {
  const syntax = language.syntax ?? PLAIN_SYNTAX;
  const count = starts.length - 1;
  const code = {
    syntax,
    text,
    count,
    starts,
    indents: new Uint16Array(count),
    roles: new Uint8Array(count),
  };
  const literals = longLiterals(text, syntax);
  let next = 0;
  for (let index = 0; index < count; index++) {
    const from = starts[index] ?? 0;
    while (next < literals.length && (literals[next]?.to ?? 0) <= from) next++;
    const literal = next < literals.length ? literals[next] : undefined;
    readLine(code, index, literal && literal.from < from ? literal.role : undefined);
  }
  return code;
}

function readLine(code: Code, index: number, within: Role | undefined): void {
  const { text, starts } = code;
  const to = starts[index + 1] ?? 0;
  let from = starts[index] ?? 0;
  let indent = 0;
  for (; from < to && text.charCodeAt(from) <= 32; from++)
    indent += text.charCodeAt(from) === 9 ? TAB_WIDTH : 1;
  if (from === to) {
    if (within === 'comment') code.roles[index] = ROLE_CODES.comment;
    return;
  }
  code.indents[index] = Math.min(indent, 0xffff);
  const role =
    within ??
    (text.charCodeAt(from) < 65 && isComment(textAt(code, index), code.syntax) ? 'comment' : 'code');
  code.roles[index] = ROLE_CODES[role];
}

function isComment(text: string, { comment }: Syntax): boolean {
  return comment.test(text) && !/^\/\*.*\*\/\s*[^\s/]/.test(text);
}
