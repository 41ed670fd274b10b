import { isDeepStrictEqual } from 'node:util';
import { once } from '../../engine/model/memoize';
import { baseName, isWithin } from '../../engine/model/uris';
import type { Origin } from '../../engine/selection/origin';
import { changesBetween, originsOf } from '../../engine/selection/picks';
import type { Selection } from '../../engine/selection/selection';
import { type Item, itemOf } from '../../engine/text/item';
import type { KnownSecrets } from '../documents/secrets/knownSecrets';
import type { FileChange } from '../platform/fileSystem';
import { PackError } from '../platform/packError';
import { createCheckpoint } from '../platform/yieldToEventLoop';
import { FileLoader } from './files/fileLoader';
import { ResolvedSelection } from './files/resolvedSelection';
import { Spelling } from './files/spelling';
import { SOURCES } from './registry';
import { withSetMembers } from './sets/openSets';
import { secretValuesAt, SharedSecrets } from './sharedSecrets';
import type { Input, Loaded, LoadRequest, PickReader, PickTexts, SourceServices } from './source';

/** What is remembered about a pick that is no file or folder. */
interface PickState {
  readonly uri: string;
  readonly reader: PickReader;
  readonly origin: Origin;
  /** How many changes may have altered the texts. */
  changes: number;
  last?: { readonly key: string; readonly texts: PickTexts };
}

/** Turns a selection into items, through every source. Keep one for a series of requests about one selection. */
export class SelectionLoader {
  private readonly picks = new Map<string, PickState>();
  private last?: { readonly selection: Selection; readonly json: () => string };
  private spelling?: Spelling;
  private readonly secrets = new SharedSecrets();

  constructor(
    private readonly services: SourceServices,
    private readonly files = new FileLoader(services),
  ) {}

  /** Throws `PackError`. */
  async load(given: LoadRequest): Promise<Loaded & { readonly known: KnownSecrets }> {
    if (given.fresh) this.spelling = undefined;
    const request = await this.expand(given);
    const files = await this.files.load(request);
    const picks = this.picksOf(request);
    const withPicks = picks.length > 0 ? [...files.items] : undefined;
    const others = withPicks && (await addPicks(withPicks, picks, request));
    const items = withPicks ?? files.items;
    const skipped = files.skipped
      .concat(others?.resolved.skipped ?? [])
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    const unticked = others?.resolved.unticked.length
      ? files.unticked.concat(others.resolved.unticked)
      : files.unticked;
    const { selection, workspace, secretSources = [], signal } = request;
    const { store, extractor } = this.services;
    const outside = await secretValuesAt(secretSources, workspace, store, extractor?.forRequest(signal));
    const known = this.secrets.knownIn(items, [...outside, ...(others?.secretValues ?? [])]);
    const redacted = await this.secrets.redact(items, known, selection, createCheckpoint(signal));
    return { items: redacted, skipped, unticked, known, notices: files.notices };
  }

  /** The files that a `load` is about to read, or is working through. */
  async prepareFiles(input: Input, signal?: AbortSignal): Promise<ResolvedSelection> {
    return this.files.prepare(await this.expand(input), { fresh: false, signal });
  }

  /** For files that are only to be named. */
  async resolveFiles(input: Input, signal?: AbortSignal, fresh = false): Promise<ResolvedSelection> {
    if (fresh) this.spelling = undefined;
    return this.files.resolve(await this.expand(input), { fresh, signal });
  }

  notify(changes: readonly FileChange[]): void {
    this.files.notify(changes);
    if (changes.some(({ kind }) => kind !== 'changed')) this.spelling = undefined;
    for (const pick of this.picks.values()) {
      const { uri, reader, origin } = pick;
      if (changes.some((change) => change.uri === uri || reader.reuse?.isOutdatedBy(origin, change)))
        pick.changes++;
    }
  }

