// Gives each file of a selection its row: an item, or why it stays out.
import { hasLookalike } from '../../../engine/fit/lookalike';
import { sum } from '../../../engine/model/numbers';
import type { SkippedFile } from '../../../engine/model/report';
import { isWithin } from '../../../engine/model/uris';
import { fingerprint } from '../../../engine/sent/record';
import type { Document } from '../../../engine/text/document';
import { type Item, itemOf } from '../../../engine/text/item';
import { FileContent } from '../../documents/fileContent';
import type { OpenFile } from '../../documents/openFile';
import { ParallelCounter } from '../../documents/parallelCounter';
import type { Skip } from '../../platform/fileSystem';
import { checkTotalBytes } from '../../platform/limits';
import { ParallelStat } from '../../platform/parallelStat';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import type { Input, LoadRequest, SourceServices } from '../source';
import type { ResolvedSelection, WantedFile } from './resolvedSelection';

type Row = Item | SkippedFile;

interface Opened {
  /** At the index of each wanted file, but for those that are `toRead`. */
  readonly rows: Row[];
  /** Of the files that have their rows. */
  readonly knownBytes: number;
  readonly toRead: readonly { readonly index: number; readonly opened: OpenFile }[];
}

/** In the order of `resolved.wanted`. Throws `PackError` before any file is read if they are too large together. */
export async function readRows(
  resolved: ResolvedSelection,
  request: LoadRequest,
  services: SourceServices,
): Promise<Row[]> {
  const { limits, extractor, countingThread } = services;
  const { counter, signal, onProgress } = request;
  const checkpoint = createCheckpoint(signal);
  const stats = statAhead(resolved, request, services);
  const { rows, knownBytes, toRead } = await openAll(resolved, request, services, stats).finally(() =>
    stats?.stop(),
  );
  const bytesToRead = sum(toRead.map(({ opened }) => opened.bytes));
  if (knownBytes + bytesToRead > limits.totalBytes) {
    let textBytes = knownBytes;
    checkTotalBytes(textBytes, limits);
    // Binaries are never held, so they do not count. Telling them apart is slow, and needed only here.
    for (const { opened } of toRead) {
      await checkpoint();
      if (!(await opened.isBinary())) textBytes += opened.bytes;
      checkTotalBytes(textBytes, limits);
    }
  }

  const isLarge = knownBytes + bytesToRead > limits.heldBytes;
  const extract = extractor?.forRequest(signal);
  const counting = new ParallelCounter(counter, bytesToRead, countingThread, request.hasTask);
  try {
    for (const [done, { index, opened }] of toRead.entries()) {
      const pause = checkpoint();
      if (pause) await pause;
      onProgress?.({ activity: 'Reading files', done, total: toRead.length });
      const file = resolved.wanted[index] as WantedFile;
      const stored = opened.content ?? (await opened.read());
      const content =
        extract && 'reason' in stored ? await extract(file.uri, stored, !!file.settings.picked) : stored;
      const row =
        (file.content === content && file.row) ||
        rowOf(file, await documentOf(file, content, request), resolved);
      if ('document' in row) {
        // All that every fit needs of the text, while it is at hand. Between pauses, so that a newer request need not wait.
        counting.add(row.document);
        hasLookalike(row.document);
        if (isLarge) fingerprint(row.document);
      }
      const isText = content instanceof FileContent;
      // A file that keeps changing, such as a log, could not be read again in time.
      if (isText && isLarge && !opened.hasChanged) content.release();
      file.content = content;
      file.bytes = isText ? opened.bytes : 0;
      rows[index] = file.row = row;
    }
  } finally {
    counting.finish();
  }
  return rows;
}

/** Only where every file of a large selection must be checked, as after a reload or on Copy. */
function statAhead(
  { wanted }: ResolvedSelection,
  { fresh }: LoadRequest,
  { store, limits, statThread }: SourceServices,
): ParallelStat | undefined {
  if (statThread === undefined || wanted.length <= limits.serialStatFiles) return undefined;
  if (!fresh && wanted.some(({ watched }) => store.isTrusted(watched))) return undefined;
  const uris = wanted.map(({ uri }) => uri);
  return new ParallelStat(uris, statThread);
}

/** Only files that may have changed are opened, and none is read. */
async function openAll(
  resolved: ResolvedSelection,
  request: LoadRequest,
  { store }: SourceServices,
  stats: ParallelStat | undefined,
): Promise<Opened> {
  const { fresh, signal, workspace } = request;
  const checkpoint = createCheckpoint(signal);
  const { revision } = store;
  const roots = workspace.roots.map(({ uri }) => uri);
  const unsavedTexts = new Map(Object.entries(workspace.unsaved));
  const rows = new Array<Row>(resolved.wanted.length);
  const toRead: Opened['toRead'][number][] = [];
  let knownBytes = 0;
  for (let index = 0; index < rows.length; index++) {
    const file = resolved.wanted[index] as WantedFile;
    const { uri, target, watched } = file;
    const { encoding } = file.settings;
    const unsaved = unsavedTexts.get(uri);
    const isUnchanged =
      file.row && !fresh && unsaved === undefined && file.content === store.unchanged(watched, encoding);
    if (!isUnchanged) {
      const pause = checkpoint();
      if (pause) await pause;
      const root = roots.find((folder) => isWithin(uri, folder));
      // An event may be of a change that came after the stat.
      const stat = store.revision === revision ? stats?.at(index) : undefined;
      const opening = store.open(uri, { fresh, unsaved, encoding, target, root, stat }, watched);
      const opened = opening instanceof Promise ? await opening : opening;
      if (!takeIfSummarised(file, opened, resolved, request)) {
        toRead.push({ index, opened });
        continue;
      }
    }
    rows[index] = file.row as Row;
    knownBytes += file.bytes;
  }
  return { rows, knownBytes, toRead };
}

/** Gives a file its row at once, if that needs neither a read nor a count. So it is with most files of a second run. */
function takeIfSummarised(
  file: WantedFile,
  { content, bytes }: OpenFile,
  resolved: ResolvedSelection,
  request: LoadRequest,
): boolean {
  if (!(content instanceof FileContent)) return false;
  if (file.content !== content) {
    const result = skipOf(file, content, request) ?? content.plainDocument(file.uri, file.path);
    if (!result || !('reason' in result || result.isCounted(request.counter))) return false;
    file.row = rowOf(file, result, resolved);
    file.content = content;
    file.bytes = bytes;
  } else if (file.row && 'document' in file.row) return file.row.document.isCounted(request.counter);
  return true;
}

function documentOf(
  file: WantedFile,
  content: FileContent | Skip,
  input: Input,
): Skip | Promise<Document | Skip> {
  if (!(content instanceof FileContent)) return content;
  return skipOf(file, content, input) ?? content.toDocument(file.uri, file.path, file.settings);
}

function skipOf({ settings }: WantedFile, content: FileContent, { skipRules }: Input): Skip | undefined {
  return settings.picked ? undefined : content.skipReason(skipRules);
}

function rowOf(file: WantedFile, result: Document | Skip, resolved: ResolvedSelection): Row {
  if ('reason' in result) return { ...resolved.rowOf(file), ...result };
  return itemOf(result, file.path, file.settings.choices, resolved.roleOf);
}
