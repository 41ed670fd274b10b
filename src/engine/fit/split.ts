import { grouped } from '../model/numbers';
import type { FitSettings } from '../model/options';
import type { FileReport, Problem } from '../model/report';
import { toModelTokens } from '../model/tokenizer';
import type { Item } from '../text/item';
import { applyCaps } from './caps';
import { renderDraft, renderFile, renderPrompts, shrinkToFit } from './draft';
import { fileReports } from './fileReport';
import { createFitContext, type Excerpts, type FitContext, maxExcerpts } from './fitContext';
import { MAP_SHARE, packMap } from './packMap';
import { addAcrossParts, PartList } from './partList';
import { NOTHING_TO_PACK } from './problems';
import type { EngineRuntime } from './runtime';

export interface Part {
  readonly text: string;
  readonly tokens: number;
}

export interface SplitResult {
  /** Empty when there is a problem. */
  readonly parts: readonly Part[];
  readonly files: readonly FileReport[];
  readonly problem?: Problem;
}

/** Of one part. */
const MAP_SHARE_WITH_OUTLINES = 0.8;
/** What a part must have for a file's text, beside the wrapper and the markers. */
const MIN_TEXT_TOKENS = 60;
/** Stands for any number of parts while their notes are measured. */
const MAX_PART_NUMBER = 999_999;

/** Packs the items into as many parts, each within the budget, as it takes to hold them all. */
export async function split(
  items: readonly Item[],
  settings: FitSettings,
  runtime: EngineRuntime,
): Promise<SplitResult> {
  const context = await applyCaps(createFitContext(items, settings, runtime));
  const failed = (problem: Problem): SplitResult => ({
    parts: [],
    files: fileReports(context, undefined, []),
    problem,
  });
  if (context.files.length === 0) return failed(NOTHING_TO_PACK);

  const excerpts = maxExcerpts(context, context.files);
  const mapShare = context.hasMapOnly ? MAP_SHARE_WITH_OUTLINES : MAP_SHARE;
  const map = await packMap(context, Math.floor(context.limit * mapShare), false);
  const files = fileReports(context, { map, excerpts }, []);
  const inModelTokens = ({ text, tokens }: Part): Part => ({
    text,
    tokens: toModelTokens(tokens, settings.tokenizer),
  });
  const single = renderDraft(context, map, excerpts);
  if (single.tokens <= context.limit) return { parts: [inModelTokens(single)], files };

  const { instructions, task, reminder } = renderPrompts(context);
  const opening = [instructions, task, context.layout.part('map', map.text)];
  const minTokens = [...excerpts.keys()].reduce(
    (max, file) => Math.max(max, context.wrapperTokens(file) + MIN_TEXT_TOKENS),
    Math.max(...opening.map((text) => context.counter.count(text))),
  );
  const header = Math.max(
    ...[1, MAX_PART_NUMBER].map((number) =>
      context.counter.count(partHeader(context, number, MAX_PART_NUMBER)),
    ),
  );
  const fitting = await shrinkToFit(context.limit - header, context.limit, async (available) => {
    if (available < minTokens) return { parts: [], tokens: Infinity };
    const parts = await partsWithin(context, available, { opening, excerpts, closing: reminder });
    return { parts, tokens: parts.reduce((max, { tokens }) => Math.max(max, tokens), 0) };
  });
  return fitting
    ? { parts: fitting.parts.map(inModelTokens), files }
    : failed(partsTooSmall(context, minTokens + header));
}

async function partsWithin(
  context: FitContext,
  available: number,
  { opening, excerpts, closing }: { opening: readonly string[]; excerpts: Excerpts; closing: string },
): Promise<Part[]> {
  const list = new PartList(available);
  for (const text of opening) list.add(text, context.counter.count(text));
  for (const [file, excerpt] of excerpts) {
    await context.checkpoint();
    const tokens = excerpt.cost + context.wrapperTokens(file);
    if (tokens > available) await addAcrossParts(list, context, file, excerpt);
    else list.add(renderFile(context, file, excerpt), tokens);
  }
  list.add(closing, context.counter.count(closing));
  return list.bodies.map((body, index, { length }) => {
    const text = (partHeader(context, index + 1, length) + body).slice(0, -1);
    return { text, tokens: context.counter.count(text) };
  });
}

function partHeader({ layout, markers }: FitContext, number: number, count: number): string {
  const marks = `${markers.lines('A', 'B').trim()} marks lines that are not in this part.`;
  const header =
    number < count
      ? `Part ${number} of ${count}. ${marks} Reply only "OK" until the last part.`
      : `Part ${number} of ${count}, the last. ${marks} Now answer from all the parts.`;
  return layout.part('part', header);
}

function partsTooSmall({ settings }: FitContext, needed: number): Problem {
  const minTokens = grouped(toModelTokens(needed, settings.tokenizer));
  return {
    kind: 'cannot-fit',
    message: `Cannot split into parts of ${grouped(settings.budget)} tokens: the task, the instructions or a file's wrapper need parts of at least ${minTokens}.`,
  };
}
