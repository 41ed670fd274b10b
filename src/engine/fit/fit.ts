import { renderExcerpt } from '../cut/excerpt';
import type { FitSettings } from '../model/options';
import type { FileReport, Problem } from '../model/report';
import { toCounterTokens, toModelTokens } from '../model/tokenizer';
import type { Passage } from '../rank/passage';
import type { Item } from '../text/item';
import { withCaps } from './caps';
import { costOf, type Draft, draftOf, type Excerpts, shrinkToFit, uncut } from './draft';
import { fileReports } from './fileReport';
import { type Job, jobFor, type Tools } from './fitContext';
import { MAP_SHARE, packMap } from './packMap';
import { passagesFor } from './passages';
import { cannotFit, NOTHING_TO_PACK } from './problems';
import { deductAndTax, taxSubjects } from './tax';

export interface Fit {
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
const MAP_SHARE_WITH_DEDUCTIONS = 0.04;
const SMALL_PICKS_SHARE = 0.5;

/** Packs the items into the budget. */
export async function fit(items: readonly Item[], settings: FitSettings, tools: Tools): Promise<Fit> {
  const job = await withCaps(jobFor(items, settings, tools));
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
      return excerpt ? renderExcerpt(file.document.lines(job.counter), excerpt, job.markers) : '';
    },
  };
}

/** Every file with all that is wanted of it. The map then says little that is new, so it folds before any is cut. */
async function fitWhole(job: Job): Promise<Outcome | undefined> {
  const { counter, limit } = job;
  let left = limit;
  if (job.files.some((file) => (left -= job.mostOf(file)?.tokens ?? 0) < 0)) return undefined;
  const excerpts = uncut(job, job.files);
  const passages = job.hasMapOnly ? await passagesFor(job, limit) : [];
  const withMap = async (room: number): Promise<Draft> =>
    draftOf(job, await packMap(job, room, false, passages), excerpts);
  // Twice the budget, since a map's lines are counted one by one and add up to more than the whole.
  const full = await withMap(limit * 2);
  if (full.tokens <= limit) return { draft: full };
  const mapTokens = counter.count(job.layout.part('map', full.map.text));
  const draft = await shrinkToFit(mapTokens - (full.tokens - limit), limit, withMap);
  return draft && { draft };
}

/** The order: pins; diffs and logs; with a task, small picks; the map; with a task, deductions; then the tax. */
async function fitCut(job: Job): Promise<Outcome> {
  const { limit, settings } = job;
  const pins = uncut(
    job,
    job.chosen.filter((file) => file.pinned),
  );
  const least = draftOf(job, await packMap(job, 0, true), pins);
  if (least.tokens > limit) return { problem: cannotFit(job, least.tokens) };

  const ranked = await passagesFor(job, limit - least.tokens);
  const subjects = await taxSubjects(job, ranked, limit - least.tokens);
  const left = limit - least.tokens - costOf(job, subjects.excerpts);
  const picks = ranked.length > 0 ? smallPicks(job, left * SMALL_PICKS_SHARE) : new Map();
  const settled: Excerpts = new Map([...pins, ...subjects.excerpts, ...picks]);

  // When pins leave little, the map and the other files share it.
  const deducts = ranked.some(({ file }) => !settled.has(file)) && !job.hasMapOnly;
  const share = deducts ? MAP_SHARE_WITH_DEDUCTIONS : MAP_SHARE;
  const mapShare = toCounterTokens(Math.floor(settings.budget * share), settings.tokenizer);
  const mapRoom = Math.min(mapShare, Math.floor((left - costOf(job, picks)) / 2));
  const mapped = draftOf(job, await packMap(job, mapRoom, true, ranked), settled);

  const withFiles = async (room: number): Promise<Outcome & { tokens: number }> => {
    const { excerpts, deductions } = await deductAndTax(job, settled, ranked, room);
    const draft = draftOf(job, mapped.map, excerpts);
    return { draft, deductions: [...subjects.deductions, ...deductions], tokens: draft.tokens };
  };
  const outcome = (await shrinkToFit(limit - mapped.tokens, limit, withFiles)) ?? { draft: least };
  return outcome.draft?.excerpts.size ? outcome : { problem: cannotFit(job, least.tokens) };
}

/** The small files that were picked by name, smallest first, as far as they fit `room`. */
function smallPicks(job: Job, room: number): Excerpts {
  const picks = job.chosen.filter((file) => file.picked && !file.pinned);
  const small = [...uncut(job, picks)]
    .filter(([, { tokens }]) => tokens <= job.settings.smallItemTokens)
    .sort(([, a], [, b]) => a.tokens - b.tokens);
  let left = room;
  return new Map(small.filter(([file, { cost }]) => (left -= cost + job.wrapperTokens(file)) >= 0));
}
