import { baseName } from '../../engine/model/uris';
import { isCovered } from '../../engine/selection/selection';
import type { FileChange, FileSystem } from '../platform/fileSystem';
import { describeBytes, type Limits } from '../platform/limits';
import { decode, type Decoded } from './decode';
import { Content } from './fileContent';
import { isEnvFile } from './secrets/envValues';
import { type Skip, skipForError } from './skip';
import { HEAD_BYTES, startsBinary } from './sniff';

export interface ReadOptions {
  /** Check the file even if no change to it is known. */
  readonly fresh: boolean;
  /** Stands in for what is stored. */
  readonly unsaved?: string;
  /** Where the file leads, if it is a link. */
  readonly target?: string;
  readonly encoding?: string;
}

/** A file whose size is known, so that limits can be checked before anything is read. */
export interface Opened {
  readonly bytes: number;
  /** Zero if its text is known already. */
  readonly unreadBytes: number;
  /** Judged by the first bytes, where they can be had alone. */
  isBinary(): Promise<boolean>;
  read(): Promise<Content | Skip>;
}

interface Cached {
  readonly result: Content | Skip;
  readonly bytes: number;
  readonly encoding?: string;
  /** Of the stored file that it came from; absent when that is unknown or out of date. */
  stamp?: string;
}

/** Below this, a look at the head costs about as much as the whole read. */
const LARGE_FILE_BYTES = 256 * 1024;

/** Reads files as text, and remembers them until they change. */
export class Reader {
  private readonly cache = new Map<string, Cached>();
  /** Created or deleted, and not known to be files. */
  private readonly changedFolders = new Set<string>();
  private revision = 0;

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
  ) {}

  async open(uri: string, options: ReadOptions): Promise<Opened> {
    const { fresh, unsaved, encoding, target } = options;
    if (unsaved !== undefined) {
      const bytes = unsaved.length;
      const result = this.tooLarge(bytes) ?? this.contentOf(uri, { text: unsaved, notes: {} }, target);
      return settled(this.remember(uri, { result, bytes }));
    }
    const known = this.stored(uri, encoding);
    if (known && !fresh) return settled(known);

    const { revision } = this;
    try {
      const { kind, size: bytes, stamp } = await this.fileSystem.stat(uri);
      if (known?.stamp === stamp) return settled(known);
      const keep = (result: Content | Skip): Cached =>
        this.remember(uri, {
          result,
          bytes,
          encoding,
          stamp: revision === this.revision ? stamp : undefined,
        });
      const refusal = kind === 'file' ? this.tooLarge(bytes) : { reason: 'special-file' as const };
      if (refusal) return settled(keep(refusal));
      return {
        bytes,
        unreadBytes: bytes,
        isBinary: () => this.startsBinary(uri),
        read: () => this.load(uri, bytes, options).then((result) => keep(result).result, skipForError),
      };
    } catch (error) {
      const skip = skipForError(error);
      // The listing had to replace bytes of the name, and nothing goes by the name that came of it.
      const misnamed = skip.reason === 'missing' && baseName(uri).includes('\uFFFD');
      return settled({
        result: misnamed ? { reason: 'unreadable', detail: 'its name is not UTF-8' } : skip,
        bytes: 0,
      });
    }
  }

  /** What was read of the stored file, if no change to it is known. */
  unchanged(uri: string, encoding: string | undefined): Content | Skip | undefined {
    return this.stored(uri, encoding)?.result;
  }

  notify(changes: readonly FileChange[]): void {
    this.revision++;
    for (const { uri, kind } of changes) {
      const known = this.cache.get(uri);
      if (known) known.stamp = undefined;
      else if (kind !== 'changed') this.changedFolders.add(uri);
    }
  }

  /** Call before opening files. One pass serves a whole burst of changes, such as a branch switch. */
  catchUp(): void {
    if (this.changedFolders.size === 0) return;
    for (const [uri, known] of this.cache) if (isCovered(uri, this.changedFolders)) known.stamp = undefined;
    this.changedFolders.clear();
  }

  keepOnly(uris: ReadonlySet<string>): void {
    for (const uri of this.cache.keys()) if (!uris.has(uri)) this.cache.delete(uri);
  }

  private stored(uri: string, encoding: string | undefined): Cached | undefined {
    const cached = this.cache.get(uri);
    return cached?.stamp !== undefined && cached.encoding === encoding ? cached : undefined;
  }

  private async load(uri: string, bytes: number, { encoding, target }: ReadOptions): Promise<Content | Skip> {
    if (bytes > LARGE_FILE_BYTES && (await this.startsBinary(uri))) return { reason: 'binary' };
    const decoded = decode(await this.fileSystem.read(uri), encoding);
    return decoded ? this.contentOf(uri, decoded, target) : { reason: 'binary' };
  }

  private async startsBinary(uri: string): Promise<boolean> {
    const head = await this.fileSystem.readStart?.(uri, HEAD_BYTES).catch(() => undefined);
    return head !== undefined && startsBinary(head);
  }

  private contentOf(uri: string, decoded: Pick<Decoded, 'text' | 'notes'>, target = uri): Content {
    const known = this.cache.get(uri)?.result;
    // A link to a `.env` file holds its secrets, whatever it is called.
    const name = baseName(isEnvFile(baseName(target)) ? target : uri);
    return Content.of(name, decoded, known instanceof Content ? known : undefined);
  }

  private tooLarge(bytes: number): Skip | undefined {
    const { fileBytes } = this.limits;
    if (bytes <= fileBytes) return undefined;
    return {
      reason: 'too-large',
      detail: `${describeBytes(bytes)}; the limit is ${describeBytes(fileBytes)}`,
    };
  }

  private remember(uri: string, cached: Cached): Cached {
    this.cache.set(uri, cached);
    return cached;
  }
}

function settled({ result, bytes }: Cached): Opened {
  return {
    bytes: result instanceof Content ? bytes : 0,
    unreadBytes: 0,
    isBinary: () => Promise.resolve(false),
    read: () => Promise.resolve(result),
  };
}
