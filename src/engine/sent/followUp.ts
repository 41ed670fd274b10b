// A pack of only what the model has not seen: the lines that changed, and those that a new task needs.
import { fit, type FitResult } from '../fit/fit';
import { FitCache } from '../fit/fitCache';
import type { EngineRuntime } from '../fit/runtime';
import { plural } from '../model/numbers';
import type { FitSettings } from '../model/options';
import { joinRanges, type LineRange, subtractRanges } from '../model/ranges';
import type { FileReport } from '../model/report';
import { toModelTokens } from '../model/tokenizer';
import { layoutFor, safeName } from '../render/layout';
import { isOriginPick, isOriginUri } from '../selection/origin';
import { type Item, itemOf } from '../text/item';
import { type Change, lineChanges, newIndexes } from '../text/lineDiff';
import { movedFiles, selectedElsewhere } from './moves';
import {
  fingerprint,
  fitsRecord,
  lineHashes,
  owesChanges,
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
const MAX_NOTES = 40;
const MAX_NAMED = 8;
const OPENING =
  'This follows the files that I sent earlier, and gives only what is new. Line numbers are the current ones.';
const PARTIAL_OPENING =
  'This follows the files that I sent earlier. Not all the changed lines fit, so your copies are out of date: ask for the lines that you need. Line numbers are the current ones.';

/** What an ordinary pack adds to the record. */
export function sentPack(
  items: readonly Item[],
  { files, tokens }: Pick<FitResult, 'files' | 'tokens'>,
  settings: FitSettings,
): SentPack {
  const shown = new Map(files.filter(hasBlock).map((file) => [file.uri, file]));
  const wanted = new Set(files.filter(({ mapOnly }) => !mapOnly).map(({ uri }) => uri));
  const selected = items.filter(({ document }) => wanted.has(document.uri));
  return {
    files: items.flatMap(({ document }) => {
      const report = shown.get(document.uri);
      return report && fitsRecord(document) ? sentFile(document, report) : [];
    }),
    tokens,
    task: shortHash(settings.task ?? ''),
    instructions: shortHash(settings.instructions ?? ''),
    selected: selected.map(({ document }) => shortHash(document.uri)).join(''),
    fingerprints: selected.map(({ document }) => fingerprint(document)).join(''),
    secretsIn: files.filter(({ secrets }) => secrets).map(({ uri }) => uri),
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
  const now = sentPack(items, full, settings);
  const isNewTask = settings.task !== undefined && now.task !== conversation.task;
  const reports = new Map(full.files.map((file) => [file.uri, file]));
  const sent = new Map(record.files.filter((file) => file.inConversation).map((file) => [file.uri, file]));
  const wasSelected = new Set(splitHashes(conversation.selected));
  const gone: SentFile[] = [];
  const unchecked: string[] = [];
  for (const file of sent.values()) {
    const report = reports.get(file.uri);
    if ((report && !report.mapOnly) || isOriginPick(file.uri)) continue;
    if (!report && (isOriginUri(file.uri) || !(await exists(file.uri)))) gone.push(file);
    else unchecked.push(file.path);
  }
  const added = items.filter(
    ({ document: { uri } }) =>
      reports.get(uri)?.mapOnly === undefined && !sent.has(uri) && !wasSelected.has(shortHash(uri)),
  );
  const moved = movedFiles(
    added.filter(({ kind }) => kind === undefined),
    gone.filter(({ uri }) => !isOriginUri(uri)),
  );
  const movedUnseen = selectedElsewhere(
    added.filter((item) => !moved.has(item)),
    items,
    conversation,
  );
  const fresh = new Set(added.filter((item) => !moved.has(item) && !movedUnseen.has(item)));
  const origins = new Set(moved.values());
  const notes = [
    ...[...moved].map(([item, { path }]) => `${safeName(path)} is now ${safeName(item.path)}.`),
    ...gone
      .filter((file) => !origins.has(file))
      .map(
        ({ uri, path }) =>
          `${safeName(path)} ${isOriginUri(uri) ? 'is no longer included, and may be out of date' : 'is gone'}.`,
      ),
  ];
  if (movedUnseen.size > 0)
    notes.push(
      `These have new paths, and are not repeated: ${named([...movedUnseen].map(({ path }) => path))}.`,
    );

  const updates = items.flatMap((item) => {
    const report = reports.get(item.document.uri);
    if (!report || report.mapOnly) return [];
    // Under the same task, a refit only moves the cuts a little, which is not worth sending.
    const needed = fresh.has(item)
      ? allLines(item)
      : item.pinned || item.lines || (report.status === 'whole' && !movedUnseen.has(item))
        ? report.kept
        : isNewTask
          ? neededFor(report)
          : [];
    const update = updateOf(item, moved.get(item) ?? sent.get(item.document.uri), needed);
    return moved.has(item) || update.note !== undefined || update.lines.length > 0 ? update : [];
  });
  notes.push(
    ...updates.flatMap(({ item, note }) => (note === undefined ? [] : `${safeName(item.path)}: ${note}.`)),
  );
  const wanted = updates
    .filter(({ lines }) => lines.length > 0)
    .map(({ item: { document, path, caps }, lines, due }) =>
      itemOf(document, path, { lines, caps, picked: due.length > 0 }),
    );

  const hasNewInstructions = now.instructions !== conversation.instructions && Boolean(settings.instructions);
  if (wanted.length + notes.length === 0 && !isNewTask && !hasNewInstructions) {
    const message =
      'Nothing is new: what was sent of the selected files has not changed, and the task is the same.';
    return { text: '', tokens: 0, files: [], problem: { kind: 'nothing-to-pack', message } };
  }

  const packWith = async (opening: string): Promise<FollowUp> => {
    const instructions = [
      opening,
      ...listOfNotes(notes, settings.budget),
      ...(unchecked.length > 0 ? [`Not checked for changes: ${named(unchecked)}.`] : []),
      ...(hasNewInstructions ? ['', settings.instructions] : []),
    ].join('\n');
    const reduced = { ...settings, instructions, omitTask: !isNewTask, mapOnly: undefined };
    const result =
      wanted.length > 0
        ? await fit(wanted, reduced, { ...runtime, cache: new FitCache(), otherFiles: undefined })
        : withoutFiles(reduced, runtime);
    const kept = new Map(result.files.map((file) => [file.uri, file.kept]));
    const files = updates.map(({ item, seen, due }) => {
      const shown = kept.get(item.document.uri) ?? [];
      const owed = subtractRanges(due, shown).filter((range) => hasText(item, range));
      return {
        ...sentFile(item.document, { path: item.path, kept: shown }, joinRanges([...seen, ...shown])),
        owed,
      };
    });
    const task = isNewTask ? now.task : conversation.task;
    return {
      ...result,
      sent: { ...now, task, tokens: result.tokens, files, gone: gone.map(({ uri }) => uri) },
    };
  };
  const whole = await packWith(OPENING);
  return owesChanges(whole.sent) && !whole.problem ? packWith(PARTIAL_OPENING) : whole;
}

/** What a follow-up has to say of one item. */
interface Update {
  readonly item: Item;
  readonly note?: string;
  /** The lines to send. */
  readonly lines: readonly LineRange[];
  /** Those of them without which the model's copy is out of date. */
  readonly due: readonly LineRange[];
  /** The lines that the model has already. */
  readonly seen: readonly LineRange[];
}

function updateOf(item: Item, earlier: SentFile | undefined, needed: readonly LineRange[]): Update {
  const { changes, seen, owed } = earlier
    ? since(earlier, item.document.derived(lineHashes))
    : { changes: [], seen: [], owed: [] };
  // Another run's output is another text, however many lines the two share.
  if (changes.length > 0 && (item.kind === 'output' || item.kind === 'problems'))
    return { item, note: 'this replaces the earlier one', lines: allLines(item), due: [], seen: [] };
  const allowed = (ranges: readonly LineRange[]): LineRange[] => {
    const joined = joinRanges(ranges.filter(([first, last]) => first <= last));
    return subtractRanges(joined, subtractRanges(joined, allLines(item)));
  };
  const around = changes.map(({ newStart, newEnd }): LineRange => [
    Math.max(1, newStart + 1 - CONTEXT_LINES),
    newEnd + CONTEXT_LINES,
  ]);
  // The line above a removal stands for it.
  const changed = changes.map(({ newStart, newEnd }): LineRange => [
    Math.max(1, Math.min(newStart + 1, newEnd)),
    newEnd,
  ]);
  const unseen = subtractRanges(needed, seen).filter((range) => hasText(item, range));
  const rest = allowed(owed).length > 0 ? 'changed lines that I had no room for' : undefined;
  return {
    item,
    note: changes.length > 0 ? describeChanges(changes) : rest,
    lines: allowed([...around, ...owed, ...unseen]),
    due: allowed([...changed, ...owed]),
    seen,
  };
}

function allLines({ lines, document: { lineCount } }: Item): LineRange[] {
  const ranges = (lines ?? [[1, lineCount]]).map(([first, last]): LineRange => [
    first,
    Math.min(last, lineCount),
  ]);
  return ranges.filter(([first, last]) => first <= last);
}

function hasText({ document }: Item, [first, last]: LineRange): boolean {
  return document.slice(first - 1, last).trim() !== '';
}

/** A character for each token of the budget holds the notes to about a third of it. */
function listOfNotes(notes: readonly string[], budget: number): string[] {
  if (notes.length === 0) return [];
  let room = budget;
  const listed = notes.slice(0, MAX_NOTES).filter((note) => (room -= note.length) >= 0);
  const more = notes.length - listed.length;
  return [
    'What changed since:',
    ...listed,
    ...(more > 0 ? [`${plural(more, 'file')} not named here changed.`] : []),
  ];
}

function named(paths: readonly string[]): string {
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  return paths.slice(0, MAX_NAMED).map(safeName).join(', ') + more;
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

/** The changes since a version was sent, and where the lines that the model saw, or is owed, are now. */
function since(
  { lines, seen, owed = [] }: SentFile,
  hashes: string,
): { changes: Change[]; seen: readonly LineRange[]; owed: readonly LineRange[] } {
  if (lines === hashes) return { changes: [], seen, owed };
  const before = splitHashes(lines);
  const changes = lineChanges(before, splitHashes(hashes));
  const indexes = newIndexes(changes, before.length);
  const carried = (ranges: readonly LineRange[]): LineRange[] =>
    joinRanges(
      ranges
        .flatMap(([first, last]) => indexes.slice(first - 1, last))
        .filter((index) => index >= 0)
        .map((index) => [index + 1, index + 1]),
    );
  return { changes, seen: carried(seen), owed: carried(owed) };
}

function describeChanges(changes: readonly Change[]): string {
  if (changes.length > MAX_NAMED) return `changed in ${changes.length} places`;
  const span = (start: number, end: number): string =>
    end - start === 1 ? `line ${end}` : `lines ${start + 1}-${end}`;
  const phrases = changes.map(({ oldStart, oldEnd, newStart, newEnd }) => {
    if (oldStart === oldEnd) return `added ${span(newStart, newEnd)}`;
    if (oldStart === newStart && oldEnd === newEnd) return `changed ${span(newStart, newEnd)}`;
    const old = `old ${span(oldStart, oldEnd)}`;
    return newStart === newEnd ? `removed ${old}` : `replaced ${old} by ${span(newStart, newEnd)}`;
  });
  return phrases.join('; ');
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
