import { wholeExcerpt } from '../cut/excerpt';
import { linesOf, tokensOf } from '../cut/lines';
import type { Item, TextItem } from '../input/item';
import { fileMap } from '../map/fileMap';
import { sum } from '../numbers';
import type { Counter } from '../tokens/counter';
import { toCounterTokens, toModelTokens } from '../tokens/estimate';
import { draftOf, jobFor, keptText, mapOfCutPack } from './draft';
import type { Draft, Excerpts, Job } from './draft';
import { cannotFit, NOTHING_TO_PACK } from './problems';
import { reportOf } from './fileReport';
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
  /** One file's text as it stands in the pack, markers included; '' if it was left out. */
  keptText(file: TextItem): string;
}

const MAP_SHARE = 0.15;

/** Packs the items into the budget. `counter` counts in the encoding of `settings.tokenizer`. */
export function fit(items: readonly Item[], settings: FitSettings, counter: Counter): Fit {
  const job = jobFor(items, settings, counter);
  const outcome = job.files.length === 0 ? NOTHING_TO_PACK : (draftWhole(job) ?? draftCut(job));
  const draft = 'text' in outcome ? outcome : undefined;
  return {
    text: draft?.text ?? '',
    tokens: toModelTokens(draft?.tokens ?? 0, settings.tokenizer),
    files: job.files.map((file) => reportOf(job, file, draft)),
    ...('message' in outcome && { problem: outcome }),
    keptText(file) {
      const excerpt = draft?.excerpts.get(file);
      return excerpt ? keptText(job, file, excerpt) : '';
    },
  };
}

/** Every file whole. The map then says nothing new, so it folds before any file is cut. */
function draftWhole(job: Job): Draft | undefined {
  const { files, counter, limit } = job;
  if (sum(files.map((file) => tokensOf(file.source, counter))) > limit) return undefined;
  const excerpts = wholeExcerpts(job, files);
  const withMap = (room: number): Draft => draftOf(job, fileMap(job, room), excerpts);
  const full = withMap(Infinity);
  if (full.tokens <= limit) return full;
  return shrinkToFit(counter.count(full.map.text) - (full.tokens - limit), limit, withMap);
}

function draftCut(job: Job): Draft | Problem {
  const { limit, settings } = job;
  const pins = wholeExcerpts(
    job,
    job.files.filter((file) => file.pinned),
  );
  const least = draftOf(job, mapOfCutPack(job, 0), pins);
  if (least.tokens > limit) return cannotFit(job, least.tokens);

  // When pins leave little, the map and the other files share it.
  const mapShare = toCounterTokens(Math.floor(settings.budget * MAP_SHARE), settings.tokenizer);
  const mapRoom = Math.min(mapShare, Math.floor((limit - least.tokens) / 2));
  const mapped = draftOf(job, mapOfCutPack(job, mapRoom), pins);
  const withFiles = (room: number): Draft =>
    draftOf(job, mapped.map, new Map([...pins, ...spend(job, room)]));
  const draft = shrinkToFit(limit - mapped.tokens, limit, withFiles) ?? least;
  return draft.excerpts.size > 0 ? draft : cannotFit(job, least.tokens);
}

function wholeExcerpts({ counter }: Job, files: readonly TextItem[]): Excerpts {
  return new Map(files.map((file) => [file, wholeExcerpt(linesOf(file.source, counter))]));
}
