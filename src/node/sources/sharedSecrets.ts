// Gathers the secrets of everything that leaves together, and redacts them in each document.
import type { Checkpoint } from '../../engine/model/checkpoint';
import { nearest } from '../../engine/model/uris';
import { isOriginUri } from '../../engine/selection/origin';
import { choiceFor, type Selection } from '../../engine/selection/selection';
import type { CacheSlot, Document } from '../../engine/text/document';
import { type Item, itemOf } from '../../engine/text/item';
import { StoredSummary } from '../documents/cache/shard';
import type { DocumentStore } from '../documents/documentStore';
import type { Extract } from '../documents/extract/extractor';
import { createDocument } from '../documents/fileContent';
import type { Secret } from '../documents/secrets/findSecrets';
import type { KnownSecrets } from '../documents/secrets/knownSecrets';
import type { SecretSource, Workspace } from './source';

/** Each has one for the live view, and one for a tool call beside it. */
const FOUND: CacheSlot<readonly Secret[]> = { size: 2 };
const REDACTED: CacheSlot<Document> = { size: 2 };
const NONE: readonly Secret[] = [];

export function secretValuesOf(items: readonly Item[]): string[] {
  const values: string[] = [];
  for (const { document } of items) for (const value of document.secretValues) values.push(value);
  return values;
}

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

/** An item that holds none of the values stays the same object, and so does one whose findings have not changed. */
export async function withoutKnownSecrets(
  items: readonly Item[],
  known: KnownSecrets,
  selection: Selection,
  checkpoint: Checkpoint,
): Promise<readonly Item[]> {
  if (known.isEmpty) return items;
  const result: Item[] = [];
  let searched = 0;
  for (const item of items) {
    const { document, path } = item;
    const found = document.cached(FOUND, known.key, () => {
      searched += document.length;
      return findIn(document, known);
    });
    if (searched > 1e6) {
      searched = 0;
      await checkpoint();
    }
    if (found.length === 0) {
      result.push(item);
      continue;
    }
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
    result.push(itemOf(redacted, path, item));
  }
  return result;
}

/** A summary remembers the last few sets of values that its text lacks, so that the text need not be read. */
function findIn(document: Document, known: KnownSecrets): readonly Secret[] {
  const { summary } = document;
  if (!(summary instanceof StoredSummary)) return known.find(document);
  const lacks = (summary.get('lacks') ?? '') as string;
  if (lacks.includes(known.storedKey)) return NONE;
  const found = known.find(document);
  if (found.length > 0) summary.withholdNames();
  else summary.set('lacks', [known.storedKey, ...lacks.split(' ', 2)].join(' '));
  return found;
}
