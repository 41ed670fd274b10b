import type { Dialect } from './dialect';
import type { Span } from './section';

/** An `inside` line starts within a string, so its indentation means nothing. */
export type Role = 'blank' | 'code' | 'comment' | 'inside';

export interface Line {
  /** Trimmed, and only the two ends of a very long line, which bounds the time of every pattern. */
  readonly text: string;
  readonly indent: number;
  readonly role: Role;
}

export interface Code {
  readonly dialect: Dialect;
  readonly lines: readonly Line[];
}

/** A string or comment of several lines, by character offset. */
interface Literal {
  readonly from: number;
  readonly to: number;
  readonly role: Role;
}

const BLANK: Line = { text: '', indent: 0, role: 'blank' };
const CLOSER = /^(?:[)\]}]|<\/|(?:end|fi|done|esac)$)/;
const LONGEST_TEXT = 300;
const TAB_WIDTH = 8;

export function lineAt({ lines }: Code, index: number): Line {
  return lines[index] ?? BLANK;
}

/** A body without the line that only closes it, which belongs to its owner alone. */
export function withoutCloser(code: Code, body: Span): Span {
  const { text, indent, role } = lineAt(code, body.end - 1);
  const closes = role === 'code' && CLOSER.test(text) && indent <= lineAt(code, body.start - 1).indent;
  return closes ? { start: body.start, end: body.end - 1 } : body;
}

export function readCode(text: string, dialect: Dialect): Code {
  const literals = longLiterals(text, dialect);
  const lines: Line[] = [];
  let next = 0;
  for (let from = 0; from < text.length;) {
    const to = lineEnd(text, from);
    while ((literals[next]?.to ?? Infinity) <= from) next++;
    const literal = literals[next];
    lines.push(readLine(text, from, to, dialect, literal && literal.from < from ? literal.role : undefined));
    from = to + 1;
  }
  return { dialect, lines };
}

function readLine(all: string, from: number, to: number, dialect: Dialect, role: Role | undefined): Line {
  let indent = 0;
  for (; from < to && all.charCodeAt(from) <= 32; from++)
    indent += all.charCodeAt(from) === 9 ? TAB_WIDTH : 1;
  while (to > from && all.charCodeAt(to - 1) <= 32) to--;
  if (from === to) return role === 'comment' ? { ...BLANK, role } : BLANK;
  const text =
    to - from > LONGEST_TEXT
      ? all.slice(from, from + LONGEST_TEXT - 20) + all.slice(to - 20, to)
      : all.slice(from, to);
  return { text, indent, role: role ?? (isComment(text, dialect) ? 'comment' : 'code') };
}

function isComment(text: string, { comment }: Dialect): boolean {
  return text.charCodeAt(0) < 65 && comment.test(text) && !/^\/\*.*\*\/\s*[^\s/]/.test(text);
}

function longLiterals(text: string, { opener, rawBackquotes, longQuotes }: Dialect): Literal[] {
  if (!opener) return [];
  const literals: Literal[] = [];
  // Looking again for a closer that the text lacks would take quadratic time.
  let misses = 0;
  let endOfLine = -1;
  opener.lastIndex = 0;
  for (let match = opener.exec(text); match && misses < 20; match = opener.exec(text)) {
    const [open] = match;
    const from = opener.lastIndex;
    if (match.index > endOfLine) endOfLine = lineEnd(text, match.index);
    if (open === '//' || open === '#') opener.lastIndex = endOfLine;
    else if ((open === '"' && !longQuotes) || open === "'" || open === '/')
      opener.lastIndex = quoteEnd(text, from, endOfLine, open);
    else {
      const to = literalEnd(text, from, open, rawBackquotes);
      if (to === -1) misses++;
      else opener.lastIndex = to;
      const role = open === '/*' || open === '<!--' ? 'comment' : 'inside';
      if (to > endOfLine) literals.push({ from: match.index, to, role });
    }
  }
  return literals;
}

/** A quote that its line does not close was none, such as an apostrophe in markup. */
function quoteEnd(text: string, from: number, endOfLine: number, quote: string): number {
  const closer = quote.charCodeAt(0);
  for (let at = from; at < endOfLine; at++) {
    const character = text.charCodeAt(at);
    if (character === closer) return at + 1;
    if (character === 92) at++;
  }
  return endOfLine - from > LONGEST_TEXT ? endOfLine : from;
}

/** Just after the closer of `open`, or -1. */
function literalEnd(text: string, from: number, open: string, rawBackquotes = false): number {
  if (open.startsWith('<<')) {
    const terminator = new RegExp(`\\n[ \\t]*${open.replace(/\W/g, '')}\\b`, 'g');
    terminator.lastIndex = from;
    return terminator.test(text) ? terminator.lastIndex : -1;
  }
  const closer = closerOf(open);
  const escapes = /^["'`]/.test(open) && !rawBackquotes;
  let at = text.indexOf(closer, from);
  while (escapes && at !== -1 && isEscaped(text, at)) at = text.indexOf(closer, at + 1);
  return at === -1 ? -1 : at + closer.length;
}

function closerOf(open: string): string {
  if (open === '/*') return '*/';
  if (open === '<!--') return '-->';
  if (open.startsWith('r')) return `"${open.slice(1, -1)}`;
  if (open.startsWith('R"')) return `)${open.slice(2, -1)}"`;
  return open === '@"' ? '"' : open;
}

function isEscaped(text: string, at: number): boolean {
  let before = at;
  while (text[before - 1] === '\\') before--;
  return (at - before) % 2 === 1;
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end === -1 ? text.length : end;
}
