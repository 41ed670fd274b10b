// What stands in an answer for text that is not there: our markers and line numbers, and the model's own gaps.
import type { Span } from '../model/ranges';
import { hasWords, isBlank, Refusal } from './edit';

/** No placeholder is longer, so a longer line is not searched for one. */
const MAX_LENGTH = 200;

const OPENING = String.raw`(?:\/\/+!?|#+|--|;+|%+|'|REM|\{?\s*\/\*+|<!--|\(\*|\{[#-])`;
const CLOSING = String.raw`(?:\*+\/\s*\}?|-->|\*\)|[#-]\})`;
const COMMENT = new RegExp(String.raw`^${OPENING}\s*(.*?)\s*${CLOSING}?$`);
const MARKER = /^\[+lines? (\d+)(?:[-–](\d+))? omitted\]+$/;
const ANY_MARKER = /\[(?:(?:rest|part|start) of )?lines? \d+(?:[-–]\d+)? omitted\]/g;
const PARTIAL_MARKER = /\[{1,20}(?:rest|part) of line \d+ omitted\]+/;

const ELLIPSIS = /^[[(<]?(?:\.{3,4}|…)[\])>]?$/;
const THINGS = String.raw`(?:code|file|class|function|method|import|implementation|content|logic|line|test|field|propert|config|setting|style|route|option|definition|component|module|member|handler|case)`;
const SAYS_UNCHANGED = new RegExp(
  [
    String.raw`^(?:(?:keep|the|all|your) )*(?:existing|rest of|remaining|previous|other|original|unchanged)(?: [\w.]+){0,3} ${THINGS}\w*(?: (?:goes |go )?here| above| below)?$`,
    String.raw`^(?:[\w.()\x60]+,? ){0,8}(?:(?:remains?|stays?) (?:the same|unchanged)|omitted(?: for brevity)?)(?: here)?$`,
    String.raw`^(?:(?:[\w.()]+ ){0,4}(?:${THINGS}\w*|rest|else) (?:is |are )?)?(?:unchanged|(?:same )?as before|no changes?(?: needed)?(?: here| below| above)?)$`,
  ].join('|'),
  'i',
);
const HINTS_UNCHANGED =
  /\b(?:existing|rest of|remain|unchanged|same|previous|other|omitted|keep|more|before|etc)/i;

/** The lines that one of our markers stands for. Models sometimes put one in a comment. */
export function markedLines(line: string): Span | undefined {
  if (line.length > MAX_LENGTH || !line.includes('omitted]')) return undefined;
  const text = line.trim();
  const [, first, last = first] = MARKER.exec(COMMENT.exec(text)?.[1] ?? text) ?? [];
  return first === undefined ? undefined : { start: Number(first) - 1, end: Number(last) };
}

export function markersIn(line: string): string[] {
  return line.match(ANY_MARKER) ?? [];
}

/** Whether a line stands for unchanged code, as `// ... existing code ...` does. Bare dots may be real code. */
export function gapKind(line: string): 'words' | 'dots' | undefined {
  const text = line.trim();
  if (text.length > MAX_LENGTH || markedLines(text)) return undefined;
  const comment = COMMENT.exec(text)?.[1];
  const inner = comment ?? text;
  if (ELLIPSIS.test(inner)) return 'dots';
  const starts =
    /^[[(<]?(?:\.{3}|…)(?:\s|\(|$)/.test(inner) || (comment !== undefined && /^(?:\.{3}|…)/.test(inner));
  const ends = /(?:\.{3}|…)[\])>]?$/.test(inner);
  if (comment === undefined && !starts && !/^[[(].*[\])]$/.test(inner)) return undefined;
  const words = inner.replace(/^[\s.…[(<#/]+|[\s.…\])>]+$/g, '');
  const isShortRemark =
    comment !== undefined &&
    /^(?:\.{3}|…) (?:\S+ ){0,3}\S+$/.test(inner) &&
    !/^(?:and|but|or|then|so)\b/i.test(words);
  const isGap =
    (starts && (ends ? hasWords(words) : HINTS_UNCHANGED.test(words))) ||
    isShortRemark ||
    SAYS_UNCHANGED.test(words);
  return isGap ? 'words' : undefined;
}

/** The code before a gap inside a line, as in `function f() { ... }` or `class A { // unchanged`. */
export function beforeInlineGap(line: string): string | undefined {
  if (line.length > MAX_LENGTH) return undefined;
  for (const { index, 0: opening } of line.matchAll(/[{[(:>](?=\s*(?:\.{3}|…|\/[/*]|#|<!--|\{\/\*))/g)) {
    const inside = line.slice(index + opening.length).replace(/(?:<\/\w+>|[\s}\]),;])+$/, '');
    if (gapKind(inside)) return line.slice(0, index + opening.length).trim();
  }
  return undefined;
}

const LINE_NUMBER = /^ {0,5}(\d{1,8})\|/;

/** The lines without our numbers, and the index of the first. Undefined if they have none, or the file has its own. */
export function withoutNumbers(
  lines: readonly string[],
  fileLines: ReadonlySet<string>,
): { lines: string[]; index?: number } | undefined {
  const numbered = lines.filter((line) => LINE_NUMBER.test(line));
  const stripped = numbered.map((line) => line.replace(LINE_NUMBER, ''));
  const known = (some: readonly string[]): number =>
    some.filter((line) => !isBlank(line) && fileLines.has(line)).length;
  if (known(stripped) <= known(numbered) && (fileLines.size > 0 || numbered.length === 0)) {
    const isAllNumbered =
      numbered.length > 0 && numbered.length === lines.filter((line) => !markedLines(line)).length;
    if (!isAllNumbered || [...fileLines].some((line) => LINE_NUMBER.test(line))) return undefined;
  }
  const first = LINE_NUMBER.exec(lines[0] ?? '')?.[1];
  return { lines: lines.map(withoutNumber), index: first === undefined ? undefined : Number(first) - 1 };
}

export function withoutNumber(line: string): string {
  return line.replace(LINE_NUMBER, '');
}

/** The whole line for one that the pack cut inside. Any other line is returned as it is. */
export function uncutLine(line: string, fileLines: readonly string[]): string {
  if (!line.includes(' omitted]') || !PARTIAL_MARKER.test(line) || fileLines.includes(line)) return line;
  const index = Number(/\d+/.exec(PARTIAL_MARKER.exec(line)?.[0] ?? '')?.[0]) - 1;
  const pieces = line.split(PARTIAL_MARKER);
  const fits = (candidate: string): boolean => {
    if (!candidate.startsWith(pieces[0] ?? '') || !candidate.endsWith(pieces.at(-1) ?? '')) return false;
    let at = 0;
    for (const piece of pieces) {
      const found = candidate.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return true;
  };
  const [only, other] = fits(fileLines[index] ?? '') ? [fileLines[index]] : fileLines.filter(fits);
  if (only !== undefined && other === undefined) return only;
  throw new Refusal(`It changes line ${index + 1}, of which the model saw only a part.`, [
    { start: index, end: index + 1 },
  ]);
}
