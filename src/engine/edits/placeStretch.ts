// Where one stretch of a file with gaps goes. Every reading of it gets a score for how plausible an edit it is, and
// the best counts only if it is well ahead of all that would give another text.
import { append } from '../model/multimap';
import { sum } from '../model/numbers';
import type { Span } from '../model/ranges';
import { lineChanges } from '../text/lineDiff';
import { areSame, hasWords, indentOf, isBlank, type Splice, spliced, textsOf } from './edit';
import { blockEnd, similarity } from './search';

export interface Stretch {
  readonly lines: readonly string[];
  /** No gap comes before it, or after it. */
  readonly opens: boolean;
  readonly closes: boolean;
}

export interface Placement extends Span {
  readonly splices: readonly Splice[];
  readonly score: number;
  /** How many lines are unchanged at its start and at its end. */
  readonly context: Context;
  /** It ends with a block whose header is unchanged, so the indentation confirms where it stops. */
  readonly endsBlock: boolean;
}

type Context = readonly [above: number, below: number];

/** The start or the end of a placement. */
interface Anchor {
  readonly index: number;
  /** How many lines of the stretch are unchanged from there on, and their weight. */
  readonly length: number;
  readonly weight: number;
}

/** A stretch that would remove more has more likely lost a gap. */
const MAX_REMOVED_LINES = 40;
/** Each candidate costs a diff of the stretch. */
const MAX_ADDED_LINES = 5_000;
const MAX_ANCHORS = 300;
const MAX_ANCHOR_LENGTH = 50;
const MAX_CANDIDATES = 40;

// The parts of a score, whose unit is a line with words that the file has once.
const CHANGE_COST = 0.5;
const REMOVAL_COST = 0.4;
/** For each unchanged line at an end of the stretch, up to as many as models give for a bearing. */
const CONTEXT_BONUS = 0.75;
const USUAL_CONTEXT = 3;
const MIN_LEAD = 1;
const FEW_LINES = 3;

export class StretchPlacer {
  private readonly file: readonly string[];
  private readonly positions = new Map<string, number[]>();

  constructor(private readonly lines: readonly string[]) {
    this.file = lines.map((line) => line.trimEnd());
    this.file.forEach((line, at) => append(this.positions, line, at));
  }

  /** Best first. */
  placementsOf({ lines, opens, closes }: Stretch): Placement[] {
    const { file } = this;
    if (lines.length > file.length + MAX_ADDED_LINES) return [];
    const keys = lines.map((line) => line.trimEnd());
    const [starts, ends] = [this.anchorsOf(keys, 1), this.anchorsOf(keys.toReversed(), -1)];
    const [top, bottom] = [Math.max(0, file.findIndex(Boolean)), file.findLastIndex(Boolean) + 1];
    const bare = (index: number): Anchor => ({ index, length: 0, weight: 0 });
    if (opens && keys[0] !== file[top]) starts.push(bare(top));
    if (closes && keys.at(-1) !== file[bottom - 1]) ends.push(bare(bottom));
    const header = lastHeaderOf(keys);
    const headers = this.positions.get(keys[header] ?? '\n') ?? [];
    // A rewritten definition needs no line after it.
    if (header === 0 && ends.length === 0 && /\b(?:def|function|func|fn)\b/.test(keys[0] ?? ''))
      ends.push(...starts.map(({ index }) => bare(blockEnd(file, index))));

    const pairs = starts.flatMap((first) =>
      ends.flatMap((last) => {
        const [start, end] = [first.index, last.index];
        const excess = end - start - keys.length;
        const isOpen = first.length === 0 || last.length === 0;
        if (end <= start || excess > (isOpen ? 3 : 5 * MAX_REMOVED_LINES)) return [];
        const contextOf = ({ length }: Anchor, isEdge: boolean): number =>
          isEdge ? USUAL_CONTEXT : Math.min(length, end - start);
        const context: Context = [
          contextOf(first, opens && start === top),
          contextOf(last, closes && end === bottom),
        ];
        const promise = CONTEXT_BONUS * counted(context) + first.weight + last.weight - removalCost(excess);
        return { start, end, context, promise };
      }),
    );
    return pairs
      .sort((a, b) => b.promise - a.promise)
      .slice(0, MAX_CANDIDATES)
      .map(({ start, end, context }): Placement => {
        const old = file.slice(start, end);
        const splices = lineChanges(this.lines.slice(start, end), lines).map(
          ({ oldStart, oldEnd, newStart, newEnd }) => ({
            start: start + oldStart,
            end: start + oldEnd,
            lines: lines.slice(newStart, newEnd),
          }),
        );
        const score =
          CONTEXT_BONUS * counted(context) +
          this.weightOf(old) -
          sum(splices.map((splice) => this.costOf(splice)));
        const ownHeader = headers.find((at) => start <= at && at < end);
        const endsBlock = ownHeader !== undefined && blockEnd(file, ownHeader) === end;
        return { start, end, splices, score, context, endsBlock };
      })
      .sort((a, b) => b.score - a.score);
  }

  /** The first of the placements, if it is safe to take. */
  clearBest([best, ...others]: readonly Placement[]): Placement | undefined {
    if (!best || !this.keepsWords(best) || this.hasDoubtfulEdge(best) || this.endsInOtherBlock(best))
      return undefined;
    if (best.splices.some(({ start, end, lines }) => end - start - lines.length > MAX_REMOVED_LINES))
      return undefined;
    // Beside a plain insertion, a reading that would join the start of one block to the end of another is seldom meant.
    const isFarFetched = (other: Placement): boolean =>
      best.splices.length > 0 && removedBy(best) === 0 && this.endsInOtherBlock(other);
    return others.some(
      (other) => isRival(other, best) && !isFarFetched(other) && !this.haveSameResult(best, other),
    )
      ? undefined
      : best;
  }

