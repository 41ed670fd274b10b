// A file with gaps such as `// ... existing code ...`. Each stretch between them is placed by its unchanged first
// and last lines, and replaces all that lies between those.
import { sum } from '../model/numbers';
import type { Span } from '../model/ranges';
import { lineChanges } from '../text/lineDiff';
import {
  areSame,
  hasWords,
  indentOf,
  isBlank,
  type Line,
  Refusal,
  type Splice,
  spliced,
  type Target,
  textsOf,
  withoutBlankEnds,
} from './edit';
import { blockEnd, LineSearch, similarity } from './search';
import { checkAgainstSent } from './sentVersions';

interface Stretch {
  readonly lines: readonly string[];
  /** No gap comes before it, or after it. */
  readonly opens: boolean;
  readonly closes: boolean;
}

interface Placement extends Span {
  readonly splices: readonly Splice[];
  /** The weight of the lines that stay. */
  readonly kept: number;
  readonly removed: number;
  /** It is one block from its header to its end, so the indentation confirms where it stops. */
  readonly isBlock: boolean;
}

/** The start or the end of a placement, and the weight of the unchanged lines there. */
interface Anchor {
  readonly index: number;
  readonly weight: number;
}

/** A stretch that would remove more has more likely lost a gap. */
const MAX_REMOVED_LINES = 40;
const MAX_CANDIDATES = 40;
const REMOVAL_PENALTY = 0.3;
/** Up to this many lines beyond a stretch with no gap after it may be meant to go. More are meant to stay. */
const DOUBTFUL_REMAINDER = 30;

export function applyGaps(
  target: Target,
  written: readonly string[],
  isGap: (line: string) => boolean,
): Line[] {
  const file = target.lines.map((line) => line.trimEnd());
  const stretches = stretchesOf(written, isGap);
  const candidates = stretches.map((stretch) => placementsOf(stretch, file));
  const placed: (Placement | undefined)[] = stretches.map(() => undefined);
  const possible = (at: number): Placement[] => {
    const from = placed.slice(0, at).findLast(Boolean)?.end ?? 0;
    const to = placed.slice(at + 1).find(Boolean)?.start ?? file.length;
    return (candidates[at] ?? []).filter(({ start, end }) => from <= start && end <= to);
  };
  // The stretches that are clear on their own narrow down the others.
  for (let before = -1; before < placed.filter(Boolean).length;) {
    before = placed.filter(Boolean).length;
    const clear = stretches.map((_, at) => placed[at] ?? clearBest(possible(at), candidates[at]?.[0], file));
    for (const [at, best] of clear.entries()) if (best && possible(at).includes(best)) placed[at] = best;
  }

  const splices = stretches.flatMap((stretch, at) => {
    const placement = placed[at];
    if (placement)
      checkEdges(stretch, placement, file, stretches.length > 1 || !stretch.opens || !stretch.closes);
    // Unchanged lines that only give the reader a bearing may stand anywhere.
    if (placement ?? possible(at)[0]?.splices.length === 0) return placement?.splices ?? [];
    const rivals = possible(at).slice(0, 2);
    const which = `The lines from “${stretch.lines[0]?.trim().slice(0, 60)}” on`;
    throw rivals.length > 1
      ? new Refusal(`${which} fit in several places.`, rivals)
      : new Refusal(
          `${which} do not start and end with unchanged lines that show where they go.`,
          new LineSearch(file).nearest(stretch.lines),
        );
  });
  checkAgainstSent(target, splices);
  return spliced(file.length, splices);
}

function stretchesOf(lines: readonly string[], isGap: (line: string) => boolean): Stretch[] {
  const groups: string[][] = [[]];
  for (const line of lines) {
    if (isGap(line)) groups.push([]);
    else groups.at(-1)?.push(line);
  }
  return groups
    .map((group, at) => ({
      lines: withoutBlankEnds(group),
      opens: at === 0,
      closes: at === groups.length - 1,
    }))
    .filter((stretch) => stretch.lines.length > 0);
}

