/** `special` is a FIFO, a socket or a device. */
export type EntryKind = 'file' | 'folder' | 'link' | 'special';

export interface Entry {
  readonly name: string;
  readonly kind: EntryKind;
}

export interface Stat {
  readonly kind: Exclude<EntryKind, 'link'>;
  readonly size: number;
  /** Changes whenever the content may have changed, so an equal stamp spares a read. */
  readonly stamp: string;
}

/** Read access by URI, to the disk or to the editor's virtual files. Failures are errors with Node's `code`, such as ENOENT or EACCES. */
export interface FileSystem {
  /** Follows links. */
  stat(uri: string): Promise<Stat>;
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

export interface FileChange {
  readonly uri: string;
  readonly kind: 'created' | 'changed' | 'deleted';
}
