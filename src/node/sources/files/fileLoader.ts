import type { Checkpoint } from '../../../engine/model/checkpoint';
import { sum } from '../../../engine/model/numbers';
import type { SkippedFile } from '../../../engine/model/report';
import { isWithin } from '../../../engine/model/uris';
import { WordIndexer } from '../../../engine/rank/wordIndex';
import { picksOf } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import { fingerprint } from '../../../engine/sent/record';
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

const MAX_HELD_BYTES = 32 * 1024 * 1024;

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
    const resolved = await this.resolve(request, request);
    if (request.isLive && resolved !== this.watched) {
      this.watched = resolved;
      this.listings.keepOnly(picksOf(request.selection));
      this.services.store.watch(new Set([...resolved.wanted, ...resolved.unticked].map(({ uri }) => uri)));
    }
    const items: Item[] = [];
    const skipped = [...resolved.skipped];
    for (const row of await this.read(resolved, request)) {
      if ('reason' in row) skipped.push(row);
      else items.push(row);
    }
    return { items, skipped, unticked: resolved.unticked, notices: this.listings.notices };
  }

  notify(changes: readonly FileChange[]): void {
    this.listings.notify(changes);
  }

  /**
   * Of a large live selection, summarises the files that were read and frees their texts. A task typed later then
   * reads only its best files.
   */
  async releaseTexts(checkpoint: Checkpoint): Promise<void> {
    const wanted = this.watched?.wanted ?? [];
    if (sum(wanted.map(({ last }) => last?.bytes ?? 0)) < MAX_HELD_BYTES) return;
    const indexer = new WordIndexer();
    for (const { last } of wanted) {
      if (!last || last.isReleased || !(last.content instanceof FileContent)) continue;
      await checkpoint();
      last.isReleased = true;
      if ('document' in last.row) {
        indexer.indexOf(last.row.document);
        fingerprint(last.row.document);
      }
      last.content.release();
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
      await checkpoint();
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
    await store.useCache(request.workspace.usesCache === true);
    const unsavedTexts = new Map(Object.entries(request.workspace.unsaved));
    const rows = new Array<Item | SkippedFile>(resolved.wanted.length);
    const toRead: { index: number; file: WantedFile; opened: OpenFile }[] = [];
    let textBytes = 0;
    for (const [index, file] of resolved.wanted.entries()) {
      const { uri, target, last } = file;
      const { encoding } = file.settings;
      const unsaved = unsavedTexts.get(uri);
      if (last && !fresh && unsaved === undefined && last.content === store.unchanged(uri, encoding)) {
        rows[index] = last.row;
        textBytes += last.bytes;
        continue;
      }
      const root = roots.find((folder) => isWithin(uri, folder));
      await checkpoint();
      toRead.push({ index, file, opened: await store.open(uri, { fresh, unsaved, encoding, target, root }) });
    }
    if (textBytes + sum(toRead.map(({ opened }) => opened.bytes)) > limits.totalBytes) {
      // Binaries are never held, so they do not count. Telling them apart is slow, and needed only here.
      for (const { opened } of toRead) {
        await checkpoint();
        if (!(await opened.isBinary())) textBytes += opened.bytes;
        checkTotalBytes(textBytes, limits);
      }
    }

    const unreadBytes = sum(toRead.map(({ opened }) => opened.unreadBytes));
    const extract = this.services.extractor?.forRequest(signal);
    const counting = new ParallelCounter(
      counter,
      unreadBytes,
      countingThread,
      request.hasTask && unreadBytes > 0 ? new WordIndexer() : undefined,
    );
    try {
      for (const [done, { index, file, opened }] of toRead.entries()) {
        await checkpoint();
        onProgress?.({ activity: 'Reading files', done, total: toRead.length });
        const stored = await opened.read();
        const content = extract
          ? await extract(file.uri, stored, !!request.selection[file.uri]?.picked)
          : stored;
        const row =
          file.last?.content === content ? file.last.row : await rowOf(file, content, resolved, request);
        // Counted here, between pauses, so that a newer request need not wait for all of it.
        if ('document' in row) counting.add(row.document);
        file.last = { content, row, bytes: content instanceof FileContent ? opened.bytes : 0 };
        rows[index] = row;
      }
    } finally {
      counting.finish();
    }
    return rows;
  }
}

async function rowOf(
  file: WantedFile,
  content: FileContent | Skip,
  resolved: ResolvedSelection,
  input: Input,
): Promise<Item | SkippedFile> {
  const { uri, path, settings } = file;
  const result = !(content instanceof FileContent)
    ? content
    : ((input.selection[uri]?.picked ? undefined : content.skipReason(input.skipRules)) ??
      (await content.toDocument(uri, path, settings)));
  return 'reason' in result ? { ...resolved.rowOf(file), ...result } : itemOf(result, path, settings.choices);
}