/** Best first. */
function placementsOf({ lines, opens, closes }: Stretch, file: readonly string[]): Placement[] {
  const keys = lines.map((line) => line.trimEnd());
  const starts = anchorsOf(keys, file);
  const ends = anchorsOf(keys.toReversed(), file.toReversed()).map(({ index, weight }) => ({
    index: file.length - index,
    weight,
  }));
  const [top, bottom] = [
    file.findIndex((line) => line !== ''),
    file.findLastIndex((line) => line !== '') + 1,
  ];
  if (opens && keys[0] !== file[top]) starts.push({ index: Math.max(0, top), weight: 0 });
  if (closes && keys.at(-1) !== file[bottom - 1]) ends.push({ index: bottom, weight: 0 });
  const isOneBlock = keys.length > 1 && blockEnd(keys, 0) === keys.length;
  // A rewritten definition needs no line after it.
  if (isOneBlock && ends.length === 0 && /\b(?:def|function|func|fn)\b/.test(keys[0] ?? ''))
    ends.push(...starts.map(({ index }) => ({ index: blockEnd(file, index), weight: 0 })));

  const pairs = starts.flatMap((start) =>
    ends.flatMap((end) => {
      const excess = end.index - start.index - keys.length;
      const isOpen = start.weight === 0 || end.weight === 0;
      if (
        end.index <= start.index ||
        excess > (isOpen ? 3 : 5 * MAX_REMOVED_LINES) ||
        start.weight + end.weight < 1
      )
        return [];
      return {
        start: start.index,
        end: end.index,
        promise: start.weight + end.weight - Math.abs(excess) / 1_000,
      };
    }),
  );
  return pairs
    .sort((a, b) => b.promise - a.promise)
    .slice(0, MAX_CANDIDATES)
    .map(({ start, end }): Placement => {
      const splices = lineChanges(file.slice(start, end), keys).map(
        ({ oldStart, oldEnd, newStart, newEnd }) => ({
          start: start + oldStart,
          end: start + oldEnd,
          lines: lines.slice(newStart, newEnd),
        }),
      );
      const gone = splices.flatMap((splice) => file.slice(splice.start, splice.end));
      const kept = weightOf(file.slice(start, end)) - weightOf(gone);
      return {
        start,
        end,
        splices,
        kept,
        removed: gone.length,
        isBlock: isOneBlock && blockEnd(file, start) === end,
      };
    })
    .sort((a, b) => scoreOf(b) - scoreOf(a));
}

/** Every place where the file has the stretch's first lines. The heaviest few are enough. */
function anchorsOf(keys: readonly string[], file: readonly string[]): Anchor[] {
  const anchors: Anchor[] = [];
  for (
    let index = file.indexOf(keys[0] ?? '');
    index >= 0 && anchors.length < 20_000;
    index = file.indexOf(keys[0] ?? '', index + 1)
  ) {
    let length = 1;
    while (length < Math.min(keys.length, 50) && file[index + length] === keys[length]) length++;
    anchors.push({ index, weight: weightOf(keys.slice(0, length)) });
  }
  return anchors.sort((a, b) => b.weight - a.weight).slice(0, 1_000);
}

/** The best placement, unless another keeps as many lines and gives another result. `ideal` ignores the neighbours. */
function clearBest(
  [best, ...others]: readonly Placement[],
  ideal: Placement | undefined,
  file: readonly string[],
): Placement | undefined {
  if (!best || !ideal || best.kept < ideal.kept || best.kept < 1) return undefined;
  if (best.splices.some(({ start, end, lines }) => end - start - lines.length > MAX_REMOVED_LINES))
    return undefined;
  const resultOf = ({ splices }: Placement): string[] => textsOf(spliced(file.length, splices), file);
  const isRival = (other: Placement): boolean => {
    const onlyRunsOn = other.start === best.start && other.end > best.end;
    if (other.kept < best.kept || (onlyRunsOn && best.isBlock && best.splices.length > 0)) return false;
    return best.splices.length === 0 && other.splices.length === 0
      ? true
      : !areSame(resultOf(other), resultOf(best));
  };
  return others.some(isRival) || hasDoubtfulEdge(best, file) ? undefined : best;
}

/** A change beside nothing but a bracket is in doubt if its new lines resemble those just beyond that bracket. */
function hasDoubtfulEdge({ start, end, splices, isBlock }: Placement, file: readonly string[]): boolean {
  const [first, last] = [splices[0], splices.at(-1)];
  if (!first || !last || isBlock) return false;
  const resembles = ({ lines }: Splice, beyond: readonly string[]): boolean =>
    lines.some(
      (line) =>
        typeof line === 'string' &&
        hasWords(line) &&
        beyond.some((old) => indentOf(old) === indentOf(line) && similarity(old, line) > 0.6),
    );
  return (
    (!file.slice(start, first.start).some(hasWords) &&
      resembles(first, file.slice(Math.max(0, start - first.lines.length), start))) ||
    (!file.slice(last.end, end).some(hasWords) && resembles(last, file.slice(end, end + last.lines.length)))
  );
}

/** With no gap before the first stretch or after the last, the lines beyond may be meant to go or to stay. */
function checkEdges(
  { opens, closes }: Stretch,
  { start, end, splices }: Placement,
  file: readonly string[],
  hasGaps: boolean,
): void {
  const beyond: Span[] = [
    ...(opens ? [{ start: 0, end: start }] : []),
    ...(closes ? [{ start: end, end: file.length }] : []),
  ];
  for (const span of hasGaps ? beyond : []) {
    const { length } = withoutBlankEnds(file.slice(span.start, span.end));
    if (length > 0 && (length <= DOUBTFUL_REMAINDER || splices.length === 0)) {
      const where = span.start === 0 ? 'above its first' : 'below its last';
      throw new Refusal(`It does not say whether the lines ${where} line are to stay.`, [span]);
    }
  }
}

function weightOf(lines: readonly string[]): number {
  return sum(lines.map((line) => (hasWords(line) ? 1 : isBlank(line) ? 0.125 : 0.25)));
}

function scoreOf({ kept, removed }: Placement): number {
  return kept - removed * REMOVAL_PENALTY;
}
