// The ways in which traces, compilers and models give the lines of a file, after its name or before it.
import type { LineRange } from '../model/ranges';

export interface CitedLines {
  /** A single line, 1-based, as in a stack frame. */
  readonly line?: number;
  readonly ranges?: readonly LineRange[];
}

const NUMBER = String.raw`L?\d{1,7}(?!\d)`;
const SPAN = String.raw`${NUMBER}(?:C\d{1,4})?(?: ?(?:[-‐‑–—−~]|\.\.) ?| to | through )${NUMBER}`;
/** Not the 3 of "10-40, 3 functions". */
const FURTHER = String.raw`(?:, ?|; ?|,? and | & )\x60?(?:lines? )?(?:${SPAN}|${NUMBER}(?![\w/]|\.\w| (?!and )[a-z]))\x60?`;
const LIST = String.raw`(?:${SPAN}|${NUMBER})\x60?(?:${FURTHER}){0,200}`;
const SPANS = String.raw`${SPAN}\x60?(?:${FURTHER}){0,200}`;
const OF = String.raw`[*\x60)]{0,3} (?:of|in|from) (?:the )?(?:file )?`;
/** In "a.ts, lines 1-5 of b.ts" they are the next file's. */
const OF_ANOTHER = new RegExp(String.raw`${OF}(?:[\x60*]{0,3}\(|\S{0,200}[./]\w)`, 'y');

const CLOSERS = String.raw`[\x60'"*)\]]{0,4}`;
const GAP = String.raw`[ \x60*,:|(\[–—-]{1,8}`;
/** A bundler's query may stand between the name and the line. */
const ATTACHED = new RegExp(String.raw`(?:\?[\w=&.-]{1,80})?${CLOSERS}(?::|#)(${LIST})`, 'y');
const LINE_AND_COLUMN = /\((\d{1,7})(?:,\d{1,7}){0,3}\)|:\[(\d{1,7}),\d/y;
const SPELLED_OUT = new RegExp(
  String.raw`${CLOSERS}${GAP}(?:(?:(?:around|at|on|from|especially|specifically) )?lines?:?[ *\x60]{1,4}(${LIST})|(${SPANS}))`,
  'iy',
);
const SUB_ITEM = new RegExp(
  String.raw`[^\n]{0,200}\n[ \t]+[-*•] [*\x60]{0,2}(?:lines? (${LIST})|(${SPANS}))`,
  'iy',
);
const LEADING = new RegExp(
  String.raw`\b(?:lines? [*\x60]{0,2}|(?=L\d))(${LIST})${OF}(?:\S*|\x60[^\x60]*|"[^"]*|\([^)]*(?:\)/\S*)?)$`,
  'i',
);

/** For the name that ends at `end`, with `before` leading up to it on its line. */
export function citedLines(text: string, end: number, before: string): CitedLines {
  const attached = matchAt(ATTACHED, text, end) ?? matchAt(LINE_AND_COLUMN, text, end);
  const list = attached?.list ?? LEADING.exec(before)?.[1] ?? listsAfter(text, end);
  const ranges = Array.from(list.matchAll(new RegExp(`${SPAN}|${NUMBER}`, 'gi')), ([span]) => rangeOf(span));
  if (ranges.length === 0) return {};
  return /^L?\d+\W*$/i.test(list) ? { line: ranges[0]?.[0] } : { ranges };
}

/** On the name's line, or else in the list items below it. */
function listsAfter(text: string, end: number): string {
  const own = (pattern: RegExp, at: number): Match | undefined => {
    const match = matchAt(pattern, text, at);
    return match && !matchAt(OF_ANOTHER, text, match.end) ? match : undefined;
  };
  const spelledOut = own(SPELLED_OUT, end);
  if (spelledOut) return spelledOut.list;
  if (!/^[`*): ]*\n/.test(text.slice(end, end + 8))) return '';
  const lists: string[] = [];
  for (let item = own(SUB_ITEM, end); item; item = own(SUB_ITEM, item.end)) lists.push(item.list);
  return lists.join(',');
}

interface Match {
  readonly list: string;
  readonly end: number;
}

function matchAt(pattern: RegExp, text: string, at: number): Match | undefined {
  pattern.lastIndex = at;
  const match = pattern.exec(text);
  return match ? { list: match[1] ?? match[2] ?? '', end: pattern.lastIndex } : undefined;
}

function rangeOf(span: string): LineRange {
  const numbers = (span.match(/(?<![C\d])\d+/g) ?? []).map((number) => Math.max(1, Number(number)));
  return [Math.min(...numbers), Math.max(...numbers)];
}
