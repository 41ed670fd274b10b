import { MessageChannel, type MessagePort, receiveMessageOnPort, type Worker } from 'node:worker_threads';
import type { Counter } from '../../engine/model/tokenizer';
import { WordIndexer } from '../../engine/rank/wordIndex';
import type { Document } from '../../engine/text/document';
import { startHelperThread } from '../platform/helperThread';
import type { ThreadData } from './countingThread';

/** Below this, the work is done before a thread has warmed up. */
const MIN_BYTES_FOR_THREAD = 8_000_000;
/** With so much waiting for the thread, the caller does better to count a text itself. */
const MAX_WAITING_CHARACTERS = 8_000_000;
/** A message costs as much as counting a small file. */
const BATCH_CHARACTERS = 100_000;

interface Thread {
  readonly worker: Worker;
  readonly port: MessagePort;
}

interface Batch {
  readonly documents: Document[];
  readonly texts: string[];
  characters: number;
}

/**
 * Counts documents as they are read. A second thread takes what it can of a large selection, so the two cores
 * share its first fit. Nothing waits for that thread, so it may be slow or fail.
 */
export class ParallelCounter {
  /** It starts when there is something for it to count. */
  private thread?: Thread;
  /** Until that start has been tried. */
  private threadPath?: string;
  private indexer?: WordIndexer;
  private readonly waiting: Batch[] = [];
  private batch: Batch = { documents: [], texts: [], characters: 0 };
  private waitingCharacters = 0;

  /** `bytes` is the most that there may be to count, and `threadPath` the bundle of `countingThread.ts`. */
  constructor(
    private readonly counter: Counter,
    bytes: number,
    threadPath?: string,
    /** For a task: the words of each text are indexed along with its count. */
    private readonly indexesWords = false,
  ) {
    if (bytes >= MIN_BYTES_FOR_THREAD) this.threadPath = threadPath;
  }

  /** The document may let go of its text after this. */
  add(document: Document): void {
    if (document.isCounted(this.counter)) return;
    const text = document.peek();
    if (this.threadPath !== undefined) this.start(this.threadPath);
    if (!this.thread) return this.countHere(document, text);
    const { port } = this.thread;
    const { batch } = this;
    batch.documents.push(document);
    batch.texts.push(text);
    if ((batch.characters += text.length) < BATCH_CHARACTERS) return;
    this.batch = { documents: [], texts: [], characters: 0 };
    this.collect();
    if (this.waitingCharacters + batch.characters > MAX_WAITING_CHARACTERS) return this.countBatch(batch);
    port.postMessage(batch.texts);
    this.waiting.push(batch);
    this.waitingCharacters += batch.characters;
  }

  /** Counts what the thread has not, from the other end, and stops it. */
  finish(): void {
    this.countBatch(this.batch);
    this.collect();
    for (let own = 0; own < this.waiting.length; own++) {
      this.countBatch(this.waiting.at(-1 - own));
      this.collect();
    }
    void this.thread?.worker.terminate();
  }

  private start(path: string): void {
    this.threadPath = undefined;
    const { port1, port2 } = new MessageChannel();
    const workerData: ThreadData = {
      port: port2,
      encoding: this.counter.encoding,
      indexesWords: this.indexesWords,
    };
    const worker = startHelperThread(path, { workerData, transferList: [port2] });
    this.thread = worker && { worker, port: port1 };
  }

  private countBatch(batch: Batch | undefined): void {
    batch?.documents.forEach((document, at) => this.countHere(document, batch.texts[at] ?? ''));
  }

  private countHere(document: Document, text: string): void {
    document.setCounts(this.counter, this.counter.countByLine(text));
    if (this.indexesWords) document.summary.set('words', (this.indexer ??= new WordIndexer()).build(text));
  }

  private collect(): void {
    for (let answer; this.thread && (answer = receiveMessageOnPort(this.thread.port));) {
      const batch = this.waiting.shift();
      if (!batch) return;
      this.waitingCharacters -= batch.characters;
      const lists = answer.message as Uint32Array;
      let end = 0;
      const next = (): Uint32Array => {
        const start = end + 1;
        end = start + (lists[end] ?? 0);
        return lists.subarray(start, end);
      };
      for (const document of batch.documents) {
        document.setCounts(this.counter, next());
        if (this.indexesWords) document.summary.set('words', next());
      }
    }
  }
}
