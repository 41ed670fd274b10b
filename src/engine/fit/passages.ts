import { boundsOf } from '../cut/excerpt';
import type { Passage } from '../rank/passage';
import { changedPassages, citedPassages } from './citedPassages';
import { failingTestPassages } from './failingTests';
import type { FitContext } from './fitContext';
import { citesCode, rankPassages } from './rankPassages';

/** What to keep before the tax, best first. */
export async function passagesFor(context: FitContext, available: number): Promise<Passage[]> {
  const cited = citedPassages(context);
  const failing = await failingTestPassages(context, cited, available);
  const matching = context.searchText ? await rankedPassages(context, available, failing.length > 0) : [];
  const ranked = [...failing, ...matching];
  const diffs = context.specialItems.filter(({ kind }) => kind === 'diff');
  const changed = changedPassages(context, diffs, 'surrounds a change in the diff');
  // The task and the diff take turns.
  const interleaved = ranked.flatMap((passage, at) => [passage, ...changed.slice(at, at + 1)]);
  return [...cited, ...interleaved, ...changed.slice(ranked.length)];
}

/** All files are ranked: what a pinned one mentions tells on the others, and an outline follows the task. */
function rankedPassages(
  context: FitContext,
  available: number,
  hasFailingTests: boolean,
): Promise<Passage[]> {
  const traces = new Set(context.specialItems.filter(citesCode));
  const files = traces.size > 0 ? context.files.filter((file) => !traces.has(file)) : context.files;
  const isExcluded = (passage: Passage): boolean =>
    // Tests that pass have all the words of those that fail.
    (hasFailingTests && passage.file.role === 'test') ||
    (!context.isMapOnly(passage.file) && !isKeepable(context, passage));
  return rankPassages(files, context.searchText, context, { wantedTokens: available, isExcluded });
}

/** Whether any of it is within the lines and caps of its file. */
export function isKeepable(context: FitContext, { file, start, end }: Passage): boolean {
  const max = context.maxExcerpt(file);
  return max !== undefined && (boundsOf(max)?.some((span) => span.start < end && start < span.end) ?? true);
}
