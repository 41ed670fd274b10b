// A whole file in an answer: its markers stand for lines of the version that was sent, and it is merged with
// whatever has changed since.
import { sum } from '../model/numbers';
import type { Span } from '../model/ranges';
import { type Change, lineChanges, newIndexes } from '../text/lineDiff';
import {
  areSame,
  describeLines,
  type FileText,
  hasWords,
  type Line,
  Refusal,
  type Splice,
  spliced,
  type Target,
  textsOf,
} from './edit';
import { markedLines } from './placeholders';
import { changedSince, hashesOf, neverSeen, type SentVersion, sizeOf, versionsOf } from './sentVersions';

/** The answer's lines between two markers, and the lines of the base that they stand against. */
interface Stretch extends Span {
  readonly lines: readonly string[];
}

interface Reading {
  readonly base: SentVersion;
  /** Of the base. */
  readonly splices: readonly (Splice & { readonly lines: readonly string[] })[];
  readonly size: number;
}

/** With no record, a longer removal beside markers may be a marker that the model dropped. */
const MAX_UNRECORDED_REMOVAL = 30;

/** Undefined if the block is not the whole file. */
export function applyWholeFile(target: Target, { lines, claim }: FileText): Line[] | undefined {
  const known = new Set(target.lines);
  const markers = lines.map((line) => (known.has(line) ? undefined : markedLines(line)));
  const hasMarkers = markers.some(Boolean);
  const current: SentVersion = { hashes: hashesOf(target.lines), cuts: [], unseen: [] };
  const sent = versionsOf(target);
  const readingsOf = (bases: readonly SentVersion[]): Reading[] =>
    bases.flatMap((base) => read(base, lines, markers) ?? []).sort((a, b) => a.size - b.size);
  // The pack may have come from elsewhere, so the file as it is remains a base if no record explains the markers.
  const [reading = readingsOf([current])[0]] = readingsOf([
    ...sent,
    ...(target.isAsApplied && !hasMarkers ? [current] : []),
  ]);
  if (!reading) {
    const marker = markers.find(Boolean) ?? { start: 0, end: 0 };
    const near = {
      start: Math.max(0, marker.start - 3),
      end: Math.min(target.lines.length, marker.start + 3),
    };
    throw new Refusal(
      'Its markers of omitted lines agree neither with the file nor with a version that was sent.',
      [near],
    );
  }

  const { base, splices } = reading;
  if (splices.length === 0) return spliced(target.lines.length, []);
  const textOf = new Map(target.lines.map((line, at) => [current.hashes[at], line]));
  const isWordy = base.hashes.map((hash) => hasWords(textOf.get(hash) ?? 'gone'));
  if (!coversFile(isWordy, splices, claim)) return undefined;
  const theirs = lineChanges(base.hashes, current.hashes);
  const now = (span: Span): Span => ({ start: shifted(theirs, span.start), end: shifted(theirs, span.end) });
  for (const cut of base.unseen) {
    // A model that repeats most of a cut got it in another way, such as by a tool.
    const removed = sum(
      splices.map(({ start, end }) => countTrue(isWordy, Math.max(start, cut.start), Math.min(end, cut.end))),
    );
    if (removed > countTrue(isWordy, cut.start, cut.end) / 3) throw neverSeen(now(cut));
  }
  const dropped = splices.find(
    ({ start, end, lines: added }) => end - start - added.length > MAX_UNRECORDED_REMOVAL,
  );
  if (dropped && hasMarkers && base === current)
    throw new Refusal(
      `It would remove ${describeLines(dropped)}, and nothing shows that the model saw them.`,
      [dropped],
    );
  return spliced(target.lines.length, rebased(reading, theirs, current.hashes));
}

/** Undefined if the markers do not fit this base. */
function read(
  base: SentVersion,
  lines: readonly string[],
  markers: readonly (Span | undefined)[],
): Reading | undefined {
  const stretches: Stretch[] = [];
  let [from, start] = [0, 0];
  for (const [at, marker] of markers.entries()) {
    if (!marker) continue;
    if (marker.start < start || marker.end <= marker.start || marker.end > base.hashes.length)
      return undefined;
    stretches.push({ start, end: marker.start, lines: lines.slice(from, at) });
    [from, start] = [at + 1, marker.end];
  }
  stretches.push({ start, end: base.hashes.length, lines: lines.slice(from) });

  const changes = stretches.map((stretch) =>
    lineChanges(base.hashes.slice(stretch.start, stretch.end), hashesOf(stretch.lines)),
  );
  const fits = stretches.slice(1).every((below, at) => {
    const above = stretches[at] as Stretch;
    const wasSent = base.cuts.some((cut) => cut.start === above.end && cut.end === below.start);
    return (
      wasSent ||
      (agrees(base, above, changes[at] ?? [], 'end') && agrees(base, below, changes[at + 1] ?? [], 'start'))
    );
  });
  const splices = stretches.flatMap((stretch, at) =>
    (changes[at] ?? []).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
      start: stretch.start + oldStart,
      end: stretch.start + oldEnd,
      lines: stretch.lines.slice(newStart, newEnd),
    })),
  );
  return fits ? { base, splices, size: sizeOf(changes.flat()) } : undefined;
}

