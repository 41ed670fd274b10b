// A pack of only what the model has not seen: the lines that changed, and those that a new task needs.
import { fit, type FitResult } from '../fit/fit';
import { FitCache } from '../fit/fitCache';
import type { EngineRuntime } from '../fit/runtime';
import type { FitSettings } from '../model/options';
import { joinRanges, type LineRange, subtractRanges } from '../model/ranges';
import type { FileReport } from '../model/report';
import { toModelTokens } from '../model/tokenizer';
import { layoutFor, safeName } from '../render/layout';
import { isOriginUri } from '../selection/origin';
import { type Item, itemOf } from '../text/item';
import { type Change, lineChanges, newIndexes } from '../text/lineDiff';
import {
  lineHashes,
  type SentConversation,
  type SentFile,
  sentFile,
  type SentPack,
  type SentRecord,
  shortHash,
  splitHashes,
} from './record';

export interface FollowUp extends Omit<FitResult, 'keptText'> {
  readonly sent?: SentPack;
}

const CONTEXT_LINES = 3;
const MAX_NAMED = 40;
const MAX_CHANGES_NAMED = 10;
const OPENING =
  'This follows the files that I sent earlier, and repeats nothing that you have. Line numbers are the current ones.';

/** What an ordinary pack adds to the record. */
export function sentPack(
  items: readonly Item[],
  { files, tokens }: Pick<FitResult, 'files' | 'tokens'>,
  settings: FitSettings,
): SentPack {
  const shown = new Map(files.filter(hasBlock).map((file) => [file.uri, file]));
  return {
    files: items.flatMap(({ document }) => {
      const report = shown.get(document.uri);
      return report ? sentFile(document, report) : [];
    }),
    tokens,
    task: shortHash(settings.task ?? ''),
    instructions: shortHash(settings.instructions ?? ''),
    selected: files.map(({ uri, mapOnly }) => (mapOnly ? '' : shortHash(uri))).join(''),
  };
}

/** `exists` tells a file that was deleted from one that is only no longer selected. */
export async function followUp(
  items: readonly Item[],
  settings: FitSettings,
  runtime: EngineRuntime,
  record: Pick<SentRecord, 'files'> & { readonly conversation: SentConversation },
  exists: (uri: string) => Promise<boolean>,
): Promise<FollowUp> {
  const full = await fit(items, settings, runtime);
  if (full.problem) return full;
  const { conversation } = record;
  const now = sentPack([], full, settings);
  const isNewTask = settings.task !== undefined && now.task !== conversation.task;
  const reports = new Map(full.files.map((file) => [file.uri, file]));
  const sent = new Map(record.files.filter((file) => file.inConversation).map((file) => [file.uri, file]));
  const wasSelected = new Set(splitHashes(conversation.selected));
  const gone: SentFile[] = [];
  for (const file of sent.values())
    if (!reports.has(file.uri) && !isOriginUri(file.uri) && !(await exists(file.uri))) gone.push(file);

  const notes: string[] = [];
  const wanted: Item[] = [];
  const seenNow = new Map<Item, readonly LineRange[]>();
  const deleted = new Set(gone);
  for (const item of items) {
    const { document, path } = item;
    const report = reports.get(document.uri);
    if (!report || report.mapOnly) continue;
    const isNew = !sent.has(document.uri) && !wasSelected.has(shortHash(document.uri));
    const renamed = isNew
      ? [...deleted].find(({ lines }) => lines === document.derived(lineHashes))
      : undefined;
    const earlier = renamed ?? sent.get(document.uri);
    const { changes, seen } = earlier
      ? since(earlier, document.derived(lineHashes))
      : { changes: [], seen: [] };
    if (renamed) deleted.delete(renamed);
    if (renamed) notes.push(`${safeName(renamed.path)} is now ${safeName(path)}.`);
    if (changes.length > 0) notes.push(`${safeName(path)}: ${describeChanges(changes)}.`);

    // Under the same task, a refit only moves the cuts a little, which is not worth sending.
    const needed =
      isNew && !renamed
        ? (item.lines ?? [[1, document.lineCount] as const])
        : item.pinned || item.lines || report.status === 'whole'
          ? report.kept
          : isNewTask
            ? neededFor(report)
            : [];
    const around = changes.map(({ newStart, newEnd }): LineRange => [
      Math.max(1, newStart + 1 - CONTEXT_LINES),
      Math.min(document.lineCount, newEnd + CONTEXT_LINES),
    ]);
    const changed = item.lines ? subtractRanges(around, subtractRanges(around, item.lines)) : around;
    const unseen = subtractRanges(needed, seen).filter(
      ([first, last]) => document.slice(first - 1, last).trim() !== '',
    );
    const lines = joinRanges([...changed, ...unseen].filter(([first, last]) => first <= last));
    if (renamed || changes.length + lines.length > 0) seenNow.set(item, seen);
    if (lines.length > 0)
      wanted.push(itemOf(document, path, { lines, caps: item.caps, picked: changes.length > 0 }));
  }
  notes.push(...[...deleted].map(({ path }) => `${safeName(path)} is gone.`));

  const hasNewInstructions = now.instructions !== conversation.instructions && Boolean(settings.instructions);
  if (wanted.length + notes.length === 0 && !isNewTask && !hasNewInstructions) {
    const message = 'Nothing is new: no file that was sent has changed, and the task is the same.';
    return { text: '', tokens: 0, files: [], problem: { kind: 'nothing-to-pack', message } };
  }
  const more = notes.length > MAX_NAMED ? [`${notes.length - MAX_NAMED} more files changed.`] : [];
  const changed =
    notes.length > 0
      ? ['What changed since:', ...notes.slice(0, MAX_NAMED), ...more]
      : ['None of them has changed.'];
  const instructions = [OPENING, ...changed, ...(hasNewInstructions ? ['', settings.instructions] : [])].join(
    '\n',
  );
  const reduced = { ...settings, instructions, omitTask: !isNewTask, mapOnly: undefined };
  const result =
    wanted.length > 0
      ? await fit(wanted, reduced, { ...runtime, cache: new FitCache() })
      : withoutFiles(reduced, runtime);

  const kept = new Map(result.files.map((file) => [file.uri, file.kept]));
  const files = [...seenNow].map(([{ document, path }, seen]) => {
    const shown = kept.get(document.uri) ?? [];
    return sentFile(document, { path, kept: shown }, joinRanges([...seen, ...shown]));
  });
  const task = isNewTask ? now.task : conversation.task;
  return {
    ...result,
    sent: { ...now, task, tokens: result.tokens, files, gone: gone.map(({ uri }) => uri) },
  };
}

