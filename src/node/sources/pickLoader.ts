import { baseName } from '../../engine/model/uris';
import type { Origin } from '../../engine/selection/origin';
import { originsOf } from '../../engine/selection/picks';
import type { DocumentKind } from '../../engine/text/document';
import { type Item, itemOf } from '../../engine/text/item';
import { DocumentStore } from '../documents/documentStore';
import { FileContent } from '../documents/fileContent';
import type { FileChange } from '../platform/fileSystem';
import { PackError } from '../platform/packError';
import { ResolvedSelection } from './files/resolvedSelection';
import type { Loaded, Loader, LoadRequest, PickReader, PickText } from './source';

interface PickState {
  readonly reader: PickReader;
  origin: Origin;
  /** How many changes may have altered the texts. */
  changes: number;
  last?: { readonly key: string; readonly texts: readonly (readonly [string, PickText])[] };
}

/** Loads the picks of one source, each through a reader of its own. */
export class PickLoader implements Loader {
  private readonly picks = new Map<string, PickState>();

  constructor(
    private readonly kind: string,
    private readonly createReader: (pick: string) => PickReader,
  ) {}

  async load(request: LoadRequest, earlier: readonly Item[]): Promise<Loaded> {
    const { selection } = request;
    if (request.isLive) for (const pick of this.picks.keys()) if (!selection[pick]) this.picks.delete(pick);
    const picks = originsOf(selection).filter(({ origin }) => origin.kind === this.kind);
    if (picks.length === 0) return { items: [], skipped: [], unticked: [] };

    const resolved = new ResolvedSelection(request);
    const items: Item[] = [];
    for (const { uri: pick, origin } of picks) {
      for (const [uri, text] of await this.read(pick, origin, request, earlier)) {
        const file = resolved.add({ uri, skip: 'reason' in text ? text : undefined });
        if (!file) continue;
        const { path, settings } = file;
        const document =
          'content' in text
            ? await text.content.toDocument(uri, path, { ...settings, kind: text.kind })
            : text;
        if ('reason' in document) resolved.skipped.push({ ...resolved.rowOf(file), ...document });
        else items.push(itemOf(document, path, settings.choices));
      }
    }
    return { items, skipped: resolved.skipped, unticked: resolved.unticked };
  }

  notify(changes: readonly FileChange[]): void {
    for (const [pick, state] of this.picks) {
      const { reader, origin } = state;
      if (changes.some((change) => change.uri === pick || reader.reuse?.isOutdatedBy(origin, change)))
        state.changes++;
    }
  }

  private async read(
    pick: string,
    origin: Origin,
    request: LoadRequest,
    earlier: readonly Item[],
  ): Promise<readonly (readonly [string, PickText])[]> {
    const state = this.picks.get(pick) ?? { reader: this.createReader(pick), origin, changes: 0 };
    this.picks.set(pick, Object.assign(state, { origin }));
    const { reader, changes, last } = state;
    const key = reader.reuse && JSON.stringify([changes, origin, reader.reuse.dependsOn(origin, request)]);
    if (last && last.key === key && !request.fresh) return last.texts;
    try {
      const texts = [...(await reader.read(origin, request, earlier))];
      if (key !== undefined) state.last = { key, texts };
      return texts;
    } catch (error) {
      if (!(error instanceof PackError) || error.kind !== 'bad-source') throw error;
      // The user must know which pick to remove.
      throw new PackError(`(${baseName(pick)}): ${error.message}`);
    }
  }
}

/** Reads a text that the request itself holds, through the store, so that an unchanged one keeps its document. */
export async function textInRequest(
  store: DocumentStore,
  uri: string,
  text: string,
  kind: DocumentKind,
): Promise<[string, PickText][]> {
  const content = await (await store.open(uri, { fresh: true, unsaved: text })).read();
  return [[uri, content instanceof FileContent ? { content, kind } : content]];
}
