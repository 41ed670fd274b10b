// Parses the line numbers that stack traces, compilers and models put after a file's name or before it. In the
// patterns, \x60 is a backtick.
import type { LineRange } from '../model/ranges';

export interface CitedLines {
  /** A single line, 1-based, as in a stack frame. */
  readonly line?: number;
  readonly ranges?: readonly LineRange[];
}

const NUMBER = String.raw`L?\d{1,7}(?!\d)`;
const SPAN = String.raw`${NUMBER}(?:C\d{1,4})?(?: ?(?:[-‐‑–—−~]|\.\.) ?| to | through )${NUMBER}`;
/** A further number or span in a list, but not the 3 of "10-40, 3 functions". */
const NEXT_ITEM = String.raw`(?:, ?|; ?|,? and | & )\x60?(?:lines? )?(?:${SPAN}|${NUMBER}(?![\w/]|\.\w| (?!and )[a-z]))\x60?`;
const LIST = String.raw`(?:${SPAN}|${NUMBER})\x60?(?:${NEXT_ITEM}){0,200}`;
const LIST_FROM_SPAN = String.raw`${SPAN}\x60?(?:${NEXT_ITEM}){0,200}`;
const OF = String.raw`[*\x60)]{0,3} (?:of|in|from) (?:the )?(?:file )?`;
/** In "a.ts, lines 1-5 of b.ts" the lines belong to b.ts. */
const OF_ANOTHER_FILE = new RegExp(String.raw`${OF}(?:[\x60*]{0,3}\(|\S{0,200}[./]\w)`, 'y');

const CLOSING_MARKS = String.raw`[\x60'"*)\]]{0,4}`;
const GAP = String.raw`[ \x60*,:|(\[–—-]{1,8}`;
/** "a.ts:10-40" or "a.ts#L10". A bundler's query string may stand between the name and the line. */
const ATTACHED = new RegExp(String.raw`(?:\?[\w=&.-]{1,80})?${CLOSING_MARKS}(?::|#)(${LIST})`, 'y');
/** "a.ts(10,4)", "A.java:[10,4]", or .NET's "A.cs:Zeile 10", which is in the user's language. */
const LINE_AND_COLUMN =
  /\((\d{1,7})(?:,\d{1,7}){0,3}\)|:(?:\[(?=\d+,\d)|\p{L}{1,12} (?=\d+\.?$))(\d{1,7})/muy;
/** "a.ts (lines 10-40)". */
const SPELLED_OUT = new RegExp(
  String.raw`${CLOSING_MARKS}${GAP}(?:(?:(?:around|at|on|from|especially|specifically) )?lines?:?[ *\x60]{1,4}(${LIST})|(${LIST_FROM_SPAN}))`,
  'iy',
);
/** "  - lines 10-40", as a list item below the name. */
const SUB_ITEM = new RegExp(
  String.raw`[^\n]{0,200}\n[ \t]+[-*•] [*\x60]{0,2}(?:lines? (${LIST})|(${LIST_FROM_SPAN}))`,
  'iy',
);
/** "lines 10-40 of a.ts". */
const LEADING = new RegExp(
  String.raw`\b(?:lines? [*\x60]{0,2}|(?=L\d))(${LIST})${OF}(?:\S*|\x60[^\x60]*|"[^"]*|\([^)]*(?:\)/\S*)?)$`,
  'i',
);

/** The lines cited for the file name that ends at `end`. `before` is the text before it on its line. */
export function citedLines(text: string, end: number, before: string): CitedLines {
  const attached = matchAt(ATTACHED, text, end) ?? matchAt(LINE_AND_COLUMN, text, end);
  const list = attached?.list ?? LEADING.exec(before)?.[1] ?? listsAfter(text, end);
  const ranges = Array.from(list.matchAll(new RegExp(`${SPAN}|${NUMBER}`, 'gi')), ([span]) => rangeOf(span));
  if (ranges.length === 0) return {};
  return /^L?\d+\W*$/i.test(list) ? { line: ranges[0]?.[0] } : { ranges };
}

/** The line numbers after a name: on the same line, or else in the list items below it. */
function listsAfter(text: string, end: number): string {
  const matchForThisFile = (pattern: RegExp, at: number): Match | undefined => {
    const match = matchAt(pattern, text, at);
    return match && !matchAt(OF_ANOTHER_FILE, text, match.end) ? match : undefined;
  };
  const spelledOut = matchForThisFile(SPELLED_OUT, end);
  if (spelledOut) return spelledOut.list;
  if (!/^[`*): ]*\n/.test(text.slice(end, end + 8))) return '';
  const lists: string[] = [];
  for (let item = matchForThisFile(SUB_ITEM, end); item; item = matchForThisFile(SUB_ITEM, item.end))
    lists.push(item.list);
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
