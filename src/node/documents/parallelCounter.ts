import { availableParallelism } from 'node:os';
import {
  isMainThread,
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from 'node:worker_threads';
import type { Counter } from '../../engine/model/tokenizer';
import type { WordIndexer } from '../../engine/rank/wordIndex';
import type { Document } from '../../engine/text/document';
import type { ThreadAnswer, ThreadData } from './countingThread';

/** Below this, the work is done before a thread has warmed up. */
const MIN_BYTES_FOR_THREAD = 8_000_000;
/** In the editor, one core must stay free for the extension host. */
const MIN_CORES = isMainThread ? 2 : 3;
/** With so much waiting for the thread, the caller does better to count a text itself. */
const MAX_WAITING_CHARACTERS = 3_000_000;

/**
 * Counts documents as they are read. A second thread takes what it can of a large selection, which takes a fifth
 * off its first fit. Nothing waits for that thread, so it may be slow or fail.
 */
export class ParallelCounter {
  private readonly thread?: { readonly worker: Worker; readonly port: MessagePort };
  private readonly waiting: Document[] = [];
  private waitingCharacters = 0;

  /** `bytes` is how much there is to count, and `threadPath` the bundle of `countingThread.ts`. */
  constructor(
    private readonly counter: Counter,
    bytes: number,
    threadPath?: string,
    /** For a task: the words of each text are indexed along with its count. */
    private readonly indexer?: WordIndexer,
  ) {
    if (threadPath === undefined || bytes < MIN_BYTES_FOR_THREAD || availableParallelism() < MIN_CORES)
      return;
    const { port1, port2 } = new MessageChannel();
    const workerData: ThreadData = {
      port: port2,
      encoding: counter.encoding,
      indexesWords: indexer !== undefined,
    };
    const worker = new Worker(threadPath, { workerData, transferList: [port2] }).on('error', () => undefined);
    this.thread = { worker, port: port1 };
  }

  add(document: Document): void {
    if (document.isCounted(this.counter)) return;
    this.collect();
    if (this.thread && this.waitingCharacters + document.text.length <= MAX_WAITING_CHARACTERS) {
      this.thread.port.postMessage(document.text);
      this.waiting.push(document);
      this.waitingCharacters += document.text.length;
    } else {
      this.countHere(document);
    }
  }

  /** Counts what the thread has not, from the other end, and stops it. */
  finish(): void {
    for (let own = 0; own < this.waiting.length; own++) {
      this.countHere(this.waiting.at(-1 - own));
      this.collect();
    }
    void this.thread?.worker.terminate();
  }

  private countHere(document: Document | undefined): void {
    document?.tokens(this.counter);
    // Without a thread to share the work with, the ranker can as well do it when it needs it.
    if (document && this.thread) this.indexer?.indexOf(document);
  }

  private collect(): void {
    for (let answer; this.thread && (answer = receiveMessageOnPort(this.thread.port));) {
      const document = this.waiting.shift();
      if (!document) return;
      this.waitingCharacters -= document.text.length;
      const { totals, words } = answer.message as ThreadAnswer;
      document.setCounts(this.counter, totals);
      this.indexer?.indexOf(document, words);
    }
  }
}
