import type { Checkpoint } from '../../../engine/model/checkpoint';
import { isWithin } from '../../../engine/model/uris';
import { WordIndexer } from '../../../engine/rank/wordIndex';
import { picksOf } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import { namesDefinedIn } from '../../../engine/text/definitions';
import type { Item } from '../../../engine/text/item';
import type { SummaryCache } from '../../documents/cache/summaryCache';
import { FileContent } from '../../documents/fileContent';
import type { FileChange } from '../../platform/fileSystem';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import type { Input, Loaded, LoadRequest, SourceServices } from '../source';
import { handOver, type Handover, takeOver } from './handover';
import { ListingCache } from './listingCache';
import { readRows } from './readRows';
import { ResolvedSelection } from './resolvedSelection';
import type { Found } from './walk';

const SAMPLED_FILES = 100;
const MAX_MISSING_SHARE = 0.05;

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
    const resolved = await this.prepare(request, request);
    if (request.isLive && resolved !== this.watched) {
      this.watched = resolved;
      this.listings.keepOnly(picksOf(request.selection));
      const { wanted, unticked } = resolved;
      const watched = store.watch([...wanted, ...unticked]);
      wanted.forEach((file, at) => (file.watched = watched[at]));
    }
    const rows = await readRows(resolved, request, this.services);
    const skipped = [...resolved.skipped, ...rows.filter((row) => 'reason' in row)];
    const items =
      skipped.length > resolved.skipped.length ? rows.filter((row) => 'document' in row) : (rows as Item[]);
    return { items, skipped, unticked: resolved.unticked, notices: this.listings.notices };
  }

  /** Lists the files that `load` will read. The cache is read while git lists them. */
  async prepare(input: Input, options: Pick<LoadRequest, 'fresh' | 'signal'>): Promise<ResolvedSelection> {
    const { store } = this.services;
    const { workspace, selection } = input;
    const cache = await store.useCache(workspace.usesCache === true);
    const wholeRoots = workspace.roots.filter(({ uri }) => selection[uri]?.picked);
    const [resolved] = await Promise.all([
      this.resolve(input, options, cache),
      ...wholeRoots.map(({ uri }) => cache?.preload(uri)),
    ]);
    return resolved;
  }

  notify(changes: readonly FileChange[]): void {
    this.listings.notify(changes);
  }

  handOver(): Handover {
    return handOver(this.listings, this.services.store);
  }

  /** Before the first request. */
  takeOver(handover: Handover): void {
    takeOver(handover, this.listings, this.services.store);
  }

  /** Whether the cache has nearly all of the files, judged by a sample. */
  isCached({ wanted }: ResolvedSelection, { workspace }: Input): boolean {
    const step = Math.ceil(wanted.length / SAMPLED_FILES);
    const sample = wanted.filter((_, at) => at % step === 0);
    const missing = sample.filter(({ uri }) => {
      const root = workspace.roots.find((folder) => isWithin(uri, folder.uri));
      return !root || !this.services.store.isInCache(root.uri, uri);
    });
    return missing.length < sample.length * MAX_MISSING_SHARE;
  }

  /** Indexes the words of the live selection, so that a task typed later reads only its best files. */
  async indexWords(checkpoint: Checkpoint): Promise<void> {
    let indexer: WordIndexer | undefined;
    for (const { content, row } of this.watched?.wanted ?? []) {
      if (!(content instanceof FileContent) || !row || 'reason' in row || row.document.summary.has('words'))
        continue;
      await checkpoint();
      const { document } = row;
      const text = document.peek();
      document.summary.set('words', (indexer ??= new WordIndexer()).build(text));
      if (row.role === 'source') document.summary.set('defines', namesDefinedIn(text));
    }
  }

  /** Of a large live selection, frees the texts that no fit has used since the last call. */
  releaseUnused(): void {
    const wanted = this.watched?.wanted ?? [];
    if (wanted.reduce((total, { bytes }) => total + bytes, 0) <= this.services.limits.heldBytes) return;
    for (const { content, row } of wanted) {
      if (!(content instanceof FileContent) || !row || 'reason' in row) continue;
      if (!row.document.isInUse) content.release();
      row.document.isInUse = false;
    }
  }

  /** Lists the files and reads none. The result is the same object for as long as the list is. */
  async resolve(
    input: Input,
    { fresh, signal }: Pick<LoadRequest, 'fresh' | 'signal'>,
    cache?: SummaryCache,
  ): Promise<ResolvedSelection> {
    const { selection, workspace, skipRules } = input;
    const found = await this.listings.of(input, fresh, signal, cache);
    const conditions = JSON.stringify([workspace.roots, workspace.encodings, skipRules]);
    const last = this.last?.found === found && this.last.conditions === conditions ? this.last : undefined;
    if (last?.selection === selection) return last.resolved;
    const resolved = await ResolvedSelection.of(input, found, createCheckpoint(signal), last?.resolved);
    this.last = { selection, found, conditions, resolved };
    return resolved;
  }
}
