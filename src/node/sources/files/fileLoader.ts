import type { Checkpoint } from '../../../engine/model/checkpoint';
import { hasLookalike } from '../../../engine/fit/fitCache';
import { sum } from '../../../engine/model/numbers';
import type { SkippedFile } from '../../../engine/model/report';
import { isWithin } from '../../../engine/model/uris';
import { WordIndexer } from '../../../engine/rank/wordIndex';
import { picksOf } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import { fingerprint } from '../../../engine/sent/record';
import { namesDefinedIn } from '../../../engine/text/definitions';
import type { Document } from '../../../engine/text/document';
import { type Item, itemOf } from '../../../engine/text/item';
import type { OpenFile } from '../../documents/documentStore';
import { FileContent } from '../../documents/fileContent';
import { ParallelCounter } from '../../documents/parallelCounter';
import type { FileChange, Skip } from '../../platform/fileSystem';
import { checkTotalBytes } from '../../platform/limits';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import type { Input, Loaded, LoadRequest, SourceServices } from '../source';
import { ListingCache } from './listingCache';
import { ResolvedSelection, type WantedFile } from './resolvedSelection';
import type { Found } from './walk';

/** Loads the picked files and folders, with their line ranges. Only files that may have changed are opened. */
export class FileLoader {
  private readonly listings: ListingCache;
  private last?: {
    readonly selection: Selection;
    readonly found: readonly Found[];
    /** What else the result depends on. */
    readonly conditions: string;
    readonly resolved: ResolvedSelection;
  };
  private watched?: ResolvedSelection;

  constructor(private readonly services: SourceServices) {
    this.listings = new ListingCache(services.fileSystem, services.limits);
  }

  async load(request: LoadRequest): Promise<Loaded> {
    const { store } = this.services;
    await store.useCache(request.workspace.usesCache === true);
    // The cache is read while git lists the files.
    const wholeRoots = request.workspace.roots.filter(({ uri }) => request.selection[uri]?.picked);
    const [resolved] = await Promise.all([
      this.resolve(request, request),
      ...wholeRoots.map(({ uri }) => store.preloadCache(uri)),
    ]);
    if (request.isLive && resolved !== this.watched) {
      this.watched = resolved;
      this.listings.keepOnly(picksOf(request.selection));
      const { wanted, unticked } = resolved;
      const watched = store.watch([...wanted, ...unticked].map(({ uri }) => uri));
      wanted.forEach((file, at) => (file.watched = watched[at]));
    }
    const rows = await this.read(resolved, request);
    const skipped = [...resolved.skipped, ...rows.filter((row) => 'reason' in row)];
    const items =
      skipped.length > resolved.skipped.length ? rows.filter((row) => 'document' in row) : (rows as Item[]);
    return { items, skipped, unticked: resolved.unticked, notices: this.listings.notices };
  }

  notify(changes: readonly FileChange[]): void {
    this.listings.notify(changes);
  }

  /**
   * Indexes the words of the live selection, so that a task typed later reads only its best files. Of a large one,
   * it frees the texts that no fit has used since the last call.
   */
  async tidy(checkpoint: Checkpoint): Promise<void> {
    const wanted = this.watched?.wanted ?? [];
    const isLarge = sum(wanted.map(({ bytes }) => bytes)) > this.services.limits.heldBytes;
    let indexer: WordIndexer | undefined;
    for (const { content, row } of wanted) {
      if (!(content instanceof FileContent) || !row || 'reason' in row) continue;
      const { document } = row;
      if (!document.summary.has('words')) {
        await checkpoint();
        const text = document.peek();
        document.summary.set('words', (indexer ??= new WordIndexer()).build(text));
        if (row.role === 'source') document.summary.set('defines', namesDefinedIn(text));
      }
      if (isLarge && !document.isInUse) content.release();
      document.isInUse = false;
    }
  }

