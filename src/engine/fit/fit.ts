import { renderExcerpt } from '../cut/excerpt';
import type { FitSettings } from '../model/options';
import type { FileReport, Problem } from '../model/report';
import { toCounterTokens, toModelTokens } from '../model/tokenizer';
import type { Passage } from '../rank/passage';
import type { Item } from '../text/item';
import { applyCaps } from './caps';
import { type Draft, renderDraft, shrinkToFit } from './draft';
import { fileReports } from './fileReport';
import { createFitContext, type Excerpts, type FitContext, maxExcerpts, totalCost } from './fitContext';
import { fitOverview } from './fitOverview';
import { MAP_SHARE, packMap } from './packMap';
import { passagesFor } from './passages';
import { cannotFit, NOTHING_TO_PACK } from './problems';
import type { EngineRuntime } from './runtime';
import { deductAndTax, fitNonFiles } from './tax';

export interface FitResult {
  /** '' when there is a problem. */
  readonly text: string;
  readonly tokens: number;
  readonly files: readonly FileReport[];
  readonly problem?: Problem;
  /** One file's text as the pack keeps it, with markers but without line numbers; '' if it was left out. */
  keptText(file: Item): string;
}

interface Outcome {
  readonly draft?: Draft;
  readonly deductions?: readonly Passage[];
  readonly problem?: Problem;
}

/** Shares of the budget. */
const MAP_SHARE_WITH_DEDUCTIONS = 0.03;
const SMALL_PICKS_SHARE = 0.5;

/** Packs the items into the budget. */
export async function fit(
  items: readonly Item[],
  settings: FitSettings,
  runtime: EngineRuntime,
): Promise<FitResult> {
  const context = await applyCaps(createFitContext(items, settings, runtime));
  const outcome =
    context.files.length === 0
      ? { problem: NOTHING_TO_PACK }
      : ((await fitUncut(context)) ?? (await fitWithCuts(context)));
  const { draft, deductions = [], problem } = outcome;
  return {
    text: draft?.text ?? '',
    tokens: toModelTokens(draft?.tokens ?? 0, settings.tokenizer),
    files: fileReports(context, draft, deductions),
    problem,
    keptText(file) {
      const excerpt = draft?.excerpts.get(file);
      return excerpt ? renderExcerpt(file.document.lines(context.counter), excerpt, context.markers) : '';
    },
  };
}

/** Every file with all that is wanted of it. The map then says little that is new, so it folds before any is cut. */
async function fitUncut(context: FitContext): Promise<Outcome | undefined> {
  const { counter, limit } = context;
  let left = limit;
  if (context.files.some((file) => (left -= context.maxExcerpt(file)?.tokens ?? 0) < 0)) return undefined;
  const excerpts = maxExcerpts(context, context.files);
  const passages = context.hasMapOnly ? await passagesFor(context, limit) : [];
  const withMap = async (available: number): Promise<Draft> =>
    renderDraft(context, await packMap(context, available, false, passages), excerpts);
  // Twice the budget, since a map's lines are counted one by one and add up to more than the whole.
  const full = await withMap(limit * 2);
  if (full.tokens <= limit) return { draft: full };
  const mapTokens = counter.count(context.layout.part('map', full.map.text));
  const draft = await shrinkToFit(mapTokens - (full.tokens - limit), limit, withMap);
  return draft && { draft };
}

/** The order: pins; diffs and other texts that are no files; with a task, small picks; without one, an overview; the map; deductions; then the tax. */
async function fitWithCuts(context: FitContext): Promise<Outcome> {
  const { limit, settings } = context;
  const pins = maxExcerpts(
    context,
    context.specialItems.filter((file) => file.pinned),
  );
  const minimal = renderDraft(context, await packMap(context, 0, true), pins);
  if (minimal.tokens > limit) return { problem: cannotFit(context, minimal.tokens) };

  const ranked = await passagesFor(context, limit - minimal.tokens);
  const nonFiles = await fitNonFiles(context, ranked, limit - minimal.tokens);
  const left = limit - minimal.tokens - totalCost(context, nonFiles.excerpts);
  const picks = ranked.length > 0 ? smallPickedFiles(context, left * SMALL_PICKS_SHARE) : new Map();
  const alreadyKept: Excerpts = new Map([...pins, ...nonFiles.excerpts, ...picks]);

  const overview = ranked.length === 0 ? await fitOverview(context, alreadyKept, left) : undefined;
  if (overview) return { draft: overview, deductions: nonFiles.deductions };

  // When pins leave little, the map and the other files share it.
  const deducts = ranked.some(({ file }) => !alreadyKept.has(file)) && !context.hasMapOnly;
  const share = deducts ? MAP_SHARE_WITH_DEDUCTIONS : MAP_SHARE;
  const mapShare = toCounterTokens(Math.floor(settings.budget * share), settings.tokenizer);
  const mapLimit = Math.min(mapShare, Math.floor((left - totalCost(context, picks)) / 2));
  const mapped = renderDraft(context, await packMap(context, mapLimit, true, ranked), alreadyKept);

  const withFiles = async (available: number): Promise<Outcome & { tokens: number }> => {
    const { excerpts, deductions } = await deductAndTax(context, alreadyKept, ranked, available);
    const draft = renderDraft(context, mapped.map, excerpts);
    return { draft, deductions: [...nonFiles.deductions, ...deductions], tokens: draft.tokens };
  };
  const outcome = (await shrinkToFit(limit - mapped.tokens, limit, withFiles)) ?? { draft: minimal };
  return outcome.draft?.excerpts.size ? outcome : { problem: cannotFit(context, minimal.tokens) };
}

/** The small files that were picked by name, smallest first, as far as they fit `available`. */
function smallPickedFiles(context: FitContext, available: number): Excerpts {
  const picks = context.specialItems.filter((file) => file.picked && !file.pinned);
  const small = [...maxExcerpts(context, picks)]
    .filter(([, { tokens }]) => tokens <= context.settings.smallItemTokens)
    .sort(([, a], [, b]) => a.tokens - b.tokens);
  let left = available;
  return new Map(small.filter(([file, { cost }]) => (left -= cost + context.wrapperTokens(file)) >= 0));
}
