import { MIN_USEFUL_TOKENS } from '../allocate/allocate';
import { isUntyped, type Language } from '../languages/languages';
import type { LineRange, Span } from '../model/ranges';
import type { Counter } from '../model/tokenizer';
import { prefixWithin } from '../tokens/truncate';
import { codePlan } from './codePlan';
import { dataPlan, tablePlan } from './dataPlan';
import { diffPlan, gitLogPlan, keepsAHunk } from './diffPlan';
import type { Excerpt } from './excerpt';
import {
  type CutInput,
  type CutPlan,
  ExcerptBuilder,
  isWorthAMarker,
  type PlannedSpan,
} from './excerptBuilder';
import { fillRemainder } from './fillRemainder';
import { logPlan, looksLikeLog } from './logPlan';
import { prosePlan } from './prosePlan';

/** How fine a cut may be in order to use up the limit. A file that would keep little is cut finer anyway. */
export type Granularity = 'sections' | 'lines' | 'characters';

export interface CutOptions {
  /** For the kept text and its markers. */
  readonly limit: number;
  /** Already kept, as for the task; it stays. */
  readonly kept?: readonly LineRange[];
  readonly counter: Counter;
  readonly granularity: Granularity;
  /** The most separate cuts to make, where markers would otherwise outweigh the text. */
  readonly maxCuts?: number;
}

const GIANT_LINE_TOKENS = 500;
/** With more of its limit unspent than this, a file goes on into a section that does not fit whole. */
const MAX_UNSPENT_SHARE = 0.25;
/** A round ends once so many of its spans in a row have not fitted. */
const MAX_CONSECUTIVE_MISSES = 40;

/** Chooses what to keep of a text that does not fit whole. Undefined when nothing of it fits. */
export function cutToFit(text: CutInput, options: CutOptions): Excerpt | undefined {
  const { lines } = text;
  const { limit, granularity } = options;
  const builder = new ExcerptBuilder(text, options.kept);
  for (const round of planFor(text)(text, builder)) {
    keepAll(builder, round, options);
    if (limit - builder.cost < 2) break;
  }

  const keepsLittle = (): boolean => limit - builder.cost > limit * MAX_UNSPENT_SHARE;
  const keepsNothing = (): boolean => (builder.excerpt()?.tokens ?? 0) < MIN_USEFUL_TOKENS;
  // Half a hunk misleads, so one is begun only where none fits whole, or as a last resort.
  const shouldFill =
    text.document.language.cut === 'diff'
      ? !keepsAHunk(text, builder)
      : granularity !== 'sections' || keepsLittle();
  if (shouldFill) fillRemainder(builder, text, limit, false);
  if (granularity === 'characters' || keepsNothing()) fillRemainder(builder, text, limit, true);

  const isGiant = ({ start }: Span): boolean => lines.tokens(start, start + 1) > GIANT_LINE_TOKENS;
  const tooLong = ({ start }: Span): boolean => lines.tokens(start, start + 1) > (limit - builder.cost) / 2;
  // A paragraph on one line is cut between sentences, as a wrapped one would be.
  const mayCutAnyLine =
    granularity === 'characters' ||
    keepsNothing() ||
    (text.document.language.cut === 'prose' && (granularity === 'lines' || keepsLittle()));
  const gap = builder.omitted.find(isGiant) ?? (mayCutAnyLine ? builder.omitted.find(tooLong) : undefined);
  return (gap && withPartialLine(builder, text, gap, options)) ?? builder.excerpt();
}

function keepAll(
  builder: ExcerptBuilder,
  spans: Iterable<PlannedSpan>,
  { limit, maxCuts }: CutOptions,
): void {
  let misses = 0;
  for (const span of spans) {
    misses = builder.keep(span, limit, maxCuts) ? 0 : misses + 1;
    if (misses > MAX_CONSECUTIVE_MISSES) return;
  }
}

const PLANS: Record<NonNullable<Language['cut']>, CutPlan> = {
  prose: prosePlan,
  data: dataPlan,
  table: tablePlan,
  log: logPlan,
  diff: diffPlan,
  gitLog: gitLogPlan,
};

function planFor({ path, document: { language, kind }, lines }: CutInput): CutPlan {
  if (language.cut) return PLANS[language.cut];
  return kind === 'output' || (isUntyped(path) && looksLikeLog(lines)) ? logPlan : codePlan;
}

const WHOLE_SENTENCES = /^[^]*(?:[.!?][)"'*_`]*(?= )|[。！？])/;

/** What is kept, plus the start of the first line of `gap` as far as `limit` allows; in prose, whole sentences. */
function withPartialLine(
  builder: ExcerptBuilder,
  text: CutInput,
  gap: Span,
  { limit, counter }: { readonly limit: number; readonly counter: Counter },
): Excerpt | undefined {
  const { lines, markers } = text;
  const line = gap.start + 1;
  const rest = { start: line, end: gap.end };
  const restStays = rest.start < rest.end && isWorthAMarker(text, rest);
  if (!restStays && !builder.keep(rest, limit)) return undefined;

  const oldMarker = markers.tokens(line, restStays ? gap.end : line);
  const newMarkers =
    counter.count(markers.restOfLine(line)) + (restStays ? markers.tokens(line + 1, gap.end) : 0);
  // Within bounds, the gap may be the middle of a longer one.
  const markersAround = text.bounds ? 2 * markers.tokens(line, lines.count + 1) : 0;
  const cost = builder.cost - oldMarker + newMarkers + markersAround;
  if (limit - cost < MIN_USEFUL_TOKENS || !builder.omitted.some(({ start }) => start === gap.start))
    return undefined;

  const whole = lines.text(gap.start, line).replace(/\n$/, '');
  const maxLength = Math.max(0, whole.length - markers.restOfLine(line).length);
  const longest = prefixWithin(whole, limit - cost, counter, maxLength);
  const sentences = text.document.language.cut === 'prose' ? WHOLE_SENTENCES.exec(longest)?.[0] : undefined;
  const start = sentences !== undefined && sentences.length > longest.length / 2 ? sentences : longest;
  const length = start.length - lines.prefixLength(gap.start);
  if (length <= 0) return undefined;

  const extra = counter.count(start);
  const { kept = [], tokens = 0 } = builder.excerpt() ?? {};
  return { kept, partial: { line, length }, tokens: tokens + extra, cost: cost + extra, whole: false };
}
