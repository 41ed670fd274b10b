import type { Syntax } from '../../languages/syntax';

/** A string or comment of several lines, by character offset. */
export interface Literal {
  readonly from: number;
  readonly to: number;
  readonly role: 'comment' | 'inside';
}

/** In a longer line, a quote that is not closed takes the rest with it, which bounds the time. */
const LONGEST_SEARCHED_LINE = 300;

export function longLiterals(text: string, { opener, rawBackquotes, longQuotes }: Syntax): Literal[] {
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
  return endOfLine - from > LONGEST_SEARCHED_LINE ? endOfLine : from;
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
