// Reads the numbers of a sentence as a model writes them. Whose lines they are is decided in answerMentions.ts.
import type { LineRange } from '../model/ranges';

/** The last line of a range that runs to the end of its file. */
export const END_OF_FILE = 9_999_999;

export interface WrittenLines {
  readonly start: number;
  readonly end: number;
  /** As the answer has it. */
  readonly text: string;
  /** Absent if the lines cannot be worked out, as in "the last 50 lines". */
  readonly range?: LineRange;
  readonly isSingle: boolean;
  /** Written with "line" or "L", so that it can be nothing else. */
  readonly isLabelled: boolean;
}

const GROUP = String.raw`[,_\u2009\u202f]\d{3}(?!\d)`;
const DASH = String.raw`(?:[-‐‑‒–—−~→…]{1,2}>?|\.{2,3}=?)`;
const DIGITS = /\d+/g;
const NEXT_GROUP = new RegExp(GROUP, 'y');
const COLUMN = /C\d{1,4}|:\d{1,3}(?=[-–]\d+:\d)/y;
const TO = new RegExp(
  String.raw`[\x60*]{0,2}(?: ?${DASH} ?| (?:up |down )?(?:to|through|thru|until|till) )(?:about |around |roughly |~)?(?:line )?[\x60*]{0,2}L?(?=\d)`,
  'iy',
);
const AND = / and (?:line )?L?(?=\d)/iy;
const TO_THE_END = new RegExp(
  String.raw`(?: ?${DASH} ?| (?:to|through|until) )(?:the )?(?:end|EOF|bottom)\b(?: of (?:the )?file)?| (?:and )?(?:onwards?|beyond|below)\b|\+(?!\w| ?\d)`,
  'iy',
);
const COUNT_OF_LINES =
  /(?: or so)? lines(?: (?:starting|beginning))?(?: (?:at|from|after) line (\d{1,7}))?/iy;

