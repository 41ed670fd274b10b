import * as fs from 'node:fs';
import { URI } from 'vscode-uri';
import { withoutTrailingSlash } from '../../engine/model/uris';
import type { Entry, EntryKind, FileSystem, Stat } from './fileSystem';

export function uriOfPath(path: string): string {
  return withoutTrailingSlash(URI.file(path).toString());
}

export function pathOfUri(uri: string): string {
  // Parsing takes longer than a `stat`.
  const isPlain = process.platform !== 'win32' && /^file:\/\/\/[\w./~-]*$/.test(uri);
  return isPlain ? uri.slice('file://'.length) : URI.parse(uri).fsPath;
}

export function isOnDisk(uri: string): boolean {
  return uri.startsWith('file:');
}

/**
 * The local file system. Its calls are synchronous inside, because a round trip to Node's thread pool costs
 * more than a small read. Keep bulk reads off the extension host's thread.
 */
export const DISK: Required<FileSystem> = {
  stat: onPath(statOf),
  statNow: (uri) => statOf(pathOfUri(uri)),
  list: onPath((path) =>
    fs
      .readdirSync(path, { withFileTypes: true })
      .map((entry): Entry => ({ name: entry.name, kind: entry.isSymbolicLink() ? 'link' : kindOf(entry) })),
  ),
  read: onPath((path) => withDescriptor(path, (descriptor) => fs.readFileSync(descriptor))),
  readStart: onPath((path, length: number) => {
    const head = new Uint8Array(length);
    return withDescriptor(path, (descriptor) => head.subarray(0, fs.readSync(descriptor, head)));
  }),
  resolve: onPath((path) => uriOfPath(fs.realpathSync.native(path))),
};

function statOf(path: string): Stat {
  const stats = fs.statSync(path);
  // Node gives the size as a double, which would take an object of its own wherever it is kept.
  return {
    kind: kindOf(stats),
    size: Math.floor(stats.size),
    stamp: stampOf(stats),
    changedMs: stats.ctimeMs,
  };
}

/** Undefined if the file no longer has this stamp. */
export function readVersion(uri: string, { stamp, size }: Pick<Stat, 'stamp' | 'size'>): Buffer | undefined {
  return withDescriptor(pathOfUri(uri), (descriptor) => {
    const bytes = Buffer.allocUnsafe(size);
    for (let at = 0, read = 1; at < size && read > 0; at += read)
      read = fs.readSync(descriptor, bytes, at, size - at, at);
    return stampOf(fs.fstatSync(descriptor)) === stamp ? bytes : undefined;
  });
}

/** Reused to avoid an allocation for each file. It carries nothing from one call to the next. */
const fields = new Float64Array(4);
const fieldWords = new Int32Array(fields.buffer);

/** A hash of 53 bits. Writing the times out as text would take longer than the `stat`. */
export function stampOf({ mtimeMs, ctimeMs, size, ino }: fs.Stats): number {
  fields[0] = mtimeMs;
  fields[1] = ctimeMs;
  fields[2] = size;
  fields[3] = ino;
  let [low, high] = [1, 2];
  for (let at = 0; at < fieldWords.length; at++) {
    low = Math.imul(low ^ (fieldWords[at] ?? 0), 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high ^ (fieldWords[at] ?? 0), 0xc2b2ae35);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Reads `file:` URIs from the disk and leaves the rest to `other`. */
export function diskAnd(other: FileSystem): FileSystem {
  const owner = (uri: string): FileSystem => (isOnDisk(uri) ? DISK : other);
  return {
    stat: (uri) => owner(uri).stat(uri),
    statNow: (uri) => owner(uri).statNow?.(uri),
    list: (uri) => owner(uri).list(uri),
    read: (uri) => owner(uri).read(uri),
    readStart: async (uri, length) => owner(uri).readStart?.(uri, length),
    resolve: async (uri) => owner(uri).resolve?.(uri),
  };
}

function onPath<Args extends unknown[], T>(operation: (path: string, ...args: Args) => T) {
  return (uri: string, ...args: Args): Promise<T> =>
    new Promise((resolve) => resolve(operation(pathOfUri(uri), ...args)));
}

function withDescriptor<T>(path: string, use: (descriptor: number) => T): T {
  // Non-blocking: if the file has become a FIFO since it was checked, opening it would wait forever.
  const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function kindOf(entry: fs.Stats | fs.Dirent): Exclude<EntryKind, 'link'> {
  if (entry.isFile()) return 'file';
  return entry.isDirectory() ? 'folder' : 'special';
}
