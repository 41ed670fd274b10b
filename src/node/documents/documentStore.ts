import { baseName } from '../../engine/model/uris';
import { isCovered } from '../../engine/selection/selection';
import { type FileChange, type FileSystem, type Skip, skipForError } from '../platform/fileSystem';
import { type Limits, skipIfTooLarge, skipIfTooManyLines } from '../platform/limits';
import { FileVersion, isSettled } from './fileVersion';
import type { SummaryCache } from './cache/summaryCache';
import { decode, type Decoded } from './decode';
import { FileContent } from './fileContent';
import { isEnvFile } from './secrets/envValues';
import { HEAD_BYTES, startsBinary } from './sniff';

/**
 * Reads files as text and holds them, for the live view, Copy, the chat and the tools alike. A file is taken on
 * trust only while the live view watches it. Any other is checked against its size and times at each use.
 */
export class DocumentStore {
  private readonly entries = new Map<string, Entry>();
  private watched: ReadonlySet<string> = new Set();
  /** The entries that are not watched, with their sizes. The least recently used comes first. */
  private readonly unwatched = new Map<string, number>();
  private unwatchedBytes = 0;
  /** Created or deleted since the last read, and possibly folders. */
  private readonly changedFolders = new Set<string>();
  private cache?: SummaryCache;

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
    private readonly openCache?: () => Promise<SummaryCache | undefined>,
  ) {}

  /** Whether summaries of files are read from the disk and kept there, from now on. */
  async useCache(isOn: boolean): Promise<void> {
    this.cache = isOn ? (this.cache ?? (await this.openCache?.())) : undefined;
  }

  async flushCache(): Promise<void> {
    await this.cache?.flush();
  }

  /** After a change that no event told of, every file is checked again. */
  distrustAll(): void {
    for (const entry of this.entries.values()) entry.isTrusted = false;
  }

  /** Learns a file's size without reading it, so that limits can be checked first. */
  async open(uri: string, options: ReadOptions): Promise<OpenFile> {
    const { fresh, unsaved, encoding, target = uri } = options;
    const entry = this.entryFor(uri);
    if (unsaved !== undefined) {
      const content = skipIfTooLarge(unsaved.length, this.limits) ?? this.contentOf(uri, unsaved, target);
      return alreadyRead(this.keep(uri, entry, { content, bytes: unsaved.length, target }));
    }
    const known = entry.read?.encoding === encoding ? entry.read : undefined;
    if (known?.stamp !== undefined && entry.isTrusted && !fresh) return alreadyRead(known);

    const { events } = entry;
    try {
      const stat = await this.fileSystem.stat(uri);
      const { kind, size: bytes, stamp } = stat;
      const keep = (content: FileContent | Skip): Read => {
        // After an event in between, the stamp may be that of an older text.
        const isCurrent = events === entry.events;
        return this.keep(uri, entry, {
          content,
          bytes,
          encoding,
          target,
          stamp: isCurrent ? stamp : undefined,
        });
      };
      if (known?.stamp === stamp && known.target === target) return alreadyRead(keep(known.content));
      const skip = kind === 'file' ? skipIfTooLarge(bytes, this.limits) : { reason: 'special-file' as const };
      if (skip) return alreadyRead(keep(skip));
      const version = isSettled(stat) ? new FileVersion(uri, stamp, options, this.cache) : undefined;
      const cached = version?.cachedContent(nameOf(uri, target));
      if (cached) return alreadyRead(keep(cached));
      return {
        bytes,
        unreadBytes: bytes,
        isBinary: () => this.startsBinary(uri),
        read: () =>
          this.load(uri, bytes, options).then((content) => {
            if (content instanceof FileContent) content.reread = undefined;
            version?.attach(content);
            return keep(content).content;
          }, skipForError),
      };
    } catch (error) {
      this.forget(uri);
      const skip = skipForError(error);
      // A name that is not UTF-8 is listed with U+FFFD in it, and cannot be opened by that name.
      const isMisnamed = skip.reason === 'missing' && baseName(uri).includes('\uFFFD');
      const content: Skip = isMisnamed ? { reason: 'unreadable', detail: 'its name is not UTF-8' } : skip;
      return alreadyRead({ content, bytes: 0, target });
    }
  }

  /** The content of a watched file that has had no event since it was read. The disk is not touched. */
  unchanged(uri: string, encoding: string | undefined): FileContent | Skip | undefined {
    this.applyFolderChanges();
    const entry = this.entries.get(uri);
    return entry?.isTrusted && entry.read?.encoding === encoding ? entry.read?.content : undefined;
  }

  /** From now on, `notify` hears of every change to these files. Others that were watched are dropped. */
  watch(uris: ReadonlySet<string>): void {
    for (const uri of this.watched) if (!uris.has(uri)) this.entries.delete(uri);
    for (const uri of this.unwatched.keys()) if (uris.has(uri)) this.setUnwatched(uri, undefined);
    this.watched = uris;
  }

  /** A change to a folder stands for all that it holds. */
  notify(changes: readonly FileChange[]): void {
    for (const { uri, kind } of changes) {
      const entry = this.entries.get(uri);
      if (entry) {
        entry.events++;
        entry.isTrusted = false;
        // A virtual file system's stamp can miss a change, so the file is read again.
        entry.read &&= { ...entry.read, stamp: undefined };
      }
      if (kind !== 'changed' && !entry?.read) this.changedFolders.add(uri);
    }
  }

  /** One pass serves a whole burst of events, such as a branch switch. */
  private applyFolderChanges(): void {
    if (this.changedFolders.size === 0) return;
    for (const [uri, entry] of this.entries) {
      if (!isCovered(uri, this.changedFolders)) continue;
      entry.events++;
      entry.isTrusted = false;
    }
    this.changedFolders.clear();
  }

  /** An entry exists before the file is read, so that an event during the read is not missed. */
  private entryFor(uri: string): Entry {
    this.applyFolderChanges();
    let entry = this.entries.get(uri);
    if (entry) return entry;
    this.entries.set(uri, (entry = { read: undefined, isTrusted: false, events: 0 }));
    if (!this.watched.has(uri)) this.setUnwatched(uri, ENTRY_BYTES);
    return entry;
  }

  private keep(uri: string, entry: Entry, read: Read): Read {
    if (this.entries.get(uri) !== entry) return read;
    const isWatched = this.watched.has(uri);
    entry.read = read;
    // An edit to a link's target raises no event for the link.
    entry.isTrusted = isWatched && read.stamp !== undefined && read.target === uri;
    if (!isWatched) this.setUnwatched(uri, ENTRY_BYTES + heldBytes(read));
    return read;
  }

  private forget(uri: string): void {
    this.entries.delete(uri);
    this.setUnwatched(uri, undefined);
  }

  private setUnwatched(uri: string, bytes: number | undefined): void {
    this.unwatchedBytes += (bytes ?? 0) - (this.unwatched.get(uri) ?? 0);
    this.unwatched.delete(uri);
    if (bytes === undefined) return;
    this.unwatched.set(uri, bytes);
    if (this.unwatchedBytes <= this.limits.unwatchedBytes) return;
    for (const oldest of this.unwatched.keys()) {
      // Going well below the bound makes this rare: finding a map's first key after many deletions is slow.
      if (this.unwatchedBytes <= this.limits.unwatchedBytes * 0.9) break;
      this.forget(oldest);
    }
  }

  private async load(uri: string, bytes: number, options: ReadOptions): Promise<FileContent | Skip> {
    if (bytes > LARGE_FILE_BYTES && (await this.startsBinary(uri))) return { reason: 'binary' };
    const decoded = decode(await this.fileSystem.read(uri), options.encoding);
    return decoded ? this.contentOf(uri, decoded, options.target) : { reason: 'binary' };
  }

  private async startsBinary(uri: string): Promise<boolean> {
    const head = await this.fileSystem.readStart?.(uri, HEAD_BYTES).catch(() => undefined);
    return head !== undefined && startsBinary(head);
  }

  private contentOf(uri: string, read: Decoded | string, target = uri): FileContent | Skip {
    const tooLong = skipIfTooManyLines(typeof read === 'string' ? read : read.text, this.limits);
    if (tooLong) return tooLong;
    const earlier = this.entries.get(uri)?.read?.content;
    return FileContent.of(nameOf(uri, target), read, earlier instanceof FileContent ? earlier : undefined);
  }
}

