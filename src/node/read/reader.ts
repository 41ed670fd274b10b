import type { Source } from '../../engine/input/item';
import { isCovered } from '../../engine/selection/selection';
import type { FileSystem } from '../fileSystem';
import type { FileChange } from '../request';
import { skipForError, type Skip } from '../skip';
import { decode } from './decode';

export type Content = { readonly source: Source } | { readonly skip: Skip };

export interface ReadOptions {
  /** Check the file even if no change to it is known. */
  readonly fresh: boolean;
  /** Stands in for what is stored. */
  readonly unsaved?: string;
}

interface Cached {
  readonly content: Content;
  /** Of the stored file that it came from; absent when that is unknown or out of date. */
  stamp?: string;
}

/** Reads files as text. Unchanged text keeps its `Source`, and with it all that was worked out from it. */
export class Reader {
  private readonly cache = new Map<string, Cached>();
  private revision = 0;

  constructor(private readonly fileSystem: FileSystem) {}

  async read(uri: string, { fresh, unsaved }: ReadOptions): Promise<Content> {
    const known = this.cache.get(uri);
    if (unsaved !== undefined) return this.remember(uri, contentOf(unsaved, known));
    if (!fresh && known?.stamp !== undefined) return known.content;

    const { revision } = this;
    try {
      const { kind, stamp } = await this.fileSystem.stat(uri);
      if (known?.stamp === stamp) return known.content;
      if (kind !== 'file') return this.remember(uri, { skip: { reason: 'special-file' } });
      const text = decode(await this.fileSystem.read(uri));
      const content = text === undefined ? { skip: { reason: 'binary' as const } } : contentOf(text, known);
      return this.remember(uri, content, revision === this.revision ? stamp : undefined);
    } catch (error) {
      return this.remember(uri, { skip: skipForError(error) });
    }
  }

  notify(changes: readonly FileChange[]): void {
    this.revision++;
    const maybeFolders = new Set<string>();
    for (const { uri, kind } of changes) {
      const known = this.cache.get(uri);
      if (known) known.stamp = undefined;
      else if (kind !== 'changed') maybeFolders.add(uri);
    }
    if (maybeFolders.size === 0) return;
    for (const [uri, known] of this.cache) if (isCovered(uri, maybeFolders)) known.stamp = undefined;
  }

  keepOnly(uris: ReadonlySet<string>): void {
    for (const uri of this.cache.keys()) if (!uris.has(uri)) this.cache.delete(uri);
  }

  private remember(uri: string, content: Content, stamp?: string): Content {
    this.cache.set(uri, { content, stamp });
    return content;
  }
}

function contentOf(raw: string, known: Cached | undefined): Content {
  const text = raw.includes('\r') ? raw.replace(/\r\n?/g, '\n') : raw;
  const unchanged = known && 'source' in known.content && known.content.source.text === text;
  return unchanged ? known.content : { source: { text } };
}
