import { type Excerpt, renderExcerpt } from '../cut/excerpt';
import type { FileMap } from '../map/fileMap';
import { filesInOrder, folderTree } from '../map/folderTree';
import { wrap } from '../render/layout';
import type { Item } from '../text/item';
import type { Job } from './fitContext';

export type Excerpts = ReadonlyMap<Item, Excerpt>;

/** A rendered pack, counted whole. */
export interface Draft {
  readonly map: FileMap;
  readonly excerpts: Excerpts;
  readonly text: string;
  readonly tokens: number;
}

/** The task comes first and last, because models attend least to the middle. */
export function draftOf(job: Job, map: FileMap, excerpts: Excerpts): Draft {
  const { layout } = job;
  const { instructions, task } = promptsOf(job);
  const blocks = filesInOrder(folderTree([...excerpts.keys()])).flatMap((file) => {
    const excerpt = excerpts.get(file);
    return excerpt ? wrap(layout.file(file), renderExcerpt(job.linesOf(file), excerpt, job.markers)) : [];
  });
  const text = [instructions, task, layout.part('map', map.text), ...blocks, task].join('').slice(0, -1);
  return { map, excerpts, text, tokens: job.counter.count(text) };
}

/** With their wrappers; '' where there is none. */
export function promptsOf({ layout, settings }: Job): Record<'instructions' | 'task', string> {
  const { instructions, task, omitTask } = settings;
  return {
    instructions: instructions?.trim() ? layout.part('instructions', instructions) : '',
    task: task?.trim() && !omitTask ? layout.part('task', task) : '',
  };
}

/** All that is wanted of each file. */
export function uncut(job: Job, files: readonly Item[]): Excerpts {
  const excerpts = new Map<Item, Excerpt>();
  for (const file of files) {
    const most = job.mostOf(file);
    if (most) excerpts.set(file, most);
  }
  return excerpts;
}

/** What the excerpts take of the budget, with their wrappers. */
export function costOf(job: Job, excerpts: Excerpts): number {
  let cost = 0;
  for (const [file, excerpt] of excerpts) cost += excerpt.cost + job.wrapperTokens(file);
  return cost;
}

/** Tokens do not add across joins, so each attempt is recounted, and made again with less room if over. */
export async function shrinkToFit<T extends { readonly tokens: number }>(
  firstRoom: number,
  limit: number,
  attempt: (room: number) => T | Promise<T>,
): Promise<T | undefined> {
  let room = Math.max(0, firstRoom);
  for (let leastStep = 1; ; leastStep *= 2) {
    const result = await attempt(room);
    if (result.tokens <= limit) return result;
    if (room === 0) return undefined;
    room = Math.max(0, room - Math.max(leastStep, result.tokens - limit));
  }
}
