// Gathers the secrets of everything that leaves together, and redacts them in each document.
import type { Checkpoint } from '../../engine/model/checkpoint';
import { ListCache } from '../../engine/model/listCache';
import { nearest } from '../../engine/model/uris';
import { isOriginUri } from '../../engine/selection/origin';
import { choiceFor, type Selection } from '../../engine/selection/selection';
import type { CacheSlot, Document } from '../../engine/text/document';
import { type Item, itemOf } from '../../engine/text/item';
import { StoredSummary } from '../documents/cache/storedSummary';
import type { DocumentStore } from '../documents/documentStore';
import type { Extract } from '../documents/extract/extractor';
import { createDocument } from '../documents/fileContent';
import type { Secret } from '../documents/secrets/findSecrets';
import { KnownSecrets } from '../documents/secrets/knownSecrets';
import type { SecretSource, Workspace } from './source';

/** Each has one for the live view, and one for a tool call beside it. */
const FOUND: CacheSlot<readonly Secret[]> = { size: 2, isLasting: true };
const REDACTED: CacheSlot<Document> = { size: 2, isLasting: true };
const NONE: readonly Secret[] = [];

/** A source that is gone or cannot be read has none. Nor has a part of a pick, which only the pick's reader can read. */
export async function secretValuesAt(
  sources: readonly SecretSource[],
  { unsaved, encodings }: Workspace,
  store: DocumentStore,
  extract?: Extract,
): Promise<string[]> {
  const values: string[] = [];
  for (const { uri, text = unsaved[uri] } of sources) {
    if (text === undefined && isOriginUri(uri)) continue;
    const encoding = nearest(uri, (at) => encodings?.[at]);
    const stored = await (await store.open(uri, { fresh: true, unsaved: text, encoding })).read();
    const content = extract ? await extract(uri, stored, true) : stored;
    if (!('reason' in content)) for (const value of await content.secretValues()) values.push(value);
  }
  return values;
}

/** Keep one for a series of requests: it looks only at the items that the last request did not have. */
export class SharedSecrets {
  private readonly values = new ListCache(({ document }: Item) => document.secretValues);
  private last?: { readonly known: KnownSecrets; readonly found: ListCache<Item, readonly Secret[]> };

  /** The values of the items' own secrets, and `others`. */
  knownIn(items: readonly Item[], others: readonly string[]): KnownSecrets {
    const values = [...others];
    for (const own of this.values.map(items)) if (own.length > 0) for (const value of own) values.push(value);
    const known = new KnownSecrets(values);
    return this.last?.known.key === known.key ? this.last.known : known;
  }

  /** An item that holds none of the values stays the same object, and so does one whose findings have not changed. */
  async redact(
    items: readonly Item[],
    known: KnownSecrets,
    selection: Selection,
    checkpoint: Checkpoint,
  ): Promise<readonly Item[]> {
    if (known.isEmpty) return items;
    if (this.last?.known !== known)
      this.last = { known, found: new ListCache(({ document }) => findIn(document, known)) };
    const found = await this.last.found.mapInSteps(items, checkpoint);
    return items.map((item, at) =>
      found[at]?.length ? withoutSecrets(item, found[at], known, selection) : item,
    );
  }
}

function withoutSecrets(
  item: Item,
  found: readonly Secret[],
  known: KnownSecrets,
  selection: Selection,
): Item {
  const { document, path } = item;
  const { uri, kind, storage, summary } = document;
  const allowed = choiceFor(selection, uri, 'allowedSecrets');
  const redacted = document.cached(REDACTED, JSON.stringify([found, allowed]), () =>
    createDocument({
      uri,
      name: path.slice(path.lastIndexOf('/') + 1),
      kind,
      storage,
      ...known.redact(document, allowed, found),
      summary: summary instanceof StoredSummary && !allowed ? summary.variant(known.storedKey) : undefined,
    }),
  );
  return itemOf(redacted, path, item);
}

/** A summary remembers the last few sets of values that its text lacks, so that the text need not be read. */
function findIn(document: Document, known: KnownSecrets): readonly Secret[] {
  const { summary, notes, redactions } = document;
  const lacks = summary.get('lacks') as string | undefined;
  if (lacks?.includes(known.storedKey)) return NONE;
  const found = document.recall(FOUND, known.key) ?? known.find({ text: document.peek(), notes, redactions });
  if (found.length === 0) {
    summary.set('lacks', lacks ? [known.storedKey, ...lacks.split(' ', 2)].join(' ') : known.storedKey);
    return NONE;
  }
  if (summary instanceof StoredSummary) summary.withholdNames();
  return document.cached(FOUND, known.key, () => found);
}
