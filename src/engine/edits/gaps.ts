// A file with gaps such as `// ... existing code ...`. Each stretch between them is placed by its unchanged first
// and last lines, and replaces all that lies between those.
import type { Span } from '../model/ranges';
import {
  areSame,
  checkCount,
  isBlank,
  type Line,
  Refusal,
  spliced,
  splitAt,
  type Target,
  withoutBlankEnds,
} from './edit';
import { type Placement, type Stretch, StretchPlacer } from './placeStretch';
import { LineSearch } from './search';
import { checkAgainstSent } from './sentVersions';

/** Up to this many lines beyond a stretch with no gap after it may be meant to go. More are meant to stay. */
const DOUBTFUL_REMAINDER = 30;

export function applyGaps(
  target: Target,
  written: readonly string[],
  isGap: (line: string) => boolean,
): Line[] {
  const file = target.lines;
  const stretches = stretchesOf(written, isGap);
  checkCount(stretches);
  const placer = new StretchPlacer(file);
  const candidates = inOrder(stretches.map((stretch) => placer.placementsOf(stretch)));
  const placed: (Placement | undefined)[] = stretches.map(() => undefined);
  const possible = (at: number): Placement[] => {
    const from = placed.slice(0, at).findLast(Boolean)?.end ?? 0;
    const to = placed.slice(at + 1).find(Boolean)?.start ?? file.length;
    return (candidates[at] ?? []).filter(({ start, end }) => from <= start && end <= to);
  };
  // The stretches that are clear on their own narrow down the others.
  for (let before = -1; before < placed.filter(Boolean).length;) {
    before = placed.filter(Boolean).length;
    const clear = stretches.map((_, at) => placed[at] ?? placer.clearBest(possible(at)));
    for (const [at, best] of clear.entries()) if (best && possible(at).includes(best)) placed[at] = best;
  }

  const hasGaps = written.some(isGap);
  const splices = stretches.flatMap((stretch, at) => {
    const placement = placed[at];
    const likeliest = placement ?? possible(at)[0];
    if (hasGaps && likeliest) checkEdges(stretch, likeliest, file);
    if (!placement) throw unplaced(stretch, possible(at), file);
    return placement.splices;
  });
  const bottom = file.findLastIndex((line) => !isBlank(line)) + 1;
  const blankEnd = written.slice(written.findLastIndex((line) => !isBlank(line)) + 1);
  const reachesEnd = hasGaps && stretches.at(-1)?.closes === true && placed.at(-1)?.end === bottom;
  if (reachesEnd && !areSame(blankEnd, file.slice(bottom)))
    splices.push({ start: bottom, end: file.length, lines: blankEnd });
  checkAgainstSent(target, splices);
  return spliced(file.length, splices);
}

function stretchesOf(lines: readonly string[], isGap: (line: string) => boolean): Stretch[] {
  const groups = splitAt(lines, isGap);
  return groups
    .map((group, at) => ({
      lines: withoutBlankEnds(group),
      opens: at === 0,
      closes: at === groups.length - 1,
    }))
    .filter((stretch) => stretch.lines.length > 0);
}

/** Without the placements that leave no room for the stretch above or the one below. */
function inOrder(candidates: readonly (readonly Placement[])[]): Placement[][] {
  return candidates.map((placements, at) => {
    const [above = [], below = []] = [candidates[at - 1], candidates[at + 1]];
    const from = above.length > 0 ? Math.min(...above.map(({ end }) => end)) : 0;
    const to = below.length > 0 ? Math.max(...below.map(({ start }) => start)) : Infinity;
    return placements.filter(({ start, end }) => from <= start && end <= to);
  });
}

function unplaced({ lines }: Stretch, rivals: readonly Placement[], file: readonly string[]): Refusal {
  const which = `The lines from "${lines[0]?.trim().slice(0, 60)}" on`;
  return rivals.length > 1
    ? new Refusal(`${which} fit in several places.`, rivals.slice(0, 2))
    : new Refusal(
        `${which} do not start and end with unchanged lines that show where they go.`,
        new LineSearch(file).nearest(lines),
      );
}

/** With no gap before the first stretch or after the last, the lines beyond may be meant to go or to stay. */
function checkEdges(
  { opens, closes }: Stretch,
  { start, end, splices }: Placement,
  file: readonly string[],
): void {
  const beyond: Span[] = [
    ...(opens ? [{ start: 0, end: start }] : []),
    ...(closes ? [{ start: end, end: file.length }] : []),
  ];
  for (const span of beyond) {
    const { length } = file.slice(span.start, span.end).filter((line) => !isBlank(line));
    if (length > 0 && (length <= DOUBTFUL_REMAINDER || splices.length === 0)) {
      const where = span.start === 0 ? 'above its first' : 'below its last';
      throw new Refusal(`It does not say whether the lines ${where} line are to stay.`, [span]);
    }
  }
}
