import type { Span } from '../model/ranges';
import { lineChanges, newIndexes } from '../text/lineDiff';
import {
  areSame,
  checkCount,
  hasWords,
  holds,
  type Hunk,
  indentOf,
  isBlank,
  type Line,
  Refusal,
  type Splice,
  spliced,
  splitAt,
  type Target,
  textsOf,
} from './edit';
import { type Place, placeHunks } from './placeHunks';
import { gapKind, markedLines, uncutLine, withoutNumber, withoutNumbers } from './placeholders';
import { IRREGULAR_INDENTATION, type MatchedLine, reindenter } from './reindent';
import { LineSearch } from './search';
import { seenLines } from './sentVersions';

/** A search for a part of a line must be this much shorter than the line, or it may be the line before a change. */
const MIN_REST_OF_LINE = 30;

/** The file after all the hunks. Throws a `Refusal` if any of them has no place. */
export function applyHunks(target: Target, written: readonly Hunk[]): Line[] {
  const { lines } = target;
  const known = new Set(lines);
  const hunks = written
    .flatMap((hunk) => splitAtGaps(plain(hunk, lines, known), known))
    .filter(({ before, after }) => !areSame(before, after));
  checkCount(hunks);
  try {
    return applyTogether(lines, hunks, () => seenLines(target));
  } catch (error) {
    if (!(error instanceof Refusal) || hunks.length === 1) throw error;
    // A later hunk may look for what an earlier one wrote.
    try {
      return hunks.reduce(
        (result, hunk) => {
          const step = applyTogether(
            textsOf(result, lines),
            [{ ...hunk, index: undefined }],
            () => undefined,
          );
          return step.map((line) => (typeof line === 'number' ? (result[line] ?? '') : line));
        },
        spliced(lines.length, []),
      );
    } catch {
      throw error;
    }
  }
}

function applyTogether(
  lines: readonly string[],
  given: readonly Hunk[],
  seen: () => boolean[] | undefined,
): Line[] {
  const search = new LineSearch(lines);
  const hunks = given.map((hunk) => widenedToLine(hunk, search));
  const outcomes = placeHunks(search, hunks, seen);
  if (isRepeated(search, hunks, outcomes)) return spliced(lines.length, []);

  const splices = hunks.flatMap((hunk, at) => {
    const outcome = outcomes[at] as Place | Refusal;
    if (!(outcome instanceof Refusal)) return outcome.isDone ? [] : splicesOf(hunk, outcome, lines);
    throw hunks.length === 1
      ? outcome
      : new Refusal(`Edit ${at + 1} of ${hunks.length}: ${outcome.message}`, outcome.near);
  });
  const distinct: Splice[] = [];
  for (const splice of splices.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = distinct.at(-1);
    if (last?.start === splice.start && last.end === splice.end && areSame(last.lines, splice.lines))
      continue;
    if (last && splice.start < last.end) throw new Refusal('Two of its edits change the same lines.', [last]);
    distinct.push(splice);
  }
  return spliced(lines.length, distinct);
}

/** When an answer comes a second time, one hunk's search may match what another wrote, and a removal finds nothing. */
function isRepeated(
  search: LineSearch,
  hunks: readonly Hunk[],
  outcomes: readonly (Place | Refusal)[],
): boolean {
  const isDone = (outcome?: Place | Refusal): boolean =>
    !(outcome instanceof Refusal) && outcome?.isDone === true;
  if (!outcomes.some(isDone)) return false;
  const resultsOf = ({ after }: Hunk): Span[] =>
    after.some(hasWords) ? search.tiers.flatMap((find) => find(after)) : [];
  const written = hunks.filter((_, at) => isDone(outcomes[at])).flatMap(resultsOf);
  return hunks.every((hunk, at) => {
    const outcome = outcomes[at] as Place | Refusal;
    if (outcome instanceof Refusal) return !hunk.after.some(hasWords);
    if (isDone(outcome) || written.some((result) => holds(result, outcome))) return true;
    return hunk.after.length >= hunk.before.length && resultsOf(hunk).length > 0;
  });
}

/** Only the lines that differ are replaced, so those around them keep the file's own white space. */
function splicesOf({ before, after }: Hunk, place: Place, lines: readonly string[]): Splice[] {
  const real = lines.slice(place.start, place.end);
  const indexes = indexesIn(real, before).map((index) => (index < 0 ? index : index + place.start));
  const changes = lineChanges(before, after);
  const matchedIn = (start: number, end: number): MatchedLine[] =>
    before.slice(start, end).flatMap((line, offset) => {
      const match = lines[indexes[start + offset] ?? -1];
      return match === undefined || isBlank(line) ? [] : [[line, match] as const];
    });
  const matched = matchedIn(0, before.length);
  const reindent = reindenterFor(matched, after, lines);
  return changes.map(({ oldStart, oldEnd, newStart, newEnd }) => {
    const removed = indexes.slice(oldStart, oldEnd).filter((index) => index >= 0);
    const above = indexes.slice(0, oldStart).findLast((index) => index >= 0);
    const start = removed[0] ?? (above === undefined ? place.start : above + 1);
    const added = after.slice(newStart, newEnd);
    const texts = reindent
      ? added.map((line, offset) => reindent(line, newStart + offset))
      : likeReplaced(added, matchedIn(oldStart, oldEnd), place);
    return { start, end: (removed.at(-1) ?? start - 1) + 1, lines: texts };
  });
}

