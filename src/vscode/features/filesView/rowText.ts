import { approximate, compact, grouped, plural } from '../../../engine/model/numbers';
import type { FileReport, ReadNotes } from '../../../engine/model/report';
import { DOUBT_EXPLANATIONS, SKIP_EXPLANATIONS } from '../../../engine/model/reportSummary';
import { type Fit, isCut, nothingWasRead, requestedTokens } from '../../services/liveFit/fit';
import { HOW_TO_SET_ENCODING } from '../../services/ui/wording';
import { fileTooltip, linesText } from './fileTooltip';
import type { FolderTotals } from './leaves';
import { sourceRow } from './origins';
import { canCap, capUri } from './rowEdits';
import type { TreeNode } from './treeModel';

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

function readNotes({ encoding, encodingDoubt, badBytes, notebook, secrets = [] }: ReadNotes): string[] {
  const doubt = encodingDoubt ? ` (${DOUBT_EXPLANATIONS[encodingDoubt]})` : '';
  const allowed = secrets.filter((secret) => secret.allowed).length;
  const redacted = secrets.length - allowed;
  return [
    encoding && `Read as ${encoding}${doubt}.`,
    encodingDoubt && HOW_TO_SET_ENCODING,
    badBytes && `${plural(badBytes, 'invalid byte')} replaced by \ufffd.`,
    notebook && 'A notebook, packed as the text of its cells.',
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
