/** `special` is a FIFO, a socket or a device. */
export type EntryKind = 'file' | 'folder' | 'link' | 'special';

export interface Entry {
  readonly name: string;
  readonly kind: EntryKind;
}

export interface Stat {
  readonly kind: Exclude<EntryKind, 'link'>;
  readonly size: number;
  /** Differs whenever the content may. */
  readonly stamp: string;
}

/** The one way to read, by URI. Failures are errors with Node's `code`, such as ENOENT or EACCES. */
export interface FileSystem {
  /** Follows links. */
  stat(uri: string): Promise<Stat>;
  list(uri: string): Promise<Entry[]>;
  read(uri: string): Promise<Uint8Array>;
}
