import { type Excerpt, renderExcerpt } from '../cut/excerpt';
import type { FileMap } from '../map/fileMap';
import { filesInOrder, folderTree } from '../map/folderTree';
import type { Counter } from '../model/tokenizer';
import { wrap } from '../render/layout';
import type { Item } from '../text/item';
import { prefixWithin } from '../tokens/truncate';
import type { Excerpts, FitContext } from './fitContext';

const MAX_REPEATED_TOKENS = 100;
const REMINDER_TOKENS = 60;

/** A rendered pack, counted whole. */
export interface Draft {
  readonly map: FileMap;
  readonly excerpts: Excerpts;
  readonly text: string;
  readonly tokens: number;
}

/** The task comes first, and its start again last, because models attend least to the middle. */
export function renderDraft(context: FitContext, map: FileMap, excerpts: Excerpts): Draft {
  const { layout } = context;
  const { instructions, task, reminder } = renderPrompts(context);
  const blocks = filesInOrder(folderTree([...excerpts.keys()])).flatMap((file) => {
    const excerpt = excerpts.get(file);
    return excerpt ? renderFile(context, file, excerpt) : [];
  });
  const text = [instructions, task, layout.part('map', map.text), ...blocks, reminder].join('').slice(0, -1);
  return { map, excerpts, text, tokens: context.counter.count(text) };
}

/** One file's block in the pack: its excerpt and markers, in its wrapper. */
export function renderFile({ layout, linesOf, markers }: FitContext, file: Item, excerpt: Excerpt): string {
  return wrap(layout.file(file), renderExcerpt(linesOf(file), excerpt, markers));
}

/** With their wrappers; '' where there is none. */
export function renderPrompts({
  layout,
  settings,
  counter,
}: FitContext): Record<'instructions' | 'task' | 'reminder', string> {
  const { instructions, task = '', omitTask } = settings;
  const hasTask = task.trim() !== '' && !omitTask;
  return {
    instructions: instructions?.trim() ? layout.part('instructions', instructions) : '',
    task: hasTask ? layout.part('task', task) : '',
    reminder: hasTask ? layout.part('task', startOf(task, counter)) : '',
  };
}

/** A short task whole; of a longer one, the first lines or words. */
function startOf(task: string, counter: Counter): string {
  if (counter.count(task) <= MAX_REPEATED_TOKENS) return task;
  const text = task.trimStart();
  const start = prefixWithin(text, REMINDER_TOKENS, counter, text.length);
  const end = start.includes('\n') ? start.indexOf('\n') : start.lastIndexOf(' ');
  return `${end > 0 ? start.slice(0, end).trimEnd() : start}\n[The whole task is at the top.]`;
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
