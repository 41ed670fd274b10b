import { testFailuresIn } from '../citations/testFailures';
import { NO_CHECKPOINT } from '../model/checkpoint';
import type { Passage, RankOptions } from '../rank/passage';
import { parseQuery } from '../rank/query';
import { Document } from '../text/document';
import type { Item } from '../text/item';
import { FitCache } from './fitCache';
import type { EngineRuntime } from './runtime';

/** The passages of `files` that matter to a task, best first. */
export async function rankPassages(
  files: readonly Item[],
  task: string,
  { counter, reranker, cache = new FitCache(), checkpoint = NO_CHECKPOINT }: EngineRuntime,
  options: Omit<RankOptions, 'checkpoint'>,
): Promise<Passage[]> {
  const byWords = await cache.rankerFor(task, counter).rank(files, { ...options, checkpoint });
  return reranker ? reranker(files, task, byWords) : byWords;
}

/** The task, and any stack trace, test run or list of problems, which asks about the lines that it cites. */
export function searchTextOf(task: string | undefined, files: readonly Item[]): string {
  const traces = files.filter(citesCode).map(({ document }) => document.text);
  return [task ?? '', ...traces].join('\n').trim();
}

export function citesCode({ kind, document }: Item): boolean {
  return (kind === 'output' || kind === 'problems') && document.derived(citesLines);
}

function citesLines({ text }: Document): boolean {
  const { mentions } = parseQuery(text);
  return (
    mentions.some(({ line }) => line !== undefined) || (mentions.length > 0 && testFailuresIn(text) !== '')
  );
}
