import { baseName } from '../../engine/model/uris';
import { isCovered } from '../../engine/selection/selection';
import {
  type FileChange,
  type FileSystem,
  type Skip,
  skipForError,
  type Stamp,
  type Stat,
} from '../platform/fileSystem';
import { type Limits, skipIfTooLarge, skipIfTooManyLines } from '../platform/limits';
import { FileVersion, isSettled } from './fileVersion';
import { StoredSummary } from './cache/storedSummary';
import type { SummaryCache } from './cache/summaryCache';
import { decode, type Decoded } from './decode';
import { FileContent } from './fileContent';
import {
  KnownFile,
  type OpenFile,
  type ReadOptions,
  type TrustedVersion,
  type WatchedFile,
} from './openFile';
import { isEnvFile } from './secrets/envValues';
import { HEAD_BYTES, startsBinary } from './sniff';

/**
 * Reads files as text and holds them, for the live view, Copy, the chat and the tools alike. A file is taken on
 * trust only while the live view watches it. Any other is checked against its size and times at each use.
 */
export class DocumentStore {
  private readonly entries = new Map<string, Entry>();
  private watched: readonly Entry[] = [];
  /** The entries that are not watched, with their sizes. The least recently used comes first. */
  private readonly unwatched = new Map<string, number>();
  private unwatchedBytes = 0;
  /** Created or deleted since the last read, and possibly folders. */
  private readonly changedFolders = new Set<string>();
  private cache?: SummaryCache;
  /** It outlasts being turned off, since the summaries in memory belong to it. */
  private openedCache?: Promise<SummaryCache | undefined>;
  private wasUncached = false;
  private notified = 0;

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
    private readonly openCache?: () => Promise<SummaryCache | undefined>,
  ) {}

  /** Rises with each `notify`. */
  get revision(): number {
    return this.notified;
  }

  /** Whether summaries of files are read from the disk and kept there, from now on. */
  async useCache(isOn: boolean): Promise<SummaryCache | undefined> {
    const cache = isOn ? await (this.openedCache ??= this.openCache?.()) : undefined;
    // What was read without the cache enters it when it is checked again.
    if (cache && this.wasUncached) this.distrustAll();
    this.wasUncached = !cache;
    return (this.cache = cache);
  }

  async flushCache(): Promise<void> {
    await this.cache?.flush();
  }

  /** After a change that no event told of, every file is checked again. */
  distrustAll(): void {
    for (const entry of this.entries.values()) entry.isTrusted = false;
  }

  /** Learns a file's size without reading it, so that limits can be checked first. For a file on disk there is no wait. */
  open(uri: string, options: ReadOptions, watched?: WatchedFile): OpenFile | Promise<OpenFile> {
    const { fresh, unsaved, encoding, target = uri } = options;
    this.applyFolderChanges();
    const entry = this.entryFor(uri, watched);
    if (unsaved !== undefined) {
      const content = skipIfTooLarge(unsaved.length, this.limits) ?? this.contentOf(uri, unsaved, target);
      return this.keep(uri, entry, content, { size: unsaved.length }, { target });
    }
    if (entry.content && entry.isTrusted && !fresh && entry.encoding === encoding)
      return new KnownFile(entry.content, entry.bytes);

    const inherited = entry.isTrusted && !entry.content && !fresh && this.openInherited(entry, options);
    if (inherited) return inherited;

    const { events } = entry;
    try {
      const stat = options.stat ?? this.fileSystem.statNow?.(uri);
      if (stat) return this.openVersion(uri, entry, events, stat, options);
    } catch (error) {
      return this.failed(uri, error);
    }
    return this.fileSystem.stat(uri).then(
      (stat) => this.openVersion(uri, entry, events, stat, options),
      (error: unknown) => this.failed(uri, error),
    );
  }

  /** From now on, `notify` hears of every change to these files. Others that were watched are dropped. */
  watch(files: readonly { readonly uri: string; readonly watched?: WatchedFile }[]): readonly WatchedFile[] {
    const before = this.watched;
    for (const entry of before) entry.isWatched = false;
    this.watched = files.map(({ uri, watched }) => {
      const entry = this.entryFor(uri, watched);
      entry.isWatched = true;
      if (this.unwatched.size > 0) this.setUnwatched(uri, undefined);
      return entry;
    });
    for (const entry of before) if (!entry.isWatched) this.forget(entry.uri);
    return this.watched;
  }

  /** The content of a watched file that has had no event since it was read. The disk is not touched. */
  unchanged(file: WatchedFile | undefined, encoding: string | undefined): FileContent | Skip | undefined {
    this.applyFolderChanges();
    return file instanceof Entry && file.isTrusted && file.encoding === encoding ? file.content : undefined;
  }

  /** Whether the file has had no event since it was checked. */
  isTrusted(file: WatchedFile | undefined): boolean {
    this.applyFolderChanges();
    return file instanceof Entry && file.isTrusted;
  }

  /** The version of a watched file that has had no event since it was checked. */
  trustedVersion(uri: string): TrustedVersion | undefined {
    this.applyFolderChanges();
    const entry = this.entries.get(uri);
    return entry?.isTrusted && typeof entry.stamp === 'number'
      ? { stamp: entry.stamp, size: entry.bytes }
      : undefined;
  }

  /** For a new store: watches files that another has watched until now, and trusts what that one trusted. */
  inherit(
    files: readonly { readonly uri: string }[],
    versionAt: (at: number) => TrustedVersion | undefined,
  ): void {
    this.watch(files);
    this.watched.forEach((entry, at) => {
      const version = versionAt(at);
      if (!version) return;
      entry.stamp = version.stamp;
      entry.bytes = version.size;
      entry.isTrusted = true;
    });
  }

  /** Whether the cache has a summary of some version of the file. */
  isInCache(root: string, uri: string): boolean {
    return this.cache?.has(root, uri) ?? false;
  }

  /** A change to a folder stands for all that it holds. */
  notify(changes: readonly FileChange[]): void {
    this.notified++;
    for (const { uri, kind } of changes) {
      const entry = this.entries.get(uri);
      if (entry) {
        entry.events++;
        entry.isTrusted = false;
        // A virtual file system's stamp can miss a change, so the file is read again.
        entry.stamp = undefined;
      }
      if (kind !== 'changed' && !entry?.content) this.changedFolders.add(uri);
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
  private entryFor(uri: string, watched?: WatchedFile): Entry {
    if (watched instanceof Entry && !watched.isDropped) return watched;
    let entry = this.entries.get(uri);
    if (entry) return entry;
    this.entries.set(uri, (entry = new Entry(uri)));
    return entry;
  }

  /** `events` is how many the file had had when `stat` was asked for. */
  private openVersion(uri: string, entry: Entry, events: number, stat: Stat, options: ReadOptions): OpenFile {
    const { encoding, root, target = uri } = options;
    const { kind, size, stamp } = stat;
    // After an event in between, the stamp may be that of an older text.
    const keep = (content: FileContent | Skip): KnownFile =>
      this.keep(uri, entry, content, events === entry.events ? stat : { size }, options);
    if (entry.content && entry.stamp === stamp && entry.encoding === encoding && entry.target === target) {
      this.addToCache(uri, entry.content, options);
      return keep(entry.content);
    }
    const skip = kind === 'file' ? skipIfTooLarge(size, this.limits) : { reason: 'special-file' as const };
    if (skip) return keep(skip);

    const version = isSettled(stat) ? new FileVersion(uri, stat, encoding) : undefined;
    const recalled = version && this.recall(uri, version, options);
    if (recalled) return keep(recalled);

    const cache = version && root !== undefined ? this.cache : undefined;
    const key = keyOf(uri, stamp, options);
    if (!entry.isWatched) this.setUnwatched(uri, ENTRY_BYTES + entry.bytes);
    const read = async (): Promise<FileContent | Skip> => {
      const content = await this.load(uri, size, options);
      if (content instanceof FileContent) {
        content.version = version;
        cache?.set(root ?? '', uri, key, content.summary);
      } else if (content === BINARY) cache?.set(root ?? '', uri, key, binarySummary());
      return keep(content).content;
    };
    return {
      bytes: size,
      hasChanged: entry.content !== undefined,
      isBinary: () => this.startsBinary(uri),
      read: () => read().catch(skipForError),
    };
  }

  private addToCache(uri: string, content: FileContent | Skip, options: ReadOptions): void {
    const { root } = options;
    if (root === undefined || !(content instanceof FileContent)) return;
    const { version, summary } = content;
    if (version && !summary.isCached) this.cache?.set(root, uri, keyOf(uri, version.stamp, options), summary);
  }

  /** Only the cache can serve it: a file that must be read is checked first. */
  private openInherited(entry: Entry, options: ReadOptions): KnownFile | undefined {
    const { uri, stamp, bytes: size } = entry;
    if (stamp === undefined) return undefined;
    const version = new FileVersion(uri, { stamp, size }, options.encoding);
    const content = this.recall(uri, version, options);
    return content && this.keep(uri, entry, content, version, options);
  }

  private recall(uri: string, version: FileVersion, options: ReadOptions): FileContent | Skip | undefined {
    const { root, target = uri } = options;
    const summary =
      root === undefined ? undefined : this.cache?.get(root, uri, keyOf(uri, version.stamp, options));
    if (!summary) return undefined;
    return summary.get('traits') === BINARY.reason
      ? BINARY
      : new FileContent(nameOf(uri, target), summary, version);
  }

  private failed(uri: string, error: unknown): OpenFile {
    this.forget(uri);
    const skip = skipForError(error);
    // A name that is not UTF-8 is listed with U+FFFD in it, and cannot be opened by that name.
    const isMisnamed = skip.reason === 'missing' && baseName(uri).includes('\uFFFD');
    return new KnownFile(isMisnamed ? { reason: 'unreadable', detail: 'its name is not UTF-8' } : skip, 0);
  }

  private keep(
    uri: string,
    entry: Entry,
    content: FileContent | Skip,
    { size, stamp }: { readonly size: number; readonly stamp?: Stamp },
    { encoding, target = uri }: Pick<ReadOptions, 'encoding' | 'target'>,
  ): KnownFile {
    const known = new KnownFile(content, size);
    if (entry.isDropped) return known;
    const { isWatched } = entry;
    entry.content = content;
    entry.bytes = known.bytes;
    entry.stamp = stamp;
    entry.encoding = encoding;
    entry.target = target;
    // An edit to a link's target raises no event for the link.
    entry.isTrusted = isWatched && stamp !== undefined && target === uri;
    if (!isWatched) this.setUnwatched(uri, ENTRY_BYTES + known.bytes);
    return known;
  }

  private forget(uri: string): void {
    const entry = this.entries.get(uri);
    if (entry) {
      entry.content = entry.stamp = undefined;
      entry.isTrusted = false;
      // A watched file may come back.
      if (entry.isWatched) return;
      entry.isDropped = true;
    }
    this.entries.delete(uri);
    this.setUnwatched(uri, undefined);
  }

  private setUnwatched(uri: string, bytes: number | undefined): void {
    const before = this.unwatched.get(uri);
    this.unwatchedBytes += (bytes ?? 0) - (before ?? 0);
    if (before !== undefined) this.unwatched.delete(uri);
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
    if (bytes > LARGE_FILE_BYTES && (await this.startsBinary(uri))) return BINARY;
    const decoded = decode(await this.fileSystem.read(uri), options.encoding);
    return decoded ? this.contentOf(uri, decoded, options.target) : BINARY;
  }

  private async startsBinary(uri: string): Promise<boolean> {
    const head = await this.fileSystem.readStart?.(uri, HEAD_BYTES).catch(() => undefined);
    return head !== undefined && startsBinary(head);
  }

  private contentOf(uri: string, read: Decoded | string, target = uri): FileContent | Skip {
    const tooLong = skipIfTooManyLines(typeof read === 'string' ? read : read.text, this.limits);
    if (tooLong) return tooLong;
    const earlier = this.entries.get(uri)?.content;
    return FileContent.of(nameOf(uri, target), read, earlier instanceof FileContent ? earlier : undefined);
  }
}

/** A file, and the result of its last read. */
class Entry implements WatchedFile {
  content?: FileContent | Skip;
  /** Zero unless it is text. */
  bytes = 0;
  /** Of the stored file that the content came from; absent when that is unknown or out of date. */
  stamp?: Stamp;
  encoding?: string;
  /** The URI itself, unless it is a link. */
  target?: string;
  /** The file has been watched, with no event, since it was checked. */
  isTrusted = false;
  /** Counts the file's events, so that a read can tell whether one came meanwhile. */
  events = 0;
  isWatched = false;
  /** The store no longer has it, so a read that was under way is not kept. */
  isDropped = false;

  constructor(readonly uri: string) {}
}

const BINARY: Skip = { reason: 'binary' };

/** Below this, a look at the first bytes costs about as much as the whole read. */
const LARGE_FILE_BYTES = 256 * 1024;
/** About what an entry takes besides its text. */
const ENTRY_BYTES = 1024;

function keyOf(uri: string, stamp: Stamp, { encoding, target = uri }: ReadOptions): Stamp {
  return encoding === undefined && target === uri ? stamp : `${stamp} ${encoding} ${target}`;
}

function binarySummary(): StoredSummary {
  const summary = new StoredSummary();
  summary.set('traits', BINARY.reason);
  return summary;
}

/** A link to a `.env` file holds its secrets, whatever the link is called. */
function nameOf(uri: string, target: string): string {
  return baseName(target !== uri && isEnvFile(baseName(target)) ? target : uri);
}
