import { once } from '../../engine/model/memoize';
import type { Selection } from '../../engine/selection/selection';
import type { FileChange } from '../platform/fileSystem';
import { FileLoader } from './files/fileLoader';
import { ResolvedSelection } from './files/resolvedSelection';
import { PickLoader } from './pickLoader';
import { SOURCES } from './registry';
import { withSetMembers } from './sets/openSets';
import type { Input, Loaded, Loader, LoadRequest, SourceServices } from './source';

/** Turns a selection into items, through every source. Keep one for a series of requests about one selection. */
export class SelectionLoader {
  private readonly files: FileLoader;
  private readonly loaders: readonly Loader[];
  private last?: { readonly selection: Selection; readonly json: () => string };

  constructor(private readonly services: SourceServices) {
    this.files = new FileLoader(services);
    const others = SOURCES.flatMap(({ kind, createReader }) =>
      createReader ? new PickLoader(kind, (pick) => createReader(pick, services)) : [],
    );
    this.loaders = [this.files, ...others];
  }

  /** Throws `PackError`. */
  async load(given: LoadRequest): Promise<Loaded> {
    const request = await this.expand(given);
    let all: Loaded = { items: [], skipped: [], unticked: [] };
    for (const loader of this.loaders) {
      const { items, skipped, unticked } = await loader.load(request, all.items);
      all = {
        items: joined(all.items, items),
        skipped: joined(all.skipped, skipped),
        unticked: joined(all.unticked, unticked),
      };
    }
    return { ...all, skipped: all.skipped.toSorted((a, b) => (a.path < b.path ? -1 : 1)) };
  }

  /** The files that a `load` under way is working through. */
  async resolveFiles(input: Input, signal?: AbortSignal): Promise<ResolvedSelection> {
    return this.files.resolve(await this.expand(input), { fresh: false, signal });
  }

  notify(changes: readonly FileChange[]): void {
    for (const loader of this.loaders) loader.notify(changes);
  }

  /** A selection that equals the last one is replaced by it, so loaders can tell with `===` that nothing changed. */
  private async expand<T extends Input>(input: T): Promise<T> {
    const selection = await withSetMembers(input, this.services.fileSystem);
    const next = { selection, json: once(() => JSON.stringify(selection)) };
    if (!this.last || (this.last.selection !== selection && this.last.json() !== next.json()))
      this.last = next;
    return { ...input, selection: this.last.selection };
  }
}

/** Most loaders have nothing, and the list of files can be long. */
function joined<T>(first: readonly T[], second: readonly T[]): readonly T[] {
  return second.length === 0 ? first : first.concat(second);
}
