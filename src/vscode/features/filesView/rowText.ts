import { approximate, compact, grouped, plural } from '../../../engine/model/numbers';
import type { LineRange } from '../../../engine/model/ranges';
import type { FileReport, FileStatus, ReadNotes } from '../../../engine/model/report';
import { DOUBT_EXPLANATIONS, SKIP_EXPLANATIONS } from '../../../engine/model/reportSummary';
import { type Fit, isCut, nothingWasRead, requestedTokens } from '../../services/liveFit/fit';
import { HOW_TO_SET_ENCODING } from '../../services/ui/wording';
import type { FolderTotals } from './leaves';
import { canCap, capUri } from './rowEdits';
import { sourceRow, type TreeNode } from './treeModel';

/** Plain text, never Markdown. */
export interface RowText {
  /** Beside the name, such as "12.4k → 3.1k". */
  readonly description: string;
  /** Sentences for the tooltip and for a screen reader. */
  readonly details: readonly string[];
}

const MOST_RANGES_IN_DESCRIPTION = 2;
const UNCOUNTED: RowText = { description: '…', details: ['Not counted yet.'] };

export function rowText(node: TreeNode, fit: Fit): RowText {
  const look = sourceRow(node, fit);
  const about = look ? [look.tooltip] : [];
  if (nothingWasRead(fit) && node.kind !== 'unticked') {
    return { description: 'not read', details: [...about, fit.problem?.message ?? ''] };
  }
  if (fit.pending && node.kind === 'empty') return UNCOUNTED;
  if (look && node.kind === 'empty') return { description: look.whenEmpty, details: about };
  const { description, details } = contentText(node, fit);
  const { selection } = fit.request;
  const cap = canCap(node) ? selection[capUri(node, selection)]?.cap : undefined;
  if (cap === undefined) return { description, details: [...about, ...details] };
  return {
    description: `${description} · cap ${compact(cap)}`,
    details: [...about, ...details, `Capped at ${plural(cap, 'token')}, except what is pinned.`],
  };
}

function contentText(node: TreeNode, fit: Fit): RowText {
  switch (node.kind) {
    case 'file':
      return fileText(node, fit);
    case 'folder':
      return folderText(node.totals, fit);
    case 'pending': {
      if (node.tokens === undefined) return UNCOUNTED;
      const { description, sentence } = tokensText({ tokens: node.tokens, keptTokens: 0 }, false, fit);
      return { description, details: [sentence] };
    }
    case 'unticked':
      return { description: '', details: ['Unticked, so not in the pack.'] };
    case 'empty':
      return { description: 'no files', details: ['No files yet. Any created here will be included.'] };
    case 'skipped': {
      const reason = SKIP_EXPLANATIONS[node.reason];
      const detail = node.detail === undefined ? '' : ` (${node.detail})`;
      return { description: reason, details: [`Skipped: ${reason}${detail}.`] };
    }
  }
}

function fileText(file: FileReport, fit: Fit): RowText {
  const cut = isCut(file, fit);
  const { description } = tokensText({ ...file, tokens: requestedTokens(file) }, cut, fit);
  const { sentence } = tokensText(file, cut || file.asAsked === true, fit);
  const hasOwnCap = fit.request.selection[file.uri]?.cap !== undefined;
  const labels = [
    description,
    file.lines ? linesText(file.lines, MOST_RANGES_IN_DESCRIPTION) : file.asAsked && !hasOwnCap && 'capped',
    file.pinned && 'pinned',
    file.mapOnly && 'map only',
    file.encodingUncertain && 'encoding?',
  ];
  return {
    description: labels.filter(Boolean).join(' · '),
    details: [sentence, ...fileTooltip(file, fit), ...readNotes(file)],
  };
}

