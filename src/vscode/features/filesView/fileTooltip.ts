import { grouped, plural } from '../../../engine/model/numbers';
import type { LineRange } from '../../../engine/model/ranges';
import type { FileReport, FileStatus } from '../../../engine/model/report';
import type { Fit } from '../../services/liveFit/fit';

const MOST_RANGES = 5;
const MOST_DEDUCTIONS = 3;

const LEFT_OUT: Record<Exclude<FileStatus, 'whole' | 'cut'>, string> = {
  listed: 'Only listed: the budget has room for its name in the map, but not for its text.',
  folded: 'Only counted in the map, within its folder: the budget has no room for its name or text.',
};

/** How much of a file is in the pack and why, as the lines of a tooltip. */
export function fileTooltip(file: FileReport, fit: Fit): string[] {
  if (file.asAsked) return limitedByUser(file);
  if (file.pinned) return ['Pinned: never cut.'];
  if (file.mapOnly) return mapOnlyLines(file, fit);
  if (fit.problem) return [];
  if (file.status === 'whole') return ['Kept whole.', ...keptForTask(file)];
  const remedy = file.lines ? `Pin it to keep ${linesText(file.lines)}.` : 'Pin it to keep it whole.';
  if (file.status !== 'cut') return [LEFT_OUT[file.status], remedy];
  const why = `Cut because the selection exceeds the ${grouped(fit.report.budget)}-token budget; ${cutRule(file, fit)}.`;
  return [why, ...keptForTask(file), keptLines(file.kept), remedy];
}

/** "lines 10–40, 52 +3". */
export function linesText(ranges: readonly LineRange[], most = MOST_RANGES): string {
  const isOneLine = ranges.length === 1 && ranges[0]?.[0] === ranges[0]?.[1];
  const more = ranges.length > most ? ` +${grouped(ranges.length - most)}` : '';
  return `${isOneLine ? 'line' : 'lines'} ${ranges.slice(0, most).map(rangeText).join(', ')}${more}`;
}

/** For a file that the user's line ranges or a cap shortened, rather than the budget. */
function limitedByUser(file: FileReport): string[] {
  const { lines, kept, status } = file;
  const why = lines
    ? `You chose ${linesText(lines)}. Add the file again to have all of it.`
    : 'A token cap on it, its folder or its set holds it to this; the budget takes nothing.';
  return [why, ...keptForTask(file), status === 'cut' ? keptLines(kept) : 'None of its text is in the pack.'];
}

function mapOnlyLines(file: FileReport, fit: Fit): string[] {
  const cause = fit.request.settings.mapOnly ? 'Map only, like the whole pack' : 'Map only';
  const isFolded = file.status === 'folded' && !fit.problem;
  return [
    `${cause}: its text is left out.`,
    ...(isFolded ? ['The map has room only to count it, within its folder.'] : []),
  ];
}

function cutRule({ deductions }: FileReport, { request, report }: Fit): string {
  if (deductions?.length) return 'what the task needs stays first';
  if (request.settings.task !== undefined && report.files.some((file) => file.deductions?.length)) {
    return 'other files matter more to the task';
  }
  return request.settings.strategy === 'level'
    ? 'the largest files are cut to one size'
    : 'larger files give up more';
}

function keptForTask({ deductions = [] }: FileReport): string[] {
  if (deductions.length === 0) return [];
  const more = deductions.length - MOST_DEDUCTIONS;
  return [
    'Kept for the task:',
    ...deductions
      .slice(0, MOST_DEDUCTIONS)
      .map(({ lines, why }) => `• ${lines[0] === lines[1] ? 'Line' : 'Lines'} ${rangeText(lines)}: ${why}.`),
    ...(more > 0 ? [`• ${plural(more, 'more part')}.`] : []),
  ];
}

function keptLines(ranges: readonly LineRange[]): string {
  if (ranges.length === 0) return 'Keeps part of a long line.';
  const more = ranges.length > MOST_RANGES ? ` and ${plural(ranges.length - MOST_RANGES, 'more range')}` : '';
  return `Lines kept: ${ranges.slice(0, MOST_RANGES).map(rangeText).join(', ')}${more}.`;
}

function rangeText([first, last]: LineRange): string {
  return first === last ? `${first}` : `${first}–${last}`;
}
