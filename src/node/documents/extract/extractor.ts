import { Worker } from 'node:worker_threads';
import type { DocumentFormat, ReadNotes } from '../../../engine/model/report';
import { baseName } from '../../../engine/model/uris';
import {
  errorCode,
  type FileChange,
  type FileSystem,
  type Skip,
  type Stamp,
  skipForError,
} from '../../platform/fileSystem';
import { checkTotalBytes, describeBytes, type Limits, skipIfTooManyLines } from '../../platform/limits';
import { FileContent } from '../fileContent';
import { documentFormatOf, type Extracted, OLD_FORMAT, unreadable } from './formats';
import type { ThreadData } from './thread';

/** Gives the text of a document in place of the store's verdict that it is binary. Anything else passes through. */
export type Extract = (
  uri: string,
  stored: FileContent | Skip,
  isPicked: boolean,
  source?: DocumentSource,
) => Promise<FileContent | Skip>;

/** For a document that is not in the file system. */
interface DocumentSource {
  /** Changes when the bytes do. */
  readonly stamp: string;
  read(): Promise<Uint8Array>;
}

interface Result {
  readonly content: FileContent | Skip;
  readonly bytes: number;
}

interface Entry {
  readonly stamp: Stamp;
  readonly result: Promise<Result>;
  /** Zero until it is read. */
  bytes: number;
}

const NOT_PICKED: Skip = { reason: 'binary', detail: 'pick it by name to include its text' };
const OLD_DOCUMENT: Skip = { reason: 'binary', detail: OLD_FORMAT };
const MEMORY_CHECK_MS = 50;

/** Reads PDF, Word and Excel files as text, and keeps each result until the file changes. */
export class Extractor {
  /** The least recently used comes first. */
  private readonly entries = new Map<string, Entry>();

  /** `threadPath` is the bundle of `thread.ts`. */
  constructor(
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
    private readonly threadPath: string,
  ) {}

  /** For the files of one request, whose texts together are held to the limit. Throws `PackError`. */
  forRequest(signal?: AbortSignal): Extract {
    let total = 0;
    return async (uri, stored, isPicked, source) => {
      if (stored instanceof FileContent || stored.reason !== 'binary') return stored;
      const format = documentFormatOf(uri);
      if (!format) return isPicked && /\.(doc|xls)$/i.test(uri) ? OLD_DOCUMENT : stored;
      if (!isPicked) return NOT_PICKED;
      const reading = this.read(uri, format, source).catch((error: unknown) => {
        this.entries.delete(uri);
        return { content: skipForError(error), bytes: 0 };
      });
      // The thread goes on: the request that replaces this one, as on a keystroke, needs the same text.
      const { content, bytes } = await unlessAborted(reading, signal);
      checkTotalBytes((total += bytes), this.limits);
      return content;
    };
  }

  /** A virtual file system's stamp can miss a change. */
  notify(changes: readonly FileChange[]): void {
    for (const { uri } of changes) this.entries.delete(uri);
  }

  private async read(uri: string, format: DocumentFormat, source?: DocumentSource): Promise<Result> {
    const { stamp } = source ?? (await this.fileSystem.stat(uri));
    const known = this.entries.get(uri);
    const entry =
      known?.stamp === stamp ? known : { stamp, result: this.extract(uri, format, source), bytes: 0 };
    this.entries.delete(uri);
    this.entries.set(uri, entry);
    const result = await entry.result;
    if (entry !== known) {
      entry.bytes = result.bytes;
      this.dropOldest();
    }
    return result;
  }

  private dropOldest(): void {
    let held = 0;
    for (const [uri, { bytes }] of [...this.entries].reverse()) {
      if ((held += bytes) > this.limits.unwatchedBytes) this.entries.delete(uri);
    }
  }

  private async extract(uri: string, format: DocumentFormat, source?: DocumentSource): Promise<Result> {
    const { limits } = this;
    const bytes = new Uint8Array(await (source?.read() ?? this.fileSystem.read(uri)));
    const extracted = await inThread(this.threadPath, { format, bytes, limits });
    if ('reason' in extracted) return { content: extracted, bytes: 0 };
    const { text, ...gaps } = extracted;
    const tooLong = skipIfTooManyLines(text, limits);
    if (tooLong) return { content: tooLong, bytes: 0 };
    const notes: ReadNotes = { extractedFrom: format, ...gaps };
    const content = FileContent.of(baseName(uri), {
      text,
      notes,
      encoding: 'utf-8',
      hasByteOrderMark: false,
    });
    return { content, bytes: Buffer.byteLength(text) };
  }
}

/** A small file can keep a parser busy for ever or fill the memory, and only a thread can be stopped. */
function inThread(path: string, workerData: ThreadData): Promise<Extracted | Skip> {
  const { extractionMemory, extractionSeconds } = workerData.limits;
  const outOfMemory: Skip = {
    reason: 'too-large',
    detail: `reading it takes over ${describeBytes(extractionMemory)} of memory`,
  };
  const ceiling = process.memoryUsage.rss() + extractionMemory;
  // A library's warnings must not get into a pack on standard output.
  const worker = new Worker(path, { workerData, stdout: true, stderr: true });
  return new Promise((resolve) => {
    let outcome: Extracted | Skip | undefined;
    const finish = (result: Extracted | Skip): void => {
      outcome ??= result;
      void worker.terminate();
    };
    // A thread's own `resourceLimits` leave out buffers, which is where streams are unpacked.
    const watch = setInterval(() => {
      if (process.memoryUsage.rss() > ceiling) finish(outOfMemory);
    }, MEMORY_CHECK_MS);
    const tooSlow: Skip = {
      reason: 'too-large',
      detail: `reading it takes over ${extractionSeconds} seconds`,
    };
    const deadline = setTimeout(finish, extractionSeconds * 1000, tooSlow);
    worker.on('message', finish);
    worker.on('error', (error) => {
      if (errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY') finish(outOfMemory);
    });
    worker.on('exit', () => {
      clearInterval(watch);
      clearTimeout(deadline);
      resolve(outcome ?? unreadable(`the ${workerData.format} reader failed`));
    });
  });
}

function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener('abort', abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
