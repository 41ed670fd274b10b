import { tokensOf } from '../engine/cut/lines';
import type { TextItem } from '../engine/input/item';
import type { SkippedFile } from '../engine/pack/report';
import { choiceFor, pickedUris, type Selection } from '../engine/selection/selection';
import type { Counter } from '../engine/tokens/counter';
import { Listings } from './discover/listings';
import { namerFor } from './discover/names';
import type { Found } from './discover/walk';
import type { FileSystem } from './fileSystem';
import { paceFor } from './pace';
import { Reader } from './read/reader';
import type { FileChange, Input, RunOptions, UntickedFile } from './request';

/** Every file that a selection stands for is in exactly one of these. */
export interface Gathered {
  readonly items: readonly TextItem[];
  readonly skipped: readonly SkippedFile[];
  readonly unticked: readonly UntickedFile[];
}

export interface GatherOptions extends RunOptions {
  readonly counter: Counter;
  /** Check every folder and file, even if no change to it is known. */
  readonly fresh: boolean;
}

/** Turns a selection into counted items, and remembers what it read. */
export class Gatherer {
  private readonly listings = new Listings();
  private readonly reader: Reader;

  constructor(private readonly fileSystem: FileSystem) {
    this.reader = new Reader(fileSystem);
  }

  async gather(input: Input, options: GatherOptions): Promise<Gathered> {
    const { selection, workspace } = input;
    const { counter, fresh, signal, onProgress } = options;
    const pace = paceFor(signal);
    const nameOf = namerFor(workspace.roots, pickedUris(selection));
    const found = await this.discover(input, options);

    const items: TextItem[] = [];
    const skipped: SkippedFile[] = [];
    const unticked: UntickedFile[] = [];
    for (const [filesRead, { uri, skip }] of found.entries()) {
      await pace();
      onProgress?.({ filesRead, files: found.length });
      const state = choiceFor(selection, uri, 'state');
      if (state === 'removed') continue;
      const path = nameOf(uri);
      if (state === 'unticked' && !skip) {
        unticked.push({ uri, path });
        continue;
      }
      const content = skip
        ? { skip }
        : await this.reader.read(uri, { fresh, unsaved: workspace.unsaved[uri] });
      if ('skip' in content) {
        skipped.push({ uri, path, ...content.skip });
        continue;
      }
      // Counted here, between pauses, so that a newer request need not wait for all of it.
      tokensOf(content.source, counter);
      const pinned = choiceFor(selection, uri, 'pinned');
      items.push({ uri, path, source: content.source, pinned, picked: selection[uri]?.picked });
    }
    return { items, skipped: skipped.sort((a, b) => (a.path < b.path ? -1 : 1)), unticked };
  }

  notify(changes: readonly FileChange[]): void {
    this.listings.notify(changes);
    this.reader.notify(changes);
  }

  keepOnly(selection: Selection, files: readonly { readonly uri: string }[]): void {
    this.listings.keepOnly(new Set(pickedUris(selection)));
    this.reader.keepOnly(new Set(files.map(({ uri }) => uri)));
  }

  private async discover({ selection, workspace }: Input, options: GatherOptions): Promise<Found[]> {
    const context = {
      fileSystem: this.fileSystem,
      roots: workspace.roots.map((root) => root.uri),
      mayRunGit: workspace.trusted,
      signal: options.signal,
      pace: paceFor(options.signal),
    };
    const found = new Map<string, Found>();
    // Outer picks sort first, so that a pick inside one overrules its verdict.
    for (const pick of pickedUris(selection).sort()) {
      found.delete(pick);
      const listing =
        pick in workspace.unsaved ? [{ uri: pick }] : await this.listings.of(pick, context, options.fresh);
      for (const entry of listing) found.set(entry.uri, entry);
    }
    return [...found.values()];
  }
}
