import { tiersOf } from '../allocate/precedence';
import { renderExcerpt, wholeExcerpt } from '../cut/excerpt';
import { linesOf, tokensOf } from '../cut/lines';
import type { Item, TextItem } from '../input/item';
import { sum } from '../numbers';
import type { Passage } from '../rank/passage';
import { toCounterTokens, toModelTokens } from '../tokens/estimate';
import { deduct } from './deduct';
import { costOf, draftOf, type Draft, type Excerpts } from './draft';
import { fileReports } from './fileReport';
import { jobFor, type Job, type Tools } from './job';
import { packMap } from './packMap';
import { cannotFit, NOTHING_TO_PACK } from './problems';
import type { FileReport, Problem } from './report';
import type { FitSettings } from './settings';
import { shrinkToFit } from './shrinkToFit';
import { spend } from './spend';

export interface Fit {
  /** '' when there is a problem. */
  readonly text: string;
  readonly tokens: number;
  readonly files: readonly FileReport[];
  readonly problem?: Problem;
  /** One file's text as the pack keeps it, with markers but without line numbers; '' if it was left out. */
  keptText(file: TextItem): string;
}

interface Outcome {
  readonly draft?: Draft;
  readonly deductions?: readonly Passage[];
  readonly problem?: Problem;
}

/** Shares of the budget. */
const MAP_SHARE = 0.12;
const MAP_SHARE_WITH_DEDUCTIONS = 0.04;
const SMALL_PICKS_SHARE = 0.5;
/** Of what pins, small picks and the map leave. */
const DEDUCTIONS_SHARE = 0.9;

/** So many of the task's files get their floor before other source, which shows more of their outline. */
const MOST_RELEVANT_FILES = 5;

/** Packs the items into the budget. */
export async function fit(items: readonly Item[], settings: FitSettings, tools: Tools): Promise<Fit> {
  const job = jobFor(items, settings, tools);
  const outcome =
    job.files.length === 0 ? { problem: NOTHING_TO_PACK } : ((await fitWhole(job)) ?? (await fitCut(job)));
  const { draft, deductions = [], problem } = outcome;
  return {
    text: draft?.text ?? '',
    tokens: toModelTokens(draft?.tokens ?? 0, settings.tokenizer),
    files: fileReports(job, draft, deductions),
    problem,
    keptText(file) {
      const excerpt = draft?.excerpts.get(file);
      return excerpt ? renderExcerpt(linesOf(file.source, job.counter), excerpt, job.markers) : '';
    },
  };
}

/** Every file whole that is wanted so. The map then says little that is new, so it folds before any is cut. */
async function fitWhole(job: Job): Promise<Outcome | undefined> {
  const { counter, limit } = job;
  const files = job.files.filter((file) => !job.isMapOnly(file));
  if (sum(files.map((file) => tokensOf(file.source, counter))) > limit) return undefined;
  const excerpts = wholeExcerpts(job, files);
  const passages = files.length < job.files.length ? await passagesFor(job, limit) : [];
  const withMap = async (room: number): Promise<Draft> =>
    draftOf(job, await packMap(job, room, false, passages), excerpts);
  // Twice the budget, since a map's lines are counted one by one and add up to more than the whole.
  const full = await withMap(limit * 2);
  if (full.tokens <= limit) return { draft: full };
  const mapTokens = counter.count(job.layout.part('map', full.map.text));
  const draft = await shrinkToFit(mapTokens - (full.tokens - limit), limit, withMap);
  return draft && { draft };
}

/** The order: pins; with a task, small picks; the map; with a task, deductions; then the tax. */
async function fitCut(job: Job): Promise<Outcome> {
  const { limit, settings } = job;
  const pins = wholeExcerpts(
    job,
    job.files.filter((file) => file.pinned),
  );
  const least = draftOf(job, await packMap(job, 0, true), pins);
  if (least.tokens > limit) return { problem: cannotFit(job, least.tokens) };

  const ranked = await passagesFor(job, limit - least.tokens);
  const picks =
    ranked.length > 0
      ? smallPicks(job, Math.min(limit, limit - least.tokens) * SMALL_PICKS_SHARE)
      : new Map();
  const whole: Excerpts = new Map([...pins, ...picks]);
  const passages = ranked.filter(({ file }) => !whole.has(file) && !job.isMapOnly(file));

  // When pins leave little, the map and the other files share it.
  const share = passages.length > 0 && !job.files.some(job.isMapOnly) ? MAP_SHARE_WITH_DEDUCTIONS : MAP_SHARE;
  const mapShare = toCounterTokens(Math.floor(settings.budget * share), settings.tokenizer);
  const mapRoom = Math.min(mapShare, Math.floor((limit - least.tokens - costOf(job, picks)) / 2));
  const mapped = draftOf(job, await packMap(job, mapRoom, true, ranked), whole);

  const relevant = [...new Set(passages.map(({ file }) => file))].slice(0, MOST_RELEVANT_FILES);
  const taxed = relevant.length > 0 ? { ...job, tiers: tiersOf(job.files, relevant) } : job;
  const withFiles = async (room: number): Promise<Outcome & { tokens: number }> => {
    const deducted = await deduct(job, passages, room * DEDUCTIONS_SHARE);
    const settled = new Map([...whole, ...deducted.excerpts]);
    const draft = draftOf(
      job,
      mapped.map,
      await spend(taxed, settled, room - costOf(job, deducted.excerpts)),
    );
    return { draft, deductions: deducted.passages, tokens: draft.tokens };
  };
  const outcome = (await shrinkToFit(limit - mapped.tokens, limit, withFiles)) ?? { draft: least };
  return outcome.draft?.excerpts.size ? outcome : { problem: cannotFit(job, least.tokens) };
}

/** All files are ranked: what a pinned one mentions tells on the others, and an outline follows the task. */
async function passagesFor(job: Job, room: number): Promise<Passage[]> {
  const task = job.settings.task?.trim();
  if (!task) return [];
  return job.ranker(job.files, task, { ...job, wantedTokens: room });
}

/** The small files that were picked by name, smallest first, as far as they fit `room`. */
function smallPicks(job: Job, room: number): Excerpts {
  const size = (file: TextItem): number => tokensOf(file.source, job.counter);
  const small = job.files
    .filter(
      (file) =>
        file.picked && !file.pinned && !job.isMapOnly(file) && size(file) <= job.settings.smallItemTokens,
    )
    .sort((a, b) => size(a) - size(b));
  let left = room;
  const fitting = [...wholeExcerpts(job, small)].filter(
    ([file, { cost }]) => (left -= cost + job.wrapperTokens(file)) >= 0,
  );
  return new Map(fitting);
}

function wholeExcerpts(job: Job, files: readonly TextItem[]): Excerpts {
  return new Map(files.map((file) => [file, wholeExcerpt(job.linesOf(file))]));
}
