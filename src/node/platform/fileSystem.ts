import { getSystemErrorMap } from 'node:util';
import type { SkippedFile } from '../../engine/model/report';

/** `special` is a FIFO, a socket or a device. */
export type EntryKind = 'file' | 'folder' | 'link' | 'special';

export interface Entry {
  readonly name: string;
  readonly kind: EntryKind;
}

export type Stamp = string | number;

export interface Stat {
  readonly kind: Exclude<EntryKind, 'link'>;
  readonly size: number;
  /** Changes whenever the content may have changed, so an equal stamp spares a read. */
  readonly stamp: Stamp;
  /** When its content or attributes last changed. Only for a file on this machine's disk. */
  readonly changedMs?: number;
}

/** Reads the disk or the editor's virtual files by URI. A failure has Node's `code`, such as ENOENT. */
export interface FileSystem {
  /** Follows links. */
  stat(uri: string): Promise<Stat>;
  /** The same without a promise, which costs as much as the call itself. Undefined where the answer takes time. */
  statNow?(uri: string): Stat | undefined;
  list(uri: string): Promise<Entry[]>;
  read(uri: string): Promise<Uint8Array>;
  /** The first `length` bytes. Absent, or resolving to undefined, where only whole files can be read. */
  readStart?(uri: string, length: number): Promise<Uint8Array | undefined>;
  /** The URI with every link followed. Absent where the file system cannot tell. */
  resolve?(uri: string): Promise<string | undefined>;
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Such as "permission denied". A system error's own message would hold an absolute path. */
export function describeError(error: unknown): string {
  const known = [...getSystemErrorMap().values()].find(([code]) => code === errorCode(error));
  return known?.[1] ?? errorMessage(error);
}

export interface FileChange {
  readonly uri: string;
  readonly kind: 'created' | 'changed' | 'deleted';
}

/** Why something stays out of the pack. */
export type Skip = Omit<SkippedFile, 'uri' | 'path'>;

/** The detail is the error's code: its message would hold an absolute path. */
export function skipForError(error: unknown): Skip {
  const code = errorCode(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return { reason: 'missing' };
  if (code === 'ELOOP') return { reason: 'link-loop' };
  return { reason: 'unreadable', detail: code === 'EACCES' || code === 'EPERM' ? 'permission denied' : code };
}

/** The URI with every link followed, or the URI itself where that cannot be told. */
export async function realUri(fileSystem: FileSystem, uri: string): Promise<string> {
  return (await fileSystem.resolve?.(uri).catch(() => undefined)) ?? uri;
}

/** True also for a file that cannot be read. */
export function exists(fileSystem: FileSystem, uri: string): Promise<boolean> {
  return fileSystem.stat(uri).then(
    () => true,
    (error: unknown) => skipForError(error).reason !== 'missing',
  );
}
