import { FilePriority } from '../allocate/filePriority';
import { sum } from '../model/numbers';
import type { Passage } from '../rank/passage';
import { deduct } from './deduct';
import { distributeBudget } from './distributeBudget';
import { type Excerpts, type FitContext, maxExcerpts, narrowContext, totalCost } from './fitContext';
import { giantLineShares, isTooGiant, withGiantLines } from './giantLines';
import { isKeepable } from './passages';

export interface TaxResult {
  readonly excerpts: Excerpts;
  readonly deductions: readonly Passage[];
}

/** Of what pins, small picks and the map leave: the share that deductions leave to the tax in a small selection. */
const TAXED_SHARE = 0.1;
/** In a larger selection with less room for each file, the tax could show only scraps of a few, so it gets no share. */
const [SMALL_SELECTION_FILES, MIN_ROOM_PER_FILE] = [30, 250];

/** So many of the task's files get their floor before other source, which shows more of their outline. */
const MAX_RELEVANT_FILES = 5;

/** Of the room, the most that diffs take before the files, and of the rest, the most that commits, output and problems do. */
const DIFFS_SHARE = 0.75;
const OTHER_TEXTS_SHARE = 0.3;

/** A diff or a command's output is what the question is about, and the files beside it are background, so those pay first. */
export async function fitNonFiles(
  context: FitContext,
  ranked: readonly Passage[],
  available: number,
): Promise<TaxResult> {
  const nonFiles = context.specialItems.filter(({ kind, pinned, sets }) => kind && !pinned && !sets);
  let taxed: TaxResult = { excerpts: new Map(), deductions: [] };
  if (nonFiles.length === context.files.length) return taxed;
  for (const isDiff of [true, false]) {
    const files = nonFiles.filter(({ kind }) => (kind === 'diff') === isDiff);
    if (files.length === 0) continue;
    const limit = Math.floor(
      (available - totalCost(context, taxed.excerpts)) * (isDiff ? DIFFS_SHARE : OTHER_TEXTS_SHARE),
    );
    const all = maxExcerpts(context, files);
    const passages = ranked.filter(({ file }) => all.has(file));
    const more =
      totalCost(context, all) <= limit
        ? { excerpts: all, deductions: [] }
        : await deductAndTax(narrowContext(context, files, limit), new Map(), passages, limit);
    taxed = {
      excerpts: new Map([...taxed.excerpts, ...more.excerpts]),
      deductions: [...taxed.deductions, ...more.deductions],
    };
  }
  return taxed;
}

/** Fills `available` more tokens beside what is `alreadyKept`: first with the task's passages, then by the tax. */
export async function deductAndTax(
  context: FitContext,
  alreadyKept: Excerpts,
  ranked: readonly Passage[],
  available: number,
): Promise<TaxResult> {
  const passages = ranked.filter((passage) => !alreadyKept.has(passage.file) && isKeepable(context, passage));
  const relevant = [...new Set(passages.map(({ file }) => file))].slice(0, MAX_RELEVANT_FILES);
  const taxed =
    relevant.length > 0 ? { ...context, priority: new FilePriority(context.files, relevant) } : context;

  const giants = giantLineShares(context, passages, available);
  const taxedFiles = context.files.length - context.specialItems.filter(({ sets }) => sets).length;
  const isSmall = taxedFiles <= Math.max(SMALL_SELECTION_FILES, available / MIN_ROOM_PER_FILE);
  const room = available * (isSmall ? 1 - TAXED_SHARE : 1) - sum(giants.values());
  const deducted = await deduct(
    context,
    passages.filter((passage) => !isTooGiant(context, passage, available)),
    room,
  );
  const kept = await withGiantLines(context, deducted.excerpts, giants);
  const left = available - totalCost(context, kept);
  const excerpts = await distributeBudget(taxed, new Map([...alreadyKept, ...kept]), left);
  return { excerpts, deductions: deducted.passages };
}
