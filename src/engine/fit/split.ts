import { renderExcerpt } from '../cut/excerpt';
import { grouped } from '../model/numbers';
import type { FitSettings } from '../model/options';
import type { FileReport, Problem } from '../model/report';
import { toModelTokens } from '../model/tokenizer';
import { wrap } from '../render/layout';
import type { Item } from '../text/item';
import { withCaps } from './caps';
import { draftOf, type Excerpts, promptsOf, shrinkToFit, uncut } from './draft';
import { fileReports } from './fileReport';
import { type Job, jobFor, type Tools } from './fitContext';
import { MAP_SHARE, packMap } from './packMap';
import { addAcrossParts, PartList } from './partList';
import { NOTHING_TO_PACK } from './problems';

export interface Part {
  readonly text: string;
  readonly tokens: number;
}

export interface Split {
  /** Empty when there is a problem. */
  readonly parts: readonly Part[];
  readonly files: readonly FileReport[];
  readonly problem?: Problem;
}

/** Of one part. */
const MAP_SHARE_WITH_OUTLINES = 0.8;
/** What a part must have for a file's text, beside the wrapper and the markers. */
const LEAST_TEXT_TOKENS = 60;
/** Stands for any number of parts while their notes are measured. */
const MANY = 999_999;

/** Packs the items into as many parts, each within the budget, as it takes to hold them all. */
export async function split(items: readonly Item[], settings: FitSettings, tools: Tools): Promise<Split> {
  const job = await withCaps(jobFor(items, settings, tools));
  const failed = (problem: Problem): Split => ({
    parts: [],
    files: fileReports(job, undefined, []),
    problem,
  });
  if (job.files.length === 0) return failed(NOTHING_TO_PACK);

  const excerpts = uncut(job, job.files);
  const mapShare = job.hasMapOnly ? MAP_SHARE_WITH_OUTLINES : MAP_SHARE;
  const map = await packMap(job, Math.floor(job.limit * mapShare), false);
  const files = fileReports(job, { map, excerpts }, []);
  const inModelTokens = ({ text, tokens }: Part): Part => ({
    text,
    tokens: toModelTokens(tokens, settings.tokenizer),
  });
  const single = draftOf(job, map, excerpts);
  if (single.tokens <= job.limit) return { parts: [inModelTokens(single)], files };

  const { instructions, task } = promptsOf(job);
  const opening = [instructions, task, job.layout.part('map', map.text)];
  const least = [...excerpts.keys()].reduce(
    (most, file) => Math.max(most, job.wrapperTokens(file) + LEAST_TEXT_TOKENS),
    Math.max(...opening.map((text) => job.counter.count(text))),
  );
  const note = Math.max(...[1, MANY].map((number) => job.counter.count(noteFor(job, number, MANY))));
  const fitting = await shrinkToFit(job.limit - note, job.limit, async (room) => {
    if (room < least) return { parts: [], tokens: Infinity };
    const parts = await partsWithin(job, room, { opening, excerpts, closing: task });
    return { parts, tokens: parts.reduce((most, { tokens }) => Math.max(most, tokens), 0) };
  });
  return fitting ? { parts: fitting.parts.map(inModelTokens), files } : failed(tooSmall(job, least + note));
}

async function partsWithin(
  job: Job,
  room: number,
  { opening, excerpts, closing }: { opening: readonly string[]; excerpts: Excerpts; closing: string },
): Promise<Part[]> {
  const list = new PartList(room);
  for (const text of opening) list.add(text, job.counter.count(text));
  for (const [file, excerpt] of excerpts) {
    await job.pause();
    const tokens = excerpt.cost + job.wrapperTokens(file);
    if (tokens > room) await addAcrossParts(list, job, file, excerpt);
    else
      list.add(wrap(job.layout.file(file), renderExcerpt(job.linesOf(file), excerpt, job.markers)), tokens);
  }
  list.add(closing, job.counter.count(closing));
  return list.bodies.map((body, index, { length }) => {
    const text = (noteFor(job, index + 1, length) + body).slice(0, -1);
    return { text, tokens: job.counter.count(text) };
  });
}

function noteFor({ layout, markers }: Job, number: number, count: number): string {
  const marks = `${markers.lines('A', 'B').trim()} marks lines that are not in this part.`;
  const note =
    number < count
      ? `Part ${number} of ${count}. ${marks} Reply only "OK" until the last part.`
      : `Part ${number} of ${count}, the last. ${marks} Now answer from all the parts.`;
  return layout.part('part', note);
}

function tooSmall({ settings }: Job, needed: number): Problem {
  const least = grouped(toModelTokens(needed, settings.tokenizer));
  return {
    kind: 'cannot-fit',
    message: `Cannot split into parts of ${grouped(settings.budget)} tokens: the task, the instructions or a file's wrapper need parts of at least ${least}.`,
  };
}