  /** Lists the files and reads none. The result is the same object for as long as the list is. */
  async resolve(
    input: Input,
    { fresh, signal }: Pick<LoadRequest, 'fresh' | 'signal'>,
  ): Promise<ResolvedSelection> {
    const { selection, workspace, skipRules } = input;
    const found = await this.listings.of(input, fresh, signal);
    const conditions = JSON.stringify([workspace.roots, workspace.encodings, skipRules]);
    const { last } = this;
    if (last?.found === found && last.conditions === conditions && last.selection === selection)
      return last.resolved;
    const resolved = new ResolvedSelection(input);
    const checkpoint = createCheckpoint(signal);
    for (const file of found) {
      const pause = checkpoint();
      if (pause) await pause;
      resolved.add(file);
    }
    this.last = { selection, found, conditions, resolved };
    return resolved;
  }

  private async read(resolved: ResolvedSelection, request: LoadRequest): Promise<(Item | SkippedFile)[]> {
    const { store, limits, countingThread } = this.services;
    const { counter, fresh, signal, onProgress } = request;
    const checkpoint = createCheckpoint(signal);
    const roots = request.workspace.roots.map(({ uri }) => uri);
    const unsavedTexts = new Map(
      Object.entries(request.workspace.unsaved).map(([uri, text]) => [resolved.indexOf(uri), text]),
    );
    const { wanted } = resolved;
    const rows = new Array<Item | SkippedFile>(wanted.length);
    const toRead: { index: number; opened: OpenFile }[] = [];
    let textBytes = 0;
    for (let index = 0; index < wanted.length; index++) {
      const file = wanted[index] as WantedFile;
      const { uri, target, watched } = file;
      const { encoding } = file.settings;
      const unsaved = unsavedTexts.size > 0 ? unsavedTexts.get(index) : undefined;
      if (
        !file.row ||
        fresh ||
        unsaved !== undefined ||
        file.content !== store.unchanged(watched, encoding)
      ) {
        const pause = checkpoint();
        if (pause) await pause;
        const root = roots.find((folder) => isWithin(uri, folder));
        const opening = store.open(uri, { fresh, unsaved, encoding, target, root }, watched);
        const opened = opening instanceof Promise ? await opening : opening;
        if (!takeIfSummarised(file, opened, resolved, request)) {
          toRead.push({ index, opened });
          continue;
        }
      }
      rows[index] = file.row as Item | SkippedFile;
      textBytes += file.bytes;
    }
    const bytesToRead = sum(toRead.map(({ opened }) => opened.bytes));
    const allBytes = textBytes + bytesToRead;
    if (allBytes > limits.totalBytes) {
      checkTotalBytes(textBytes, limits);
      // Binaries are never held, so they do not count. Telling them apart is slow, and needed only here.
      for (const { opened } of toRead) {
        await checkpoint();
        if (!(await opened.isBinary())) textBytes += opened.bytes;
        checkTotalBytes(textBytes, limits);
      }
    }

    const isLarge = allBytes > limits.heldBytes;
    const extract = this.services.extractor?.forRequest(signal);
    const counting = new ParallelCounter(counter, bytesToRead, countingThread, request.hasTask);
    try {
      for (const [done, { index, opened }] of toRead.entries()) {
        const pause = checkpoint();
        if (pause) await pause;
        onProgress?.({ activity: 'Reading files', done, total: toRead.length });
        const file = wanted[index] as WantedFile;
        const { uri, path, settings } = file;
        const stored = opened.content ?? (await opened.read());
        const content =
          extract && 'reason' in stored ? await extract(uri, stored, !!settings.picked) : stored;
        const isText = content instanceof FileContent;
        const row =
          (file.content === content ? file.row : undefined) ??
          rowOf(
            file,
            isText
              ? (skipOf(file, content, request) ?? (await content.toDocument(uri, path, settings)))
              : content,
            resolved,
          );
        if ('document' in row) {
          // Counted here, between pauses, so that a newer request need not wait for all of it.
          counting.add(row.document);
          hasLookalike(row.document);
          if (isLarge) fingerprint(row.document);
        }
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

function skipOf({ settings }: WantedFile, content: FileContent, { skipRules }: Input): Skip | undefined {
  return settings.picked ? undefined : content.skipReason(skipRules);
}

function rowOf(file: WantedFile, result: Document | Skip, resolved: ResolvedSelection): Item | SkippedFile {
  if ('reason' in result) return { ...resolved.rowOf(file), ...result };
  return itemOf(result, file.path, file.settings.choices, resolved.roleOf);
}