function hasBlock({ status }: FileReport): boolean {
  return status === 'whole' || status === 'cut';
}

/** The kept ranges that hold a deduction, with the headers above them. The others are the tax's filling. */
export function neededFor({ kept, deductions = [] }: FileReport): readonly LineRange[] {
  const end = Math.max(0, ...deductions.map(({ lines }) => lines[1]));
  const holdsOne = ([first, last]: LineRange): boolean =>
    deductions.some(({ lines }) => lines[0] <= last && first <= lines[1]);
  return kept.filter((range) => holdsOne(range) || (range[1] < end && range[1] - range[0] < CONTEXT_LINES));
}

/** The changes since a version was sent, and where the lines that the model saw are now. */
function since(earlier: SentFile, hashes: string): { changes: Change[]; seen: readonly LineRange[] } {
  if (earlier.lines === hashes) return { changes: [], seen: earlier.seen };
  const before = splitHashes(earlier.lines);
  const changes = lineChanges(before, splitHashes(hashes));
  const indexes = newIndexes(changes, before.length);
  const seen = earlier.seen
    .flatMap(([first, last]) => indexes.slice(first - 1, last))
    .filter((index) => index >= 0);
  return { changes, seen: joinRanges(seen.map((index) => [index + 1, index + 1])) };
}

function describeChanges(changes: readonly Change[]): string {
  const span = (start: number, end: number): string =>
    end - start === 1 ? `line ${end}` : `lines ${start + 1}-${end}`;
  const phrases = changes.slice(0, MAX_CHANGES_NAMED).map(({ oldStart, oldEnd, newStart, newEnd }) => {
    if (oldStart === oldEnd) return `added ${span(newStart, newEnd)}`;
    if (oldStart === newStart && oldEnd === newEnd) return `changed ${span(newStart, newEnd)}`;
    const old = `old ${span(oldStart, oldEnd)}`;
    return newStart === newEnd ? `removed ${old}` : `replaced ${old} by ${span(newStart, newEnd)}`;
  });
  return [...phrases, ...(changes.length > MAX_CHANGES_NAMED ? ['and more'] : [])].join('; ');
}

function withoutFiles(
  { format, instructions = '', task = '', omitTask, tokenizer, budget }: FitSettings,
  { counter }: EngineRuntime,
): FollowUp {
  const layout = layoutFor(format, [], []);
  const text = (
    layout.part('instructions', instructions) + (omitTask ? '' : layout.part('task', task))
  ).slice(0, -1);
  const tokens = toModelTokens(counter.count(text), tokenizer);
  if (tokens <= budget) return { text, tokens, files: [] };
  const message = 'Cannot fit: the task and the instructions alone are over the budget. Raise the budget.';
  return { text: '', tokens: 0, files: [], problem: { kind: 'cannot-fit', message } };
}
