import { boundsOf } from '../cut/excerpt';
import type { Passage } from '../rank/passage';
import { changedPassages, citedPassages } from './citedPassages';
import { type Job, pointsAtCode, rankPassages } from './fitContext';

/** What to keep before the tax, best first. */
export async function passagesFor(job: Job, room: number): Promise<Passage[]> {
  const ranked = job.question ? await rankedFor(job, room) : [];
  const cited = citedPassages(job);
  const changed = changedPassages(job);
  // The task and the diff take turns.
  const inTurns = ranked.flatMap((passage, at) => [passage, ...changed.slice(at, at + 1)]);
  return [...cited, ...inTurns, ...changed.slice(ranked.length)];
}

/** All files are ranked: what a pinned one mentions tells on the others, and an outline follows the task. */
function rankedFor(job: Job, room: number): Promise<Passage[]> {
  const pointers = new Set(job.chosen.filter(pointsAtCode));
  const files = pointers.size > 0 ? job.files.filter((file) => !pointers.has(file)) : job.files;
  const isBarred = (passage: Passage): boolean => !job.isMapOnly(passage.file) && !mayKeep(job, passage);
  return rankPassages(files, job.question, job, { wantedTokens: room, isBarred });
}

/** Whether any of it is within the lines and caps of its file. */
export function mayKeep(job: Job, { file, start, end }: Passage): boolean {
  const most = job.mostOf(file);
  return most !== undefined && (boundsOf(most)?.some((span) => span.start < end && start < span.end) ?? true);
}
