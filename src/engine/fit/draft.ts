import { type Excerpt, renderExcerpt } from '../cut/excerpt';
import type { FileMap } from '../map/fileMap';
import { filesInOrder, folderTree } from '../map/folderTree';
import { wrap } from '../render/layout';
import type { Item } from '../text/item';
import type { FitContext } from './fitContext';

export type Excerpts = ReadonlyMap<Item, Excerpt>;

/** A rendered pack, counted whole. */
export interface Draft {
  readonly map: FileMap;
  readonly excerpts: Excerpts;
  readonly text: string;
  readonly tokens: number;
}

/** The task comes first and last, because models attend least to the middle. */
export function renderDraft(context: FitContext, map: FileMap, excerpts: Excerpts): Draft {
  const { layout } = context;
  const { instructions, task } = renderPrompts(context);
  const blocks = filesInOrder(folderTree([...excerpts.keys()])).flatMap((file) => {
    const excerpt = excerpts.get(file);
    return excerpt
      ? wrap(layout.file(file), renderExcerpt(context.linesOf(file), excerpt, context.markers))
      : [];
  });
  const text = [instructions, task, layout.part('map', map.text), ...blocks, task].join('').slice(0, -1);
  return { map, excerpts, text, tokens: context.counter.count(text) };
}

/** With their wrappers; '' where there is none. */
export function renderPrompts({ layout, settings }: FitContext): Record<'instructions' | 'task', string> {
  const { instructions, task, omitTask } = settings;
  return {
    instructions: instructions?.trim() ? layout.part('instructions', instructions) : '',
    task: task?.trim() && !omitTask ? layout.part('task', task) : '',
  };
}

/** All that is wanted of each file. */
export function maxExcerpts(context: FitContext, files: readonly Item[]): Excerpts {
  const excerpts = new Map<Item, Excerpt>();
  for (const file of files) {
    const max = context.maxExcerpt(file);
    if (max) excerpts.set(file, max);
  }
  return excerpts;
}

/** What the excerpts take of the budget, with their wrappers. */
export function totalCost(context: FitContext, excerpts: Excerpts): number {
  let cost = 0;
  for (const [file, excerpt] of excerpts) cost += excerpt.cost + context.wrapperTokens(file);
  return cost;
}

/** Tokens do not add across joins, so each attempt is recounted, and made again with less room if over. */
export async function shrinkToFit<T extends { readonly tokens: number }>(
  initial: number,
  limit: number,
  attempt: (available: number) => T | Promise<T>,
): Promise<T | undefined> {
  let available = Math.max(0, initial);
  for (let minStep = 1; ; minStep *= 2) {
    const result = await attempt(available);
    if (result.tokens <= limit) return result;
    if (available === 0) return undefined;
    available = Math.max(0, available - Math.max(minStep, result.tokens - limit));
  }
}
