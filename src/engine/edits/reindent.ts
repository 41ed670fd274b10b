import { indentOf, isBlank, Refusal } from './edit';

/** A line of the answer, and the file's line that it was matched with. */
export type MatchedLine = readonly [written: string, real: string];

export const IRREGULAR_INDENTATION =
  "Its indentation differs from the file's in a way that cannot be undone.";

const TAB_WIDTHS = [4, 2, 8, 3];

/**
 * Gives new lines the file's indentation, by undoing what the answer did to that of the matched lines: a shift, or
 * another unit. Undefined if they were changed in no regular way. `others` are the hunk's new lines.
 */
export function reindenter(
  matched: readonly MatchedLine[],
  others: readonly string[],
  file: readonly string[],
): ((line: string) => string) | undefined {
  const pairs = matched
    .filter(([written]) => !isBlank(written))
    .map(([written, real]) => [indentOf(written), indentOf(real)] as const);
  const isFlat = pairs.every(([, real]) => real === '');
  const isSame = pairs.every(([written, real]) => written === real);
  if (isSame && !(isFlat && lostItsTabs(others, file))) return (line) => line;
  const strip = withoutCommonPrefix(pairs, others);
  if (strip && !lostItsTabs(others.map(strip), file)) return strip;
  const usesTabs = (indents: readonly string[]): boolean => indents.some((indent) => indent.startsWith('\t'));
  const reals = pairs.map(([, real]) => real);
  const inFile = reals.some(Boolean) ? reals : file.map(indentOf);
  const inAnswer = [
    ...pairs.map(([written]) => written),
    ...others.filter((line) => !isBlank(line)).map(indentOf),
  ];
  const toTabs = usesTabs(inFile);
  const fromTabs = usesTabs(inAnswer);

  // Each candidate turns an indentation into a width in the file's own characters.
  const spaces = (indent: string): number => indent.replaceAll('\t', '').length;
  const tabs = (indent: string): number => indent.length - spaces(indent);
  const [answerUnit, fileUnit] = [
    unitOf(inAnswer),
    unitOf(file.filter((line) => !isBlank(line)).map(indentOf)),
  ];
  const widths: ((indent: string) => number)[] = toTabs
    ? fromTabs
      ? [tabs]
      : [answerUnit, ...TAB_WIDTHS].map((unit) => (indent) => Math.floor(indent.length / unit))
    : fromTabs
      ? [fileUnit, ...TAB_WIDTHS].map((unit) => (indent) => tabs(indent) * unit + spaces(indent))
      : scalesFor(answerUnit, fileUnit, pairs).map((scale) => (indent) => indent.length * scale);
  const realWidth = (real: string): number => (toTabs ? tabs(real) : real.length);

  for (const width of widths) {
    const shifts = new Set(pairs.map(([written, real]) => realWidth(real) - width(written)));
    const [shift = 0] = shifts;
    if (shifts.size > 1) continue;
    return (line) => {
      if (isBlank(line)) return line;
      const indent = indentOf(line);
      const known = pairs.find(([written]) => written === indent)?.[1];
      const size = width(indent) + shift;
      if (size < 0 || !Number.isInteger(size)) throw new Refusal(IRREGULAR_INDENTATION);
      // What is left over after the tabs aligns a comment or an argument.
      const rest = !toTabs
        ? ''
        : ' '.repeat(fromTabs ? spaces(indent) : indent.length - spacesFor(width, indent));
      return (known ?? (toTabs ? '\t' : ' ').repeat(size) + rest) + line.trimStart();
    };
  }
  return undefined;
}

/** For a block whose lines all got the same white space in front of them. */
function withoutCommonPrefix(
  pairs: readonly MatchedLine[],
  others: readonly string[],
): ((line: string) => string) | undefined {
  const prefix = pairs.find(([, real]) => real === '')?.[0] ?? '';
  const isCommon =
    pairs.every(([written, real]) => written === prefix + real) &&
    others.every((line) => isBlank(line) || line.startsWith(prefix));
  return prefix !== '' && isCommon ? (line) => (isBlank(line) ? line : line.slice(prefix.length)) : undefined;
}

/** Whether new lines are indented with spaces alone, in a file that is indented with tabs alone. */
function lostItsTabs(lines: readonly string[], file: readonly string[]): boolean {
  const count = (some: readonly string[], start: string): number =>
    some.filter((line) => line.startsWith(start)).length;
  return count(lines, '  ') > 0 && count(lines, '\t') === 0 && count(file, '\t') > 10 * count(file, '  ');
}

/** The fewest spaces that have the same width. */
function spacesFor(width: (indent: string) => number, indent: string): number {
  let length = indent.length;
  while (length > 0 && width(indent.slice(0, length - 1)) === width(indent)) length--;
  return length;
}

/** One level of indentation fits a shift as well as a scale, so the units decide which is tried first. */
function scalesFor(
  answerUnit: number,
  fileUnit: number,
  pairs: readonly (readonly [string, string])[],
): number[] {
  const scale = fileUnit / answerUnit;
  const isPureScale = pairs.every(([written, real]) => written.length * scale === real.length);
  return isPureScale ? [scale] : [1, 2, 0.5];
}

/** The commonest step between the indentation of one line and the next. */
function unitOf(indents: readonly string[]): number {
  const counts = new Map<number, number>();
  indents.forEach((indent, at) => {
    const step = Math.abs(indent.length - (indents[at - 1] ?? indent).length);
    if (step > 1 && step <= 8) counts.set(step, (counts.get(step) ?? 0) + 1);
  });
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [4, 0])[0];
}
