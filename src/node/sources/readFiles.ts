import { problemsOf } from '../../engine/citations/problemList';
import { memoize } from '../../engine/model/memoize';
import { sum } from '../../engine/model/numbers';
import type { SkippedFile } from '../../engine/model/report';
import { DEFAULT_SKIP_RULES } from '../../engine/model/skipRules';
import type { Counter } from '../../engine/model/tokenizer';
import type { Source, TextItem } from '../../engine/text/item';
import type { Opened, Reader } from '../documents/documentStore';
import { Content } from '../documents/fileContent';
import { Counting } from '../documents/parallelCounter';
import type { Skip } from '../documents/skip';
import { describeBytes, type Limits, OverLimit } from '../platform/limits';
import { type Pace, paceFor, type RunOptions } from '../platform/yieldToEventLoop';
import type { Choices, Roster, Wanted } from './resolvedSelection';
import type { Input } from './source';

export interface ReadingOptions extends RunOptions {
  readonly counter: Counter;
  /** Check every folder and file, even if no change to it is known. */
  readonly fresh: boolean;
  readonly reader: Reader;
  readonly limits: Limits;
  /** As `Counting` takes it. */
  readonly threadPath?: string;
}

type Row = TextItem | SkippedFile;

/** Each wanted file as an item, or as skipped. Only those that may have changed are opened. */
export async function readRoster(roster: Roster, input: Input, options: ReadingOptions): Promise<Row[]> {
  const { reader, limits, threadPath, counter, fresh, signal, onProgress } = options;
  const pace = paceFor(signal);
  const unsavedTexts = new Map(Object.entries(input.workspace.unsaved));
  const rows = new Array<Row>(roster.wanted.length);
  const toRead: { index: number; file: Wanted; opened: Opened }[] = [];
  let unchangedBytes = 0;
  reader.catchUp();
  for (const [index, file] of roster.wanted.entries()) {
    const { uri, target, last } = file;
    const { origin, encoding } = file.terms;
    const text = origin?.kind === 'text' ? origin.text : unsavedTexts.get(uri);
    if (last && !fresh && text === undefined && last.content === reader.unchanged(uri, encoding)) {
      rows[index] = last.row;
      unchangedBytes += last.bytes;
      continue;
    }
    await pace();
    const unsaved = origin?.kind === 'problems' ? problemsOf(text ?? '', roster.wanted) : text;
    toRead.push({ index, file, opened: await reader.open(uri, { fresh, unsaved, encoding, target }) });
  }
  await checkTotalSize(toRead, unchangedBytes, limits, pace);

  const counting = new Counting(counter, sum(toRead.map(({ opened }) => opened.unreadBytes)), threadPath);
  try {
    for (const [done, { index, file, opened }] of toRead.entries()) {
      await pace();
      onProgress?.({ activity: 'Reading files', done, total: toRead.length });
      const content = await opened.read();
      const row = file.last?.content === content ? file.last.row : await rowOf(file, content, roster, input);
      // Counted here, between pauses, so that a newer request need not wait for all of it.
      if ('source' in row) counting.add(row.source);
      file.last = { content, row, bytes: content instanceof Content ? opened.bytes : 0 };
      rows[index] = row;
    }
  } finally {
    counting.finish();
  }
  return rows;
}

async function rowOf(file: Wanted, content: Content | Skip, roster: Roster, input: Input): Promise<Row> {
  const { uri, path } = file;
  const { origin, allowedSecrets, choices } = file.terms;
  const { selection, skipRules = DEFAULT_SKIP_RULES } = input;
  const skipped = (skip: Skip): SkippedFile => ({ ...roster.rowOf(file), ...skip });
  if (!(content instanceof Content)) return skipped(content);

  const { machineMade } = content;
  if (
    machineMade &&
    !selection[uri]?.picked &&
    (skipRules.detectGenerated || machineMade === 'earlier-pack')
  ) {
    return skipped({ reason: machineMade });
  }
  const redacted = await content.redacted(allowedSecrets).catch(() => undefined);
  if (!redacted) return skipped({ reason: 'unreadable', detail: 'the scan for secrets failed' });
  const kind = origin && (origin.kind === 'problems' ? 'problems' : 'log');
  const known = lastItems.get(redacted.source);
  const isSame = known?.item.uri === uri && known.item.path === path && known.choices === textOf(choices);
  const item: TextItem = isSame ? known.item : { uri, path, kind, ...redacted, ...choices };
  if (!isSame) lastItems.set(redacted.source, { item, choices: textOf(choices) });
  return item;
}

/** A change to the selection leaves most items as they were, and with them all that is cached by them. */
const lastItems = new WeakMap<Source, { readonly item: TextItem; readonly choices: string }>();
const textOf = memoize((choices: Choices) => JSON.stringify(choices));

/** Binaries are never held, so before a refusal they are told apart and left out of the sum. */
async function checkTotalSize(
  files: readonly { readonly opened: Opened }[],
  heldBytes: number,
  { totalBytes }: Limits,
  pace: Pace,
): Promise<void> {
  if (heldBytes + sum(files.map(({ opened }) => opened.bytes)) <= totalBytes) return;
  let textBytes = heldBytes;
  for (const { opened } of files) {
    await pace();
    if (!(await opened.isBinary())) textBytes += opened.bytes;
    if (textBytes > totalBytes) throw new OverLimit(`${describeBytes(totalBytes)} of text`);
  }
}