const LABEL = /(?:\b(?:lines?|lns?|ll\.)(?: (?:numbers?|ranges?))?[\s:=*`"'[(#~]{0,5}L?|(?<![\w.])L)$/i;
const PART_OF_A_WORD = /(?:[A-Za-z_$§]|[A-Za-z\d][-./])$/;
/** The rest of a version, a date, a time, a size or an ordinal. */
const WORD_GOES_ON = /^(?:[A-Za-z_%]|[-./]\d)/;
const OTHER_LABEL =
  /\b(?:https?|status(?:es)?|codes?|errors?|returns?|ports?|versions?|node|python|java|issues?|PR|RFC|steps?|items?|columns?|cols?|pages?|years?)[ :#*`]{1,3}$/i;
const UNIT =
  /^ ?(?:%|(?:ms|s|[kmg]i?b|px|(?:milli)?seconds?|minutes?|hours?|days?|times|bytes?|tokens?|characters?|chars|files?|functions?|methods?|places?|items?|tests?|errors?|status|responses?|requests?|retries|users?|more)\b)/i;
const FROM_LINE = /\b(?:(?:everything|all|rest|file) (?:after|from|below)|starting (?:at|from)) line $/i;
const UP_TO_LINE = /\b(?:up to|everything (?:before|above)) line $/i;
const RELATIVE = /\b(?:last|final|bottom|next|previous) ~?$/i;
const REACH = 30;

/** The numbers that may be lines, in order. Versions, sizes, statuses and the like are left out. */
export function lineNumbersIn(sentence: string): WrittenLines[] {
  const found: WrittenLines[] = [];
  let readUpTo = 0;
  for (const { 0: digits, index } of sentence.matchAll(DIGITS)) {
    if (index < readUpTo || digits.length > 7) continue;
    const before = sentence.slice(Math.max(0, index - REACH), index);
    const label = LABEL.exec(before)?.[0];
    const { end, range, isSingle, isCount = false } = readAt(sentence, index, before);
    readUpTo = end;
    const after = sentence.slice(end, end + REACH);
    const isLabelled = label !== undefined || isCount;
    const isGarbled = WORD_GOES_ON.test(after);
    const isQuantity = isSingle && /^ lines\b/.test(after);
    const isOther = PART_OF_A_WORD.test(before) || OTHER_LABEL.test(before) || UNIT.test(after);
    if (!isLabelled && (isGarbled || isOther || isQuantity)) continue;
    const rest = isGarbled ? (/^[\w.,/–-]*\w/.exec(after)?.[0] ?? '') : '';
    readUpTo += rest.length;
    found.push({
      start: index - (label?.length ?? 0),
      end: readUpTo,
      text: (range ? '' : (RELATIVE.exec(before)?.[0] ?? '')) + sentence.slice(index, readUpTo),
      range: isGarbled ? undefined : range,
      isSingle,
      isLabelled,
    });
  }
  return found;
}

interface Reading {
  readonly end: number;
  readonly range?: LineRange;
  readonly isSingle: boolean;
  /** As in "the first 50 lines". */
  readonly isCount?: boolean;
}

interface WrittenNumber {
  readonly value: number;
  readonly end: number;
}

function readAt(text: string, start: number, before: string): Reading {
  const [plain, grouped] = numbersAt(text, start);
  const joint = /\bbetween (?:lines? )?L?$/i.test(before) ? AND : TO;
  // "1,200-1,250" is one range, but "10,200-210" is a line and a range.
  const last = grouped && lastLineAfter(text, grouped, joint);
  if (last && last.value >= grouped.value) return spanOf(grouped.value, last);
  const isThousands = grouped && !last && (plain.value < 10 || /\bline $/i.test(before));
  const first = isThousands ? grouped : plain;
  const plainLast = lastLineAfter(text, first, joint);
  if (plainLast) return spanOf(first.value, plainLast);
  const openEnd = endOf(TO_THE_END, text, first.end);
  if (openEnd) return spanOf(first.value, { value: END_OF_FILE, end: openEnd });
  if (FROM_LINE.test(before)) return spanOf(first.value, { value: END_OF_FILE, end: first.end });
  if (UP_TO_LINE.test(before)) return spanOf(1, first);
  return countAt(text, first, before) ?? { ...spanOf(first.value, first), isSingle: true };
}

/** The digits at `start` alone, and with the group of three that follows them, if one does. */
function numbersAt(text: string, start: number): [WrittenNumber, WrittenNumber?] {
  const digits = /^\d*/.exec(text.slice(start, start + 7))?.[0] ?? '';
  const end = start + digits.length;
  const plain = { value: Number(digits), end: endOf(COLUMN, text, end) ?? end };
  const groupEnd = digits.length <= 3 ? endOf(NEXT_GROUP, text, end) : undefined;
  return groupEnd
    ? [plain, { value: Number(digits + text.slice(end + 1, groupEnd)), end: groupEnd }]
    : [plain];
}

function lastLineAfter(text: string, first: WrittenNumber, joint: RegExp): WrittenNumber | undefined {
  const start = endOf(joint, text, first.end);
  if (start === undefined) return undefined;
  const [plain, grouped] = numbersAt(text, start);
  // In "1-5,100-120" and "10-20,300", the comma parts a list.
  if (!grouped || endOf(TO, text, grouped.end)) return plain;
  return plain.value < 10 || plain.value < first.value ? grouped : plain;
}

/** "The first 50 lines", or "30 lines from line 400". */
function countAt(text: string, count: WrittenNumber, before: string): Reading | undefined {
  COUNT_OF_LINES.lastIndex = count.end;
  const match = COUNT_OF_LINES.exec(text);
  if (!match) return undefined;
  const end = COUNT_OF_LINES.lastIndex;
  const first = Number(match[1] ?? (/\b(?:first|top|opening) ~?$/i.test(before) ? 1 : 0));
  if (first > 0) return { ...spanOf(first, { value: first + count.value - 1, end }), isCount: true };
  return RELATIVE.test(before) ? { end, isSingle: false, isCount: true } : undefined;
}

function spanOf(first: number, { value, end }: WrittenNumber): Reading {
  return { end, range: [Math.max(1, Math.min(first, value)), Math.max(1, first, value)], isSingle: false };
}

function endOf(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}
