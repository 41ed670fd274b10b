// Compares a file with the versions of it that the model was sent, of which only line hashes are known.
import { sum } from '../model/numbers';
import { type LineRange, type Span, subtractRanges } from '../model/ranges';
import { type SentFile, shortHash, splitHashes, UNHASHED } from '../sent/record';
import { type Change, lineChanges, newIndexes } from '../text/lineDiff';
import { describeLines, hasWords, Refusal, type Splice, type Target } from './edit';

export interface SentVersion {
  readonly hashes: readonly string[];
  /** The stretches that a marker stood for, in any pack of this version. */
  readonly cuts: readonly Span[];
  /** The stretches that were in no pack of this version. */
  readonly unseen: readonly Span[];
}

export function hashesOf(lines: readonly string[]): string[] {
  return lines.map((line) => shortHash(line));
}

/** Newest first. */
export function versionsOf({ versions, lines }: Target): SentVersion[] {
  const current = hashesOf(lines);
  return [...new Set(versions.map((version) => version.lines))].map((joined) => {
    const packs = versions.filter((version) => version.lines === joined);
    const hashes = withAllowedSecrets(splitHashes(joined), current);
    const all: LineRange[] = [[1, hashes.length]];
    const spanOf = ([first, last]: LineRange): Span => ({ start: first - 1, end: last });
    const unseenIn = (left: readonly LineRange[], { seen }: SentFile): LineRange[] =>
      subtractRanges(left, seen);
    return {
      hashes,
      cuts: packs.flatMap(({ shown }) => subtractRanges(all, shown)).map(spanOf),
      unseen: packs.reduce(unseenIn, all).map(spanOf),
    };
  });
}

export function sizeOf(changes: readonly Change[]): number {
  return sum(changes.map(({ oldStart, oldEnd, newStart, newEnd }) => oldEnd - oldStart + newEnd - newStart));
}

/** Whether each line of the file as it is now has been shown to the model. Undefined with no record. */
export function seenLines(target: Target): boolean[] | undefined {
  const versions = versionsOf(target);
  if (versions.length === 0) return undefined;
  const seen = target.lines.map(() => false);
  const current = hashesOf(target.lines);
  for (const { hashes, unseen } of versions) {
    const indexes = newIndexes(lineChanges(hashes, current), hashes.length);
    for (const { start, end } of unseen) indexes.fill(-1, start, end);
    for (const index of indexes) if (index >= 0) seen[index] = true;
  }
  return seen;
}

/** For a block that was placed by its neighbours: it must not remove what the model did not know of, or bring back what was removed since. */
export function checkAgainstSent(target: Target, splices: readonly Splice[]): void {
  const [newest] = versionsOf(target);
  if (!newest || target.isAsApplied) return;
  const seen = seenLines(target) ?? [];
  const theirs = lineChanges(newest.hashes, hashesOf(target.lines));
  for (const splice of splices) {
    const { start, end } = splice;
    if (theirs.some(({ newStart, newEnd }) => newStart <= end && start <= newEnd)) throw changedSince(splice);
    if (target.lines.slice(start, end).some((line, offset) => hasWords(line) && !seen[start + offset]))
      throw neverSeen(splice);
  }
}

export function changedSince(span: Span): Refusal {
  return new Refusal(
    `The file has changed at ${describeLines(span)} since it was sent, and the answer differs there too.`,
    [span],
  );
}

export function neverSeen(span: Span): Refusal {
  return new Refusal(
    `It would remove or rewrite ${describeLines(span)}, which the model was not shown in full.`,
    [span],
  );
}

/** A line with an allowed secret has no hash, so it is taken for the line that now stands in its place. */
function withAllowedSecrets(hashes: string[], current: readonly string[]): string[] {
  if (!hashes.includes(UNHASHED)) return hashes;
  for (const { oldStart, oldEnd, newStart, newEnd } of lineChanges(hashes, current)) {
    for (let offset = 0; oldEnd - oldStart === newEnd - newStart && oldStart + offset < oldEnd; offset++) {
      if (hashes[oldStart + offset] === UNHASHED)
        hashes[oldStart + offset] = current[newStart + offset] ?? '';
    }
  }
  return hashes;
}