function readNotes({
  encoding,
  encodingDoubt,
  badBytes,
  notebook,
  secrets = [],
  ...notes
}: ReadNotes): string[] {
  const doubt = encodingDoubt ? ` (${DOUBT_EXPLANATIONS[encodingDoubt]})` : '';
  const allowed = secrets.filter((secret) => secret.allowed).length;
  const redacted = secrets.length - allowed;
  return [
    encoding && `Read as ${encoding}${doubt}.`,
    encodingDoubt && HOW_TO_SET_ENCODING,
    badBytes && `${plural(badBytes, 'invalid byte')} replaced by \ufffd.`,
    notebook && 'A notebook, packed as the text of its cells.',
    notes.extractedFrom && `Packed as the text of the ${notes.extractedFrom} file.`,
    notes.notExtracted && `Not read: ${notes.notExtracted}.`,
    redacted > 0 && `${plural(redacted, 'secret')} redacted.`,
    allowed > 0 && `${plural(allowed, 'secret')} allowed.`,
  ].filter((note) => typeof note === 'string');
}

function folderText(totals: FolderTotals, fit: Fit): RowText {
  const { ticked, unticked, pinned, mapOnly, asAsked, uncounted } = totals;
  if (ticked + unticked === 0)
    return { description: 'all skipped', details: ['All that it holds is skipped.'] };
  const cut = fit.problem ? 0 : totals.cut;
  const someMapOnly = mapOnly > 0 && mapOnly < ticked;
  const { description, sentence } = tokensText(totals, cut > 0 || (someMapOnly && !fit.problem), fit);
  const files = plural(ticked + unticked, 'file');
  const labels = [
    ticked > 0 && (uncounted === 0 ? description : `${uncounted < ticked ? description : ''}…`),
    unticked > 0 && `${grouped(ticked)}/${grouped(ticked + unticked)}`,
    ticked > 0 && pinned === ticked && 'pinned',
    mapOnly > 0 && (someMapOnly ? `${grouped(mapOnly)} map only` : 'map only'),
  ];
  const counts = [
    unticked > 0 ? `${grouped(ticked)} of ${files} ticked` : files,
    uncounted > 0 && `${grouped(uncounted)} not counted yet`,
    cut > 0 && `${grouped(cut)} cut or left out`,
    asAsked > 0 && `${grouped(asAsked)} in part as asked`,
    pinned > 0 && `${grouped(pinned)} pinned`,
    mapOnly > 0 && `${grouped(mapOnly)} map only`,
  ];
  return {
    description: labels.filter(Boolean).join(' · '),
    details: [sentence, `${counts.filter(Boolean).join(', ')}.`],
  };
}

/** The editor cuts a row off at its end, so in a narrow view the tokens kept go before the name. */
export function withFiguresFirst(name: string, description: string): { label: string; description: string } {
  const [figures = '', ...labels] = description.split(' · ');
  if (!/^≈?\d/.test(figures)) return { label: name, description };
  const kept = figures.replace(/^(≈?).* → /, '→$1').replace(/^→≈0$/, '→0');
  return {
    label: kept === figures ? `${figures} · ${name}` : `${kept} ${name}`,
    description: labels.join(' · '),
  };
}

function tokensText(
  { tokens, keptTokens }: Pick<FileReport, 'tokens' | 'keptTokens'>,
  cut: boolean,
  { report: { exact } }: Fit,
): { description: string; sentence: string } {
  const brief = approximate(compact(tokens), exact);
  const full = approximate(plural(tokens, 'token'), exact);
  if (!cut) return { description: brief, sentence: `${full}.` };
  return {
    description: `${brief} → ${compact(keptTokens)}`,
    sentence: `Keeps ${approximate(grouped(keptTokens), exact)} of ${full}.`,
  };
}

const MOST_RANGES = 5;
const MOST_DEDUCTIONS = 3;

const LEFT_OUT: Record<Exclude<FileStatus, 'whole' | 'cut'>, string> = {
  listed: 'Only listed: the budget has room for its name in the map, but not for its text.',
  folded: 'Only counted in the map, within its folder: the budget has no room for its name or text.',
};

/** How much of a file is in the pack and why, as the lines of a tooltip. */
function fileTooltip(file: FileReport, fit: Fit): string[] {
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
function linesText(ranges: readonly LineRange[], most = MOST_RANGES): string {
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
