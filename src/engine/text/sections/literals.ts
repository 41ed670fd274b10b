import type { Syntax } from '../../languages/syntax';

/** A string or comment of several lines, by character offset. */
export interface Literal {
  readonly from: number;
  readonly to: number;
  readonly kind: 'comment' | 'string';
}

/** In a longer line, a quote that is not closed takes the rest with it, which bounds the time. */
const MAX_RESCANNED_LENGTH = 300;

export function multilineLiterals(
  text: string,
  { literalStart, rawBackquotes, multilineQuotes }: Syntax,
): Literal[] {
  if (!literalStart) return [];
  const literals: Literal[] = [];
  // Looking again for a closer that the text lacks would take quadratic time.
  let unclosed = 0;
  let endOfLine = -1;
  literalStart.lastIndex = 0;
  for (let match = literalStart.exec(text); match && unclosed < 20; match = literalStart.exec(text)) {
    const [open] = match;
    const from = literalStart.lastIndex;
    if (match.index > endOfLine) endOfLine = lineEnd(text, match.index);
    if (open === '//' || open === '#' || open === '--') literalStart.lastIndex = endOfLine;
    else if ((open === '"' && !multilineQuotes) || open === "'" || open === '/')
      literalStart.lastIndex = quoteEnd(text, from, endOfLine, open);
    else {
      const to = literalEnd(text, from, open, rawBackquotes);
      if (to === -1) unclosed++;
      else literalStart.lastIndex = to;
      const kind = open === '/*' || open === '<!--' ? 'comment' : 'string';
      if (to > endOfLine) literals.push({ from: match.index, to, kind });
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
  return endOfLine - from > MAX_RESCANNED_LENGTH ? endOfLine : from;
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
