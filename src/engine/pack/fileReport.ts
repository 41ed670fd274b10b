import type { Excerpt } from '../cut/excerpt';
import { linesOf, tokensOf } from '../cut/lines';
import type { TextItem } from '../input/item';
import { sum } from '../numbers';
import type { Passage } from '../rank/passage';
import type { Counter, Tokenizer } from '../tokens/counter';
import { toModelTokens } from '../tokens/estimate';
import type { Draft } from './draft';
import type { Job } from './job';
import type { CountedFile, Deduction, FileReport } from './report';

export function describeFile(file: TextItem, tokenizer: Tokenizer, counter: Counter): CountedFile {
  const { uri, path, source, notes } = file;
  return { uri, path, tokens: toModelTokens(tokensOf(source, counter), tokenizer), ...notes };
}

/** Without a draft there is no pack, and nothing of any file was kept. */
export function fileReports(
  job: Job,
  draft: Pick<Draft, 'map' | 'excerpts'> | undefined,
  passages: readonly Passage[],
): FileReport[] {
  const deductions = deductionsByFile(passages);
  const { encoding, factor } = job.settings.tokenizer;
  const conditions = [encoding, factor, job.settings.mapOnly, draft !== undefined].join();
  return job.files.map((file) => {
    const excerpt = draft?.excerpts.get(file);
    const status = excerpt
      ? excerpt.whole
        ? 'whole'
        : 'cut'
      : draft?.map.named.has(file) === false
        ? 'folded'
        : 'listed';
    const cut = status === 'cut' ? excerpt : undefined;
    const known = lastRows.get(file);
    const isSame = known?.row.status === status && known.cut === cut && known.conditions === conditions;
    if (isSame && !file.caps && isSameList(known.row.deductions, deductions.get(file))) return known.row;

    const row: FileReport = {
      ...describeFile(file, job.settings.tokenizer, job.counter),
      keptTokens: toModelTokens(excerpt ? ownTokens(file, excerpt, job.counter) : 0, job.settings.tokenizer),
      status,
      kept: excerpt?.kept ?? [],
      pinned: file.pinned === true,
      ...(job.isMapOnly(file) && { mapOnly: true }),
      ...(file.lines && { lines: file.lines }),
      ...(draft && isAsAsked(job, file, excerpt) && { asAsked: true }),
      ...(file.sets && { sets: file.sets }),
      ...(deductions.has(file) && { deductions: deductions.get(file) }),
    };
    lastRows.set(file, { row, cut, conditions });
    return row;
  });
}

/** A row that does not change stays the same object, so that only the others need be sent and drawn again. */
const lastRows = new WeakMap<TextItem, { row: FileReport; cut?: Excerpt; conditions: string }>();

function isSameList(a?: readonly Deduction[], b?: readonly Deduction[]): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

function isAsAsked(job: Job, file: TextItem, excerpt: Excerpt | undefined): boolean {
  if (!file.lines && !file.caps) return false;
  const most = job.mostOf(file);
  return !most?.whole && !job.isMapOnly(file) && excerpt?.tokens === most?.tokens;
}

/** Not the excerpt's own figure, which includes any line numbers. */
function ownTokens({ source }: TextItem, { kept, partial }: Excerpt, counter: Counter): number {
  const lines = linesOf(source, counter);
  const whole = sum(kept.map(([first, last]) => lines.tokens(first - 1, last)));
  if (!partial) return whole;
  return whole + counter.count(lines.text(partial.line - 1, partial.line).slice(0, partial.length));
}

/** Best first. Passages that touch become one, with the reason of the better. */
function deductionsByFile(passages: readonly Passage[]): Map<TextItem, Deduction[]> {
  const byFile = new Map<TextItem, Deduction[]>();
  for (const { file, start, end, why } of passages) {
    const known = byFile.get(file) ?? [];
    const touching = known.filter(({ lines: [first, last] }) => first <= end + 1 && last >= start);
    const [best] = touching;
    const first = Math.min(start + 1, ...touching.map(({ lines }) => lines[0]));
    const last = Math.max(end, ...touching.map(({ lines }) => lines[1]));
    const merged: Deduction = { lines: [first, last], why: best?.why ?? why };
    const others = known.flatMap((one) => (one === best ? merged : touching.includes(one) ? [] : one));
    byFile.set(file, best ? others : [...others, merged]);
  }
  return byFile;
}
