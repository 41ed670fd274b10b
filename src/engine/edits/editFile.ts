// All that an answer asks of one file's text.
import { lineChanges } from '../text/lineDiff';
import { applyHunks } from './applyHunks';
import {
  areSame,
  checkCount,
  type Edit,
  type FileText,
  hasWords,
  indentOf,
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
const TWO_VERSIONS = 'The answer has two versions of this file.';
const HARD_SPACE = '\u00a0';

/**
 * The file's new text, or undefined if it is to be deleted. `examples` counts the blocks that turned out to be no
 * edits. Throws a `Refusal`.
 */
export function editFile(
  file: RedactedText,
  known: Omit<Target, 'lines'>,
  edits: readonly Edit[],
): { text?: string; examples: number } {
  checkCount(edits);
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

  const hasHardSpaces = file.lines.some((line) => indentOf(line).includes(HARD_SPACE));
  const asSeen = (lines: readonly string[]): readonly string[] =>
    file.redact(hasHardSpaces ? lines : lines.map(withPlainIndent));
  const isPair = (edit: Edit): boolean => edit.kind === 'hunk' && edit.isPair === true;
  const isExact = (edit: Edit): boolean => edit.kind === 'create' || (edit.kind === 'hunk' && !edit.isPair);
  const hasExactEdits = edits.some(isExact);
  const wholes: string[][] = [];
  for (const edit of edits) {
    if (edit.kind === 'malformed') throw new Refusal(edit.reason);
    if (edit.kind === 'delete') {
      checkDeletion({ ...known, lines: file.lines }, edit.lines && asSeen(edit.lines));
      if (edits.some(({ kind }) => kind === 'create')) result = [];
      else return { examples };
    }
    if (edit.kind === 'create') step((target) => create(target, asSeen(edit.lines)));
    // Beside exact edits, a fence only shows their outcome.
    if (edit.kind === 'text' && hasExactEdits && edit.claim !== 'whole') examples++;
    else if (edit.kind === 'text')
      step((target) => applyText(target, { ...edit, lines: asSeen(edit.lines) }, wholes));
  }

  const pairsExplain = hasExactEdits || wholes.length > 0;
  if (pairsExplain) examples += edits.filter(isPair).length;
  const hunks = edits
    .flatMap((edit) => (edit.kind === 'hunk' && !(edit.isPair && pairsExplain) ? edit.hunk : []))
    .map((hunk) => ({ ...hunk, before: asSeen(hunk.before), after: asSeen(hunk.after) }));
  if (hunks.length > 0) step((target) => applyHunks(target, hunks));
  return { text: file.restore(result, WITH_DOTS.test(known.path)), examples };
}

/** Text that is selected on a chat site's page may be indented with no-break spaces. */
function withPlainIndent(line: string): string {
  return line.includes(HARD_SPACE) ? indentOf(line).replaceAll(HARD_SPACE, ' ') + line.trimStart() : line;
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
  const withComment = settledComment(written, pathComment, target.lines);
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

  if (claim === 'whole' && !hasGaps && wholes.some((other) => !areSame(other, lines)))
    throw new Refusal(TWO_VERSIONS);
  const whole = hasGaps ? undefined : applyWholeFile(target, { lines, claim });
  if (whole) {
    if (areSame(whole, spliced(target.lines.length, []))) return whole;
    if (wholes.some((other) => !areSame(other, lines))) throw new Refusal(TWO_VERSIONS);
    wholes.push(lines);
    return whole;
  }
  const wordy = lines.filter(hasWords);
  const shared = wordy.filter((line) => known.has(line)).length;
  if (claim === 'mentioned' && !hasGaps && shared < target.lines.filter(hasWords).length / 2)
    return undefined;
  if (lines.some(isGapOrMarker)) {
    // Beside a mere mention, lines that are all the file's own are a quotation.
    const isQuote = wordy.every((line) => known.has(line) || isGapOrMarker(line));
    if (claim === 'mentioned' && (shared === 0 || isQuote)) return undefined;
    return applyGaps(target, lines, isGapOrMarker);
  }
  return applyFragment(target, lines);
}

/** A comment that names the file stays if the file has it, and otherwise goes with the blank line below it. */
function settledComment(
  written: readonly string[],
  comment: string | undefined,
  file: readonly string[],
): readonly string[] {
  if (comment === undefined) return written;
  if (file.includes(comment)) return [comment, ...written];
  return isBlank(written[0] ?? '') && file[0] !== '' ? written.slice(1) : written;
}

/** A few lines under a path, which start and end as some lines in the middle of the file do. */
function applyFragment(target: Target, lines: readonly string[]): Line[] {
  const wordy = target.lines.filter(hasWords);
  const own = lines.filter(hasWords);
  const isQuote = new LineSearch(target.lines).tiers.some((find) => find(lines).length > 0);
  // One that reaches an end of the file may as well be all of it, with the rest removed.
  const couldBeWhole = own[0] === wordy[0] || own.at(-1) === wordy.at(-1) || own.length > wordy.length / 2;
  const isSmallChange = own.length < wordy.length / 4 && !isQuote;
  if (own.length > 0 && (!couldBeWhole || isSmallChange)) return applyGaps(target, lines, () => false);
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