  /** A selection that equals the last one is replaced by it, so that `===` tells that nothing changed. */
  private async expand<T extends Input>(input: T): Promise<T> {
    const selection = await withSetMembers(input, this.services.fileSystem);
    const next = { selection, json: once(() => JSON.stringify(selection)) };
    const { last } = this;
    const isNew =
      !last ||
      (last.selection !== selection &&
        (changesBetween(last.selection, selection) !== undefined || last.json() !== next.json()));
    const { selection: current } = (this.last = isNew ? next : last);
    const { workspace } = input;
    const roots = workspace.roots.map(({ uri }) => uri);
    if (!this.spelling || !isDeepStrictEqual(this.spelling.roots, roots))
      this.spelling = new Spelling(this.services.fileSystem, roots);
    const { spelling } = this;
    return {
      ...input,
      selection: await spelling.ofSelection(current),
      workspace: {
        ...workspace,
        unsaved: await spelling.ofKeys(workspace.unsaved),
        encodings: workspace.encodings && (await spelling.ofKeys(workspace.encodings)),
      },
    };
  }

  /** The picks that have texts of their own, in the order of `SOURCES`. */
  private picksOf({ selection, isLive }: LoadRequest): PickState[] {
    if (isLive) for (const uri of this.picks.keys()) if (!selection[uri]) this.picks.delete(uri);
    return SOURCES.flatMap(({ kind, createReader }) =>
      originsOf(selection).flatMap(({ uri, origin }) => {
        if (origin.kind !== kind || !createReader) return [];
        const known = this.picks.get(uri);
        if (known && isDeepStrictEqual(known.origin, origin)) return known;
        const pick = { uri, origin, reader: createReader(uri, this.services), changes: 0 };
        this.picks.set(uri, pick);
        return pick;
      }),
    );
  }
}

/** Appends the picks' texts to `items`. `resolved` has those that are skipped or unticked. */
async function addPicks(
  items: Item[],
  picks: PickState[],
  request: LoadRequest,
): Promise<{ resolved: ResolvedSelection; secretValues: string[] }> {
  const secretValues: string[] = [];
  const resolved = new ResolvedSelection(request);
  const checkpoint = createCheckpoint(request.signal);
  for (const pick of picks) {
    const texts = await readPick(pick, request, items);
    for (const value of await secretValuesBelow(pick, texts, request)) secretValues.push(value);
    for (const [uri, text] of texts) {
      await checkpoint();
      const file = resolved.add({ uri, skip: 'reason' in text ? text : undefined });
      if (!file) continue;
      const { path, settings } = file;
      const document =
        'content' in text ? await text.content.toDocument(uri, path, { ...settings, kind: text.kind }) : text;
      if ('reason' in document) resolved.skipped.push({ ...resolved.rowOf(file), ...document });
      else items.push(itemOf(document, path, settings.choices));
    }
  }
  return { resolved, secretValues };
}

/** Those of the request's secret sources that are parts of the pick, whether or not they are packed. */
async function secretValuesBelow(
  { uri: pick, reader, origin }: PickState,
  texts: PickTexts,
  request: LoadRequest,
): Promise<string[]> {
  const uris = new Set(request.secretSources?.map(({ uri }) => uri).filter((uri) => isWithin(uri, pick)));
  const found = texts.filter(([uri, text]) => !('reason' in text) && uris.delete(uri));
  const others = uris.size > 0 ? await reader.readOthers?.(origin, request, uris) : undefined;
  const values: (readonly string[])[] = [];
  for (const [, text] of [...found, ...(others ?? [])])
    if (!('reason' in text))
      values.push('content' in text ? await text.content.secretValues() : text.secretValues);
  return values.flat();
}

async function readPick(pick: PickState, request: LoadRequest, earlier: readonly Item[]): Promise<PickTexts> {
  const { uri, reader, origin, changes, last } = pick;
  const key = reader.reuse && JSON.stringify([changes, reader.reuse.dependsOn(origin, request)]);
  if (last && last.key === key && !request.fresh) return last.texts;
  try {
    const texts = await reader.read(origin, request, earlier);
    if (key !== undefined) pick.last = { key, texts };
    return texts;
  } catch (error) {
    if (!(error instanceof PackError) || error.kind !== 'bad-source') throw error;
    // The user must know which pick to remove.
    throw new PackError(`(${baseName(uri)}): ${error.message}`);
  }
}
