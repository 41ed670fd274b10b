import type { Excerpt } from '../cut/excerpt';
import { once } from '../model/memoize';
import { append } from '../model/multimap';
import { sum } from '../model/numbers';
import type { CountedFile, Deduction, FileReport, FileStatus } from '../model/report';
import { type Counter, type Tokenizer, toModelTokens } from '../model/tokenizer';
import type { Passage } from '../rank/passage';
import type { Item } from '../text/item';
import type { Draft } from './draft';
import type { FitContext } from './fitContext';

export function countedFileOf(file: Item, tokenizer: Tokenizer, counter: Counter): CountedFile {
  const { path, document } = file;
  return {
    uri: document.uri,
    path,
    tokens: toModelTokens(document.tokens(counter), tokenizer),
    ...document.notes,
  };
}

type Outcome = Pick<Draft, 'map' | 'excerpts'>;

const NO_LINES: FileReport['kept'] = [];

type ByFile = Map<Item, Deduction[]>;

/**
 * Without a draft there is no pack, and nothing of any file was kept. A row that has not changed since the last
 * fit is the same object, so that only the others need be sent to the editor and drawn again.
 */
export function fileReports(
  context: FitContext,
  draft: Outcome | undefined,
  passages: readonly Passage[],
): readonly FileReport[] {
  const deductions = deductionsByFile(passages);
  const { files, cache, settings } = context;
  const conditions = JSON.stringify([settings.tokenizer, settings.mapOnly, draft !== undefined]);
  const last = conditions === cache.rows?.conditions ? cache.rows : undefined;
  // Only needed once files have moved within the list.
  const places = once(() => new Map(last?.files.map((file, at) => [file, at])));
  const lastRowOf = (file: Item, at: number): FileReport | undefined => {
    if (!last || last.files[at] === file) return last?.rows[at];
    // It was edited.
    if (last.files[at]?.path === file.path) return undefined;
    return last.rows[places().get(file) ?? -1];
  };
  const keys = new Map<Item, string>();
  const rows = files.map((file, at) => {
    const excerpt = draft?.excerpts.get(file);
    const status = statusOf(file, excerpt, draft);
    const key =
      excerpt || file.caps ? rowKeyOf(context, file, excerpt, status, deductions.get(file)) : undefined;
    if (key !== undefined) keys.set(file, key);
    const known = lastRowOf(file, at);
    const isSame = known?.status === status && (key === undefined || last?.keys.get(file) === key);
    return isSame ? known : rowOf(context, file, draft, status, deductions.get(file));
  });
  cache.rows = { conditions, files, rows, keys };
  return rows;
}

function rowKeyOf(context: FitContext, file: Item, excerpt: Excerpt | undefined, ...more: unknown[]): string {
  return JSON.stringify([excerpt?.kept, excerpt?.partial, isAsAsked(context, file, excerpt), more]);
}

function statusOf(file: Item, excerpt: Excerpt | undefined, draft: Outcome | undefined): FileStatus {
  if (excerpt) return excerpt.whole ? 'whole' : 'cut';
  return draft?.map.visible.has(file) === false ? 'folded' : 'listed';
}

function rowOf(
  context: FitContext,
  file: Item,
  draft: Outcome | undefined,
  status: FileStatus,
  deductions?: Deduction[],
): FileReport {
  const { settings, counter } = context;
  const excerpt = draft?.excerpts.get(file);
  const { path, document, pinned = false } = file;
  const isPlain = !file.lines && !file.caps && !file.sets && Object.keys(document.notes).length === 0;
  // Most rows of a large selection are such, and one literal takes half the time and memory.
  if (isPlain && !excerpt && !deductions && !context.isMapOnly(file)) {
    const tokens = toModelTokens(document.tokens(counter), settings.tokenizer);
    return { uri: document.uri, path, tokens, keptTokens: 0, status, kept: NO_LINES, pinned };
  }
  // Not a spread, which would give each row a hidden class of its own.
  return Object.assign(countedFileOf(file, settings.tokenizer, counter), {
    keptTokens: toModelTokens(excerpt ? ownTokens(file, excerpt, counter) : 0, settings.tokenizer),
    status,
    kept: excerpt?.kept ?? NO_LINES,
    pinned,
    ...(context.isMapOnly(file) && { mapOnly: true }),
    ...(file.lines && { lines: file.lines }),
    ...(draft && isAsAsked(context, file, excerpt) && { asAsked: true }),
    ...(file.sets && { sets: file.sets }),
    ...(deductions && { deductions }),
  } satisfies Partial<FileReport>);
}

function isAsAsked(context: FitContext, file: Item, excerpt: Excerpt | undefined): boolean {
  if (!file.lines && !file.caps) return false;
  const max = context.maxExcerpt(file);
  return !max?.whole && !context.isMapOnly(file) && excerpt?.tokens === max?.tokens;
}

/** Not the excerpt's own figure, which includes any line numbers. */
function ownTokens({ document }: Item, { kept, partial }: Excerpt, counter: Counter): number {
  const lines = document.lines(counter);
  const whole = sum(kept.map(([first, last]) => lines.tokens(first - 1, last)));
  return whole + sum(partial?.map(({ tokens }) => tokens) ?? []);
}

/** Best first. Passages that touch become one, with the reason of the better. */
function deductionsByFile(passages: readonly Passage[]): ByFile {
  const byFile: ByFile = new Map();
  for (const { file, start, end, why } of passages) {
    const known = byFile.get(file) ?? [];
    const touching = known.filter(({ lines: [first, last] }) => first <= end + 1 && last >= start);
    const [best] = touching;
    if (!best) {
      append(byFile, file, { lines: [start + 1, end], why });
      continue;
    }
    const first = Math.min(start + 1, ...touching.map(({ lines }) => lines[0]));
    const last = Math.max(end, ...touching.map(({ lines }) => lines[1]));
    const merged: Deduction = { lines: [first, last], why: best.why };
    const others = known.flatMap((deduction) =>
      deduction === best ? merged : touching.includes(deduction) ? [] : deduction,
    );
    byFile.set(file, others);
  }
  return byFile;
}