/** For each line of a search, its index among the lines that it matched; -1 for a blank line that the file lacks. */
function indexesIn(real: readonly string[], before: readonly string[]): number[] {
  const keysOf = (lines: readonly string[]): string[] => {
    let count = 0;
    return lines.map((line) => (isBlank(line) ? '' : String(count++)));
  };
  return newIndexes(lineChanges(keysOf(before), keysOf(real)), before.length);
}

function reindenterFor(
  matched: readonly MatchedLine[],
  after: readonly string[],
  lines: readonly string[],
): ((line: string, at: number) => string) | undefined {
  const [[written, real] = ['', ''], ...others] = matched;
  const isExact = ([a, b]: MatchedLine): boolean => indentOf(a) === indentOf(b);
  const first = after.findIndex((line) => !isBlank(line));
  // Only the search lost its indentation.
  if (!isExact([written, real]) && after[first]?.trimEnd() === real.trimEnd() && !after.includes(written))
    return (line) => line;
  // Only the first line did, as when a block's start is trimmed.
  const isRestIndented = others.every(isExact) && others.some(([line]) => indentOf(line) !== '');
  if (isRestIndented && indentOf(written) === '' && indentOf(real) !== '')
    return (line, at) => (at === first && indentOf(line) === '' ? indentOf(real) + line : line);
  return reindenter(matched, after, lines);
}

/** With no rule for the indentation, each new line can still take that of the one line that it replaces. */
function likeReplaced(added: readonly string[], replaced: readonly MatchedLine[], place: Place): string[] {
  const isOneForOne =
    added.length === replaced.length &&
    replaced.every(([written], at) => indentOf(written) === indentOf(added[at] ?? ''));
  if (isOneForOne) return added.map((line, at) => indentOf(replaced[at]?.[1] ?? '') + line.trimStart());
  if (added.every(isBlank)) return [...added];
  throw new Refusal(IRREGULAR_INDENTATION, [place]);
}

/** Without our line numbers, and with lines that the pack cut made whole. */
function plain(hunk: Hunk, lines: readonly string[], known: ReadonlySet<string>): Hunk {
  const numbered = withoutNumbers(hunk.before, known);
  const [before, after] = numbered
    ? [numbered.lines, hunk.after.map(withoutNumber)]
    : [hunk.before, hunk.after];
  const uncut = (line: string): string => uncutLine(line, lines);
  return {
    ...hunk,
    before: before.map(uncut),
    after: after.map(uncut),
    index: numbered?.index ?? hunk.index,
  };
}

/** A hunk with the same gaps or markers on both sides is one hunk for each stretch between them. */
function splitAtGaps(hunk: Hunk, known: ReadonlySet<string>): Hunk[] {
  const isGap = (line: string): boolean =>
    !known.has(line) && (markedLines(line) ?? gapKind(line)) !== undefined;
  const gaps = hunk.before.filter(isGap);
  if (gaps.length === 0) return [hunk];
  const trimmed = (lines: readonly string[]): string[] => lines.map((line) => line.trim());
  if (!areSame(trimmed(gaps), trimmed(hunk.after.filter(isGap))))
    throw new Refusal(
      `It looks for "${gaps[0]?.trim()}", which stands for other lines, and does not keep them.`,
    );
  const afters = splitAt(hunk.after, isGap);
  return splitAt(hunk.before, isGap).map((before, at) => ({
    ...hunk,
    before,
    after: afters[at] ?? [],
    index: at === 0 ? hunk.index : markedLines(gaps[at - 1] ?? '')?.end,
    isOrdered: true,
    atEnd: hunk.atEnd && at === gaps.length,
  }));
}

/** A search for a few words of one long line, such as a paragraph, becomes a search for that line. */
function widenedToLine(hunk: Hunk, { lines, tiers }: LineSearch): Hunk {
  const [part = '', ...rest] = hunk.before.map((line) => line.trim());
  const replacement = hunk.after.join('\n').trim();
  if (rest.length > 0 || !hasWords(part) || replacement === '') return hunk;
  if (hunk.after.length > 1 && tiers.some((find) => find(hunk.after).length > 0)) return hunk;
  const holding = (text: string): string[] => lines.filter((line) => line.includes(text));
  const isDone =
    holding(replacement).length === 1 &&
    holding(part).every((line) => line.includes(replacement) && !part.includes(replacement));
  const [words, other] = isDone ? [replacement, part] : [part, replacement];
  const [line = '', ...others] = holding(words);
  const [start = '', end = '', ...more] = line.split(words);
  const splitsWord =
    /\w\w/.test(start.slice(-1) + words.slice(0, 1)) || /\w\w/.test(words.slice(-1) + end.slice(0, 1));
  if (others.length + more.length > 0 || splitsWord || (start + end).trim().length < MIN_REST_OF_LINE)
    return hunk;
  const sides = [[line], (start + other + end).split('\n')];
  const [before = [], after = []] = isDone ? sides.reverse() : sides;
  return { ...hunk, before, after };
}
