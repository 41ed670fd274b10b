// All that an answer asks of one file's text.
import { lineChanges } from '../text/lineDiff';
import { applyHunks } from './applyHunks';
import {
  areSame,
  type Edit,
  type FileText,
  hasWords,
  isBlank,
  type Line,
  Refusal,
  spliced,
  type Target,
  textsOf,
} from './edit';
import { applyGaps } from './gaps';
import { gapKind, markedLines, uncutLine, withoutNumbers } from './placeholders';
import type { RedactedText } from './restore';
import { LineSearch } from './search';
import { hashesOf, versionsOf } from './sentVersions';
import { applyWholeFile } from './wholeFile';

/** Where a line of three dots is code or prose. */
const WITH_DOTS = /\.(?:pyi?|ya?ml|mdx?|markdown|rst|txt|adoc|tex)$/i;
/** Where a line may start with a number and a bar. */
const TABLE = /\.(?:[cpt]sv|dat|tbl|txt)$/i;

/**
 * The file's new text, or undefined if it is to be deleted. `examples` counts the blocks that turned out to be no
 * edits. Throws a `Refusal`.
 */
export function editFile(
  file: RedactedText,
  known: Omit<Target, 'lines'>,
  edits: readonly Edit[],
): { text?: string; examples: number } {
  let result = spliced(file.lines.length, []);
  let examples = 0;
  const step = (edit: (target: Target) => Line[] | undefined): void => {
    const isFirst = result.length === file.lines.length && result.every((line, at) => line === at);
    const lines = edit({
      ...known,
      lines: textsOf(result, file.lines),
      isAsApplied: known.isAsApplied || !isFirst,
    });
    if (lines) result = lines.map((line) => (typeof line === 'number' ? (result[line] ?? '') : line));
    else examples++;
  };

  const hunks = edits.flatMap((edit) => (edit.kind === 'hunk' ? edit.hunk : []));
  const isOnlyForm = hunks.length === 0 && edits.every(({ kind }) => kind !== 'create');
  const wholes: string[][] = [];
  for (const edit of edits) {
    if (edit.kind === 'malformed') throw new Refusal(edit.reason);
    if (edit.kind === 'delete') {
      checkDeletion({ ...known, lines: file.lines }, edit.lines && file.redact(edit.lines));
      if (edits.some(({ kind }) => kind === 'create')) result = [];
      else return { examples };
    }
    if (edit.kind === 'create') step((target) => create(target, file.redact(edit.lines)));
    // Beside exact edits, a fence only shows their outcome.
    if (edit.kind === 'text' && !isOnlyForm && edit.claim !== 'whole') examples++;
    else if (edit.kind === 'text')
      step((target) => applyText(target, { ...edit, lines: file.redact(edit.lines) }, wholes));
  }
  if (hunks.length > 0)
    step((target) =>
      applyHunks(
        target,
        hunks.map((hunk) => ({ ...hunk, before: file.redact(hunk.before), after: file.redact(hunk.after) })),
      ),
    );
  return { text: file.restore(result, WITH_DOTS.test(known.path)), examples };
}

function create({ lines, path }: Target, written: readonly string[]): Line[] {
  const text = withoutOwnNumbers(written, path);
  if (areSame(lines, text)) return spliced(lines.length, []);
  if (lines.every(isBlank)) return [...text];
  throw new Refusal('It gives this as a new file, but the file exists.', [
    { start: 0, end: Math.min(lines.length, 5) },
  ]);
}

function withoutOwnNumbers(lines: readonly string[], path: string): readonly string[] {
  const isNumbered = !TABLE.test(path) && lines.every((line, at) => line.startsWith(`${at + 1}|`));
  return isNumbered ? lines.map((line) => line.slice(line.indexOf('|') + 1)) : lines;
}

/** Undefined for a block that is only an example. `wholes` has the earlier blocks that were the whole file. */
function applyText(
  target: Target,
  { pathComment, claim, lines: written }: FileText,
  wholes: string[][],
): Line[] | undefined {
  const known = new Set(target.lines);
  const withComment =
    pathComment !== undefined && known.has(pathComment)
      ? [pathComment, ...written]
      : written.slice(
          pathComment !== undefined && isBlank(written[0] ?? '') && target.lines[0] !== '' ? 1 : 0,
        );
  if (target.lines.length === 0) return [...withoutOwnNumbers(withComment, target.path)];
  const lines = (withoutNumbers(withComment, known)?.lines ?? withComment).map((line) =>
    uncutLine(line, target.lines),
  );
  const isGap = (line: string): boolean => !known.has(line) && gapKind(line) !== undefined;
  const isGapOrMarker = (line: string): boolean =>
    isGap(line) || (!known.has(line) && markedLines(line) !== undefined);
  const hasGaps = lines.some(
    (line) => isGap(line) && !(line.trim() === '...' && WITH_DOTS.test(target.path)),
  );

  const whole = hasGaps ? undefined : applyWholeFile(target, { lines, claim });
  if (whole) {
    if (areSame(whole, spliced(target.lines.length, []))) return whole;
    if (wholes.some((other) => !areSame(other, lines)))
      throw new Refusal('The answer has two versions of this file.');
    wholes.push(lines);
    return whole;
  }
  const wordy = lines.filter(hasWords);
  const shared = wordy.filter((line) => known.has(line)).length;
  if (claim === 'mentioned' && !hasGaps && shared < target.lines.filter(hasWords).length / 2)
    return undefined;
  if (lines.some(isGapOrMarker)) {
    if (claim === 'mentioned' && shared === 0) return undefined;
    return applyGaps(target, lines, isGapOrMarker);
  }
  return applyFragment(target, lines);
}

/** A few lines under a path, which start and end as some lines in the middle of the file do. */
function applyFragment(target: Target, lines: readonly string[]): Line[] {
  const wordy = target.lines.filter(hasWords);
  const own = lines.filter(hasWords);
  const isQuote = new LineSearch(target.lines).tiers.some((find) => find(lines).length > 0);
  // One that reaches an end of the file may as well be all of it, with the rest removed.
  const couldBeWhole = own[0] === wordy[0] || own.at(-1) === wordy.at(-1) || own.length > wordy.length / 2;
  if (own.length > 0 && (!couldBeWhole || (own.length < wordy.length / 4 && !isQuote)))
    return applyGaps(target, lines, () => false);
  if (isQuote && own.length > 0 && own.length < wordy.length / 2) return spliced(target.lines.length, []);
  const near = new LineSearch(target.lines).nearest(lines.slice(0, 10));
  throw new Refusal('The block lacks much of the file, and does not mark what it leaves out.', near);
}

function checkDeletion(target: Target, listed: readonly string[] | undefined): void {
  const trimmed = (lines: readonly string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);
  const isListed = listed?.some(hasWords) && !listed.some((line) => markedLines(line) ?? gapKind(line));
  const [sent] = versionsOf(target);
  if (listed && isListed && lineChanges(trimmed(target.lines), trimmed(listed)).length > 0)
    throw new Refusal('It deletes the file, but lists other lines than the file has.', [
      { start: 0, end: Math.min(target.lines.length, 5) },
    ]);
  if (!isListed && sent && !target.isAsApplied && !areSame(sent.hashes, hashesOf(target.lines)))
    throw new Refusal('It deletes the file, which has changed since it was sent.');
}
