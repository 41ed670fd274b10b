import { MIN_USEFUL_TOKENS } from '../allocate/allocate';
import { isUntyped, type Language } from '../languages/languages';
import { sum } from '../model/numbers';
import { type LineRange, lineSpan, type Span } from '../model/ranges';
import type { Counter } from '../model/tokenizer';
import { codePlan } from './codePlan';
import { dataPlan, tablePlan } from './dataPlan';
import { diffPlan, gitLogPlan, keepsAHunk } from './diffPlan';
import type { Excerpt } from './excerpt';
import { type CutInput, type CutPlan, ExcerptBuilder, type PlannedSpan } from './excerptBuilder';
import { fillRemainder } from './fillRemainder';
import { logPlan, looksLikeLog } from './logPlan';
import { hasGiantLine, isGiantLine, withPartialLines } from './partialLines';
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

/** Of what is left to spend, so much is set aside for the parts of giant lines that the task names. */
const NAMED_LINES_SHARE = 0.5;
/** With more of its limit unspent than this, a file goes on into a section that does not fit whole. */
const MAX_UNSPENT_SHARE = 0.25;
/** A round ends once so many of its spans in a row have not fitted. */
const MAX_CONSECUTIVE_MISSES = 40;

/** Chooses what to keep of a text that does not fit whole. Undefined when nothing of it fits. */
export function cutToFit(text: CutInput, options: CutOptions): Excerpt | undefined {
  const { lines } = text;
  const { granularity } = options;
  const builder = new ExcerptBuilder(text, options.kept);
  const reserve = Math.floor((options.limit - builder.cost) * NAMED_LINES_SHARE);
  const limitForNamed = builder.cost + reserve;
  const named = namedGiantLines(text, builder).filter((line) => !builder.keep(lineSpan(line), limitForNamed));
  const limit = named.length > 0 ? options.limit - Math.max(0, limitForNamed - builder.cost) : options.limit;
  for (const round of planFor(text)(text, builder)) {
    keepAll(builder, round, { ...options, limit });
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

  const allFit = builder.cost + sum(named.map((line) => lines.tokens(line, line + 1))) <= options.limit;
  const unkept = named.filter(
    (line) => !(allFit && builder.keep(lineSpan(line), options.limit)) && builder.omitsAny(lineSpan(line)),
  );
  const withNamed = unkept.length > 0 ? withPartialLines(builder, text, unkept, options) : undefined;
  if (withNamed) return withNamed;

  const isGiant = ({ start }: Span): boolean => isGiantLine(lines, start);
  const tooLong = ({ start }: Span): boolean => lines.tokens(start, start + 1) > (limit - builder.cost) / 2;
  // A paragraph on one line is cut between sentences, as a wrapped one would be.
  const mayCutAnyLine =
    granularity === 'characters' ||
    keepsNothing() ||
    (text.document.language.cut === 'prose' && (granularity === 'lines' || keepsLittle()));
  const gap = builder.omitted.find(isGiant) ?? (mayCutAnyLine ? builder.omitted.find(tooLong) : undefined);
  return (gap && withPartialLines(builder, text, [gap.start], options)) ?? builder.excerpt();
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

/** The giant lines that the task names a part of, best first. */
function namedGiantLines({ lines, matches }: CutInput, builder: ExcerptBuilder): number[] {
  if (!matches || !builder.omitted.some((gap) => hasGiantLine(lines, gap))) return [];
  return [...new Set(matches().map(({ line }) => line))].filter(
    (line) => isGiantLine(lines, line) && builder.omitsAny(lineSpan(line)),
  );
}
