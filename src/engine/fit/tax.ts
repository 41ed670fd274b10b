import { Precedence } from '../allocate/precedence';
import type { Passage } from '../rank/passage';
import { deduct } from './deduct';
import { spend } from './distributeBudget';
import { costOf, type Excerpts, uncut } from './draft';
import { type Job, jobWithin } from './fitContext';
import { mayKeep } from './passages';

export interface Taxed {
  readonly excerpts: Excerpts;
  readonly deductions: readonly Passage[];
}

/** Of what pins, small picks and the map leave. */
const DEDUCTIONS_SHARE = 0.9;

/** So many of the task's files get their floor before other source, which shows more of their outline. */
const MOST_RELEVANT_FILES = 5;

/** Of the room, the most that diffs take before the files, and of the rest, the most that logs and problems do. */
const DIFFS_SHARE = 0.75;
const LOGS_SHARE = 0.3;

/** A diff or a log is what the question is about, and the files beside it are background, so those pay first. */
export async function taxSubjects(job: Job, ranked: readonly Passage[], room: number): Promise<Taxed> {
  const subjects = job.chosen.filter(({ kind, pinned, sets }) => kind && !pinned && !sets);
  let taxed: Taxed = { excerpts: new Map(), deductions: [] };
  if (subjects.length === job.files.length) return taxed;
  for (const isDiff of [true, false]) {
    const files = subjects.filter(({ kind }) => (kind === 'diff') === isDiff);
    if (files.length === 0) continue;
    const limit = Math.floor((room - costOf(job, taxed.excerpts)) * (isDiff ? DIFFS_SHARE : LOGS_SHARE));
    const all = uncut(job, files);
    const passages = ranked.filter(({ file }) => all.has(file));
    const more =
      costOf(job, all) <= limit
        ? { excerpts: all, deductions: [] }
        : await deductAndTax(jobWithin(job, files, limit), new Map(), passages, limit);
    taxed = {
      excerpts: new Map([...taxed.excerpts, ...more.excerpts]),
      deductions: [...taxed.deductions, ...more.deductions],
    };
  }
  return taxed;
}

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
