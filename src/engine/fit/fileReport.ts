import type { Excerpt } from '../cut/excerpt';
import { incremental, type Last } from '../model/incremental';
import { recentResults } from '../model/memoize';
import { sum } from '../model/numbers';
import type { CountedFile, Deduction, FileReport, FileStatus } from '../model/report';
import { type Counter, type Tokenizer, toModelTokens } from '../model/tokenizer';
import type { Passage } from '../rank/passage';
import type { TextItem } from '../text/item';
import { linesOf, tokensOf } from '../text/lines';
import type { Draft } from './draft';
import type { Job } from './fitContext';

export function describeFile(file: TextItem, tokenizer: Tokenizer, counter: Counter): CountedFile {
  const { uri, path, source, notes } = file;
  return { uri, path, tokens: toModelTokens(tokensOf(source, counter), tokenizer), ...notes };
}

type Outcome = Pick<Draft, 'map' | 'excerpts'>;

type ByFile = Map<TextItem, Deduction[]>;

interface Rows {
  readonly conditions: string;
  /** What each row was made from, besides its file and the conditions. */
  readonly causes: readonly string[];
  readonly rows: FileReport[];
}

/** Without a draft there is no pack, and nothing of any file was kept. */
export function fileReports(
  job: Job,
  draft: Outcome | undefined,
  passages: readonly Passage[],
): FileReport[] {
  return rowsOf(job.files, job, draft, deductionsByFile(passages)).rows;
}

/** A row that does not change stays the same object, so that only the others need be sent and drawn again. */
const rowsOf = incremental(
  (
    files,
    last: Last<TextItem, Rows> | undefined,
    job: Job,
    draft: Outcome | undefined,
    deductions: ByFile,
  ): Rows => {
    const { tokenizer, mapOnly } = job.settings;
    const conditions = JSON.stringify([tokenizer, mapOnly, draft !== undefined]);
    const known = last?.result.conditions === conditions ? last : undefined;
    const causes: string[] = [];
    const rows = files.map((file, at) => {
      const excerpt = draft?.excerpts.get(file);
      const status = statusOf(file, excerpt, draft);
      const cause = excerpt || file.caps ? causeOf(job, file, excerpt, status, deductions.get(file)) : status;
      causes.push(cause);
      const same = known?.items[at] === file && known.result.causes[at] === cause && known.result.rows[at];
      return (
        same || recentRows(file, conditions + cause, () => rowOf(job, file, draft, deductions.get(file)))
      );
    });
    return { conditions, causes, rows };
  },
);

/** For when the list has changed, and places in it say nothing. */
const recentRows = recentResults<FileReport>(1);

function causeOf(job: Job, file: TextItem, excerpt: Excerpt | undefined, ...more: unknown[]): string {
  return JSON.stringify([excerpt?.kept, excerpt?.partial, isAsAsked(job, file, excerpt), more]);
}

function statusOf(file: TextItem, excerpt: Excerpt | undefined, draft: Outcome | undefined): FileStatus {
  if (excerpt) return excerpt.whole ? 'whole' : 'cut';
  return draft?.map.named.has(file) === false ? 'folded' : 'listed';
}

function rowOf(job: Job, file: TextItem, draft: Outcome | undefined, deductions?: Deduction[]): FileReport {
  const { settings, counter } = job;
  const excerpt = draft?.excerpts.get(file);
  // Not a spread, which would give each row a hidden class of its own.
  return Object.assign(describeFile(file, settings.tokenizer, counter), {
    keptTokens: toModelTokens(excerpt ? ownTokens(file, excerpt, counter) : 0, settings.tokenizer),
    status: statusOf(file, excerpt, draft),
    kept: excerpt?.kept ?? [],
    pinned: file.pinned === true,
    ...(job.isMapOnly(file) && { mapOnly: true }),
    ...(file.lines && { lines: file.lines }),
    ...(draft && isAsAsked(job, file, excerpt) && { asAsked: true }),
    ...(file.sets && { sets: file.sets }),
    ...(deductions && { deductions }),
  } satisfies Partial<FileReport>);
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
function deductionsByFile(passages: readonly Passage[]): ByFile {
  const byFile: ByFile = new Map();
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
