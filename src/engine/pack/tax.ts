import { Precedence } from '../allocate/precedence';
import type { Passage } from '../rank/passage';
import { deduct } from './deduct';
import { costOf, type Excerpts } from './draft';
import type { Job } from './job';
import { mayKeep } from './passages';
import { spend } from './spend';

export interface Taxed {
  readonly excerpts: Excerpts;
  readonly deductions: readonly Passage[];
}

/** Of what pins, small picks and the map leave. */
const DEDUCTIONS_SHARE = 0.9;

/** So many of the task's files get their floor before other source, which shows more of their outline. */
const MOST_RELEVANT_FILES = 5;

/** Fills `room` more tokens beside what is `settled`: first with the task's passages, then by the tax. */
export async function deductAndTax(
  job: Job,
  settled: Excerpts,
  ranked: readonly Passage[],
  room: number,
): Promise<Taxed> {
  const passages = ranked.filter((passage) => !settled.has(passage.file) && mayKeep(job, passage));
  const relevant = [...new Set(passages.map(({ file }) => file))].slice(0, MOST_RELEVANT_FILES);
  const taxed = relevant.length > 0 ? { ...job, precedence: new Precedence(job.files, relevant) } : job;

  const deducted = await deduct(job, passages, room * DEDUCTIONS_SHARE);
  const left = room - costOf(job, deducted.excerpts);
  const excerpts = await spend(taxed, new Map([...settled, ...deducted.excerpts]), left);
  return { excerpts, deductions: deducted.passages };
}