export interface ReadOptions {
  /** Check the file even if no change to it is known. */
  readonly fresh: boolean;
  /** Stands in for what is stored. */
  readonly unsaved?: string;
  /** Where the file leads, if it is a link. */
  readonly target?: string;
  readonly encoding?: string;
  /** The workspace folder that holds it. Only then does the cache on disk serve it. */
  readonly root?: string;
}

export interface OpenFile {
  readonly bytes: number;
  /** Zero if its text is known already. */
  readonly unreadBytes: number;
  /** Judged by the first bytes, where they can be had alone. */
  isBinary(): Promise<boolean>;
  read(): Promise<FileContent | Skip>;
}

interface Entry {
  read: Read | undefined;
  /** The file has been watched, with no event, since `read` was checked. */
  isTrusted: boolean;
  /** Counts the file's events, so that a read can tell whether one came meanwhile. */
  events: number;
}

interface Read extends Pick<ReadOptions, 'encoding'> {
  /** The URI itself, unless it is a link. */
  readonly target: string;
  readonly content: FileContent | Skip;
  readonly bytes: number;
  /** Of the stored file that the content came from; absent when that is unknown or out of date. */
  readonly stamp?: string;
}

/** Below this, a look at the first bytes costs about as much as the whole read. */
const LARGE_FILE_BYTES = 256 * 1024;
/** About what an entry takes besides its text. */
const ENTRY_BYTES = 1024;

function heldBytes({ content, bytes }: Read): number {
  return content instanceof FileContent ? bytes : 0;
}

function alreadyRead(read: Read): OpenFile {
  return {
    bytes: heldBytes(read),
    unreadBytes: 0,
    isBinary: () => Promise.resolve(false),
    read: () => Promise.resolve(read.content),
  };
}

/** A link to a `.env` file holds its secrets, whatever the link is called. */
function nameOf(uri: string, target: string): string {
  return baseName(target !== uri && isEnvFile(baseName(target)) ? target : uri);
}
