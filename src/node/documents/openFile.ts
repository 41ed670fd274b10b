import type { Skip, Stat } from '../platform/fileSystem';
import { FileContent } from './fileContent';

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
  /** Taken beforehand, with no event since. */
  readonly stat?: Stat;
}

/** Spares a look-up by URI, of which 50,000 take 25 ms. */
export interface WatchedFile {
  readonly uri: string;
}

export interface TrustedVersion {
  readonly stamp: number;
  readonly size: number;
}

/** A file whose size is known. */
export interface OpenFile {
  readonly bytes: number;
  /** Absent if it has to be read. */
  readonly content?: FileContent | Skip;
  /** An earlier version was read, so it may well change again. */
  readonly hasChanged?: boolean;
  /** Judged by the first bytes, where they can be had alone. */
  isBinary(): Promise<boolean>;
  read(): Promise<FileContent | Skip>;
}

/** One that need not be read. */
export class KnownFile implements OpenFile {
  readonly bytes: number;

  constructor(
    readonly content: FileContent | Skip,
    size: number,
  ) {
    this.bytes = content instanceof FileContent ? size : 0;
  }

  isBinary(): Promise<boolean> {
    return Promise.resolve(false);
  }

  read(): Promise<FileContent | Skip> {
    return Promise.resolve(this.content);
  }
}