  /** The places of the stretch's first lines, or with a `step` of -1 of its last. The heaviest are enough. */
  private anchorsOf(keys: readonly string[], step: 1 | -1): Anchor[] {
    const most = Math.min(keys.length, MAX_ANCHOR_LENGTH);
    const weights = keys.slice(0, most).map((key) => this.weightOf([key]));
    const anchors = (this.positions.get(keys[0] ?? '') ?? []).map((at) => {
      let length = 1;
      while (length < most && this.file[at + length * step] === keys[length]) length++;
      return { index: step > 0 ? at : at + 1, length, weight: sum(weights.slice(0, length)) };
    });
    return anchors.sort((a, b) => b.weight - a.weight).slice(0, MAX_ANCHORS);
  }

  /** A line that the file has many times says little about a place. */
  private weightOf(lines: readonly string[]): number {
    const weight = (line: string): number => (hasWords(line) ? 1 : isBlank(line) ? 0.1 : 0.25);
    return sum(lines.map((line) => weight(line) / (this.positions.get(line)?.length === 1 ? 1 : 2)));
  }

  private costOf({ start, end }: Splice): number {
    return CHANGE_COST + this.weightOf(this.file.slice(start, end)) + removalCost(end - start);
  }

  private keepsWords({ start, end, splices }: Placement): boolean {
    const wordsIn = (span: Span): number => this.file.slice(span.start, span.end).filter(hasWords).length;
    return wordsIn({ start, end }) > sum(splices.map(wordsIn));
  }

  private haveSameResult(a: Placement, b: Placement): boolean {
    const [from, to] = [Math.min(a.start, b.start), Math.max(a.end, b.end)];
    const resultOf = ({ splices }: Placement): string[] => {
      const moved = splices.map((splice) => ({
        ...splice,
        start: splice.start - from,
        end: splice.end - from,
      }));
      return textsOf(spliced(to - from, moved), this.lines.slice(from, to));
    };
    return areSame(resultOf(a), resultOf(b));
  }

  /** Whether it removes the start of a later block, and only that block's last lines show where it ends. */
  private endsInOtherBlock({ splices, end }: Placement): boolean {
    const { file } = this;
    return splices.some((splice) => {
      const depths = file
        .slice(splice.end, end)
        .filter(hasWords)
        .map((line) => indentOf(line).length);
      for (let at = splice.start + 1; at < splice.end; at++) {
        const line = file[at] ?? '';
        const isHeader = file[at - 1] === '' && hasWords(line);
        const holdsRest = isHeader && depths.every((depth) => depth > indentOf(line).length);
        if (holdsRest && blockEnd(file, at) > splice.end) return true;
      }
      return false;
    });
  }

  /** A change beside nothing but a bracket is in doubt if its new lines resemble those just beyond that bracket. */
  private hasDoubtfulEdge({ start, end, splices, endsBlock }: Placement): boolean {
    const { file } = this;
    const [first, last] = [splices[0], splices.at(-1)];
    if (!first || !last) return false;
    const resembles = ({ lines }: Splice, beyond: readonly string[]): boolean =>
      textsOf(lines.slice(0, MAX_ANCHOR_LENGTH), file)
        .filter(hasWords)
        .some((line) =>
          beyond.some((old) => indentOf(old) === indentOf(line) && similarity(old, line) > 0.6),
        );
    const reach = ({ lines }: Splice): number => Math.min(lines.length, MAX_ANCHOR_LENGTH);
    const isBareAbove = !file.slice(start, first.start).some(hasWords);
    const isBareBelow = !endsBlock && !file.slice(last.end, end).some(hasWords);
    return (
      (isBareAbove && resembles(first, file.slice(Math.max(0, start - reach(first)), start))) ||
      (isBareBelow && resembles(last, file.slice(end, end + reach(last))))
    );
  }
}

/** The index of the line that opens the outermost block with which the lines end, or -1. */
function lastHeaderOf(lines: readonly string[]): number {
  let [header, least] = [-1, Infinity];
  for (const [at, line] of lines.entries()) {
    const depth = indentOf(line).length;
    if (hasWords(line) && depth <= least) [header, least] = [at, depth];
  }
  return header < lines.length - 1 && blockEnd(lines, header) === lines.length ? header : -1;
}

/** Whether another placement is too plausible to pass over. */
function isRival(other: Placement, best: Placement): boolean {
  const isUnchanged = best.splices.length === 0;
  const lessContext = counted(best.context) - counted(other.context);
  const onlyRunsOn = other.start === best.start && other.end > best.end;
  if (onlyRunsOn && best.endsBlock && (!isUnchanged || lessContext > 0)) return false;
  // However alike the lines between are, the same bearings fit both. And a stretch is seldom there for nothing.
  if (lessContext <= (isUnchanged ? 1 : 0)) return true;
  // New code often repeats old code, which then passes for more context around a rewrite.
  const spares = removedBy(best) - removedBy(other);
  if (spares > FEW_LINES && counted(other.context, 2) >= counted(best.context, 2)) return true;
  return best.score - other.score < MIN_LEAD;
}

function counted([above, below]: Context, most = USUAL_CONTEXT): number {
  return Math.min(above, most) + Math.min(below, most);
}

function removedBy({ splices }: Placement): number {
  return sum(splices.map(({ start, end }) => end - start));
}

/** A long removal is hardly less likely than a short one. */
function removalCost(count: number): number {
  return REMOVAL_COST * Math.log2(1 + Math.max(0, count));
}