/** Whether a stretch has the base's own lines beside a marker, up to the first with words. New lines may stand between. */
function agrees(
  { hashes }: SentVersion,
  { start, end, lines }: Stretch,
  changes: readonly Change[],
  side: 'start' | 'end',
): boolean {
  const indexes = newIndexes(changes, end - start);
  const outward = side === 'start' ? indexes : indexes.toReversed();
  const firstWords = outward.findIndex((index) => hasWords(lines[index] ?? ''));
  if (outward.slice(0, firstWords < 0 ? undefined : firstWords).includes(-1)) return false;
  // Lines that seem new, but are the marker's own first or last, show that the file has shifted.
  const added = hashesOf(side === 'start' ? lines.slice(0, outward[0]) : lines.slice((outward[0] ?? -1) + 1));
  const edge =
    side === 'start'
      ? hashes.slice(Math.max(0, start - added.length), start)
      : hashes.slice(end, end + added.length);
  return added.length === 0 || !areSame(added, edge);
}

/** A fragment lacks the file's start or end, or most of it. */
function coversFile(
  isWordy: readonly boolean[],
  splices: Reading['splices'],
  claim: FileText['claim'],
): boolean {
  const total = countTrue(isWordy, 0, isWordy.length);
  const removed = sum(splices.map(({ start, end }) => countTrue(isWordy, start, end)));
  const lostIn = (some: Reading['splices']): number =>
    sum(some.map(({ start, end, lines }) => countTrue(isWordy, start, end) - lines.filter(hasWords).length));
  const kept = spliced(isWordy.length, splices).filter(
    (line) => typeof line === 'number' && isWordy[line],
  ) as number[];
  const lostAbove = lostIn(splices.filter(({ end }) => end <= (kept[0] ?? 0)));
  const lostBelow = lostIn(splices.filter(({ start }) => start > (kept.at(-1) ?? -1)));
  const [atEnds, lost] = [Math.max(lostAbove, lostBelow), lostIn(splices)];
  if (total === 0) return true;
  if (claim === 'whole') {
    const keepsEnds = atEnds <= Math.max(2, Math.min(total * 0.25, 20));
    const isMostlyRewritten = removed - lost > total * 0.5;
    return lost <= total * 0.5 && (keepsEnds || isMostlyRewritten);
  }
  const isRewrite = removed > total * 0.7;
  if (isRewrite) return claim === 'labelled' && total <= 5 && lost <= 0;
  return atEnds <= Math.min(2, total * 0.1) && lost <= total * 0.4;
}

/** Moves the answer's changes past those made to the file since. As in git, changes that touch conflict. */
function rebased(
  { base: { hashes }, splices }: Reading,
  theirs: readonly Change[],
  current: readonly string[],
): Splice[] {
  if (theirs.length === 0) return [...splices];
  const resultOf = (some: readonly Splice[]): string[] => textsOf(spliced(hashes.length, some), hashes);
  const ours = splices.map((splice) => ({ ...splice, lines: hashesOf(splice.lines) }));
  if (areSame(resultOf(ours), current)) return [];
  const others = theirs.map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    start: oldStart,
    end: oldEnd,
    lines: current.slice(newStart, newEnd),
  }));
  const reaches = others.map((other) => reachOf(other, hashes));
  return splices.flatMap((splice, at) => {
    const own = ours[at] as Stretch;
    const reach = reachOf(own, hashes);
    const touching = others.filter(
      (_, index) => (reaches[index]?.start ?? 0) <= reach.end && reach.start <= (reaches[index]?.end ?? 0),
    );
    const start = shifted(theirs, splice.start);
    if (touching.length === 0) return { ...splice, start, end: start + splice.end - splice.start };
    if (areSame(resultOf([own]), resultOf(touching))) return [];
    throw changedSince({ start, end: Math.max(start + 1, shifted(theirs, splice.end)) });
  });
}

/** Among repeated lines, an insertion or a removal could as well have been found a little higher or lower. */
function reachOf({ start, end, lines }: Stretch, hashes: readonly string[]): Span {
  const moved = start === end ? lines : lines.length === 0 ? hashes.slice(start, end) : [];
  let [up, down] = [0, 0];
  while (moved.length > 0 && hashes[start - 1 - up] === moved.at(-1 - (up % moved.length))) up++;
  while (moved.length > 0 && hashes[end + down] === moved[down % moved.length]) down++;
  return { start: start - up, end: end + down };
}

function shifted(changes: readonly Change[], index: number): number {
  const last = changes.findLast(({ oldEnd }) => oldEnd <= index);
  return index + (last ? last.newEnd - last.oldEnd : 0);
}

function countTrue(flags: readonly boolean[], start: number, end: number): number {
  return start < end ? flags.slice(start, end).filter(Boolean).length : 0;
}
