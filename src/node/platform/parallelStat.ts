import type { Worker } from 'node:worker_threads';
import type { Stat } from './fileSystem';
import { startHelperThread } from './helperThread';
import { SharedStats } from './sharedStats';
import type { ThreadData } from './statThread';

/**
 * Takes the sizes and times of many files ahead of a caller who asks for them in order. A second thread does what it
 * can of that. Nothing waits for the thread, so it may be slow or fail.
 */
export class ParallelStat {
  private readonly stats: SharedStats;
  private readonly thread?: Worker;

  /** `threadPath` is the bundle of `statThread.ts`. */
  constructor(uris: readonly string[], threadPath: string) {
    this.stats = new SharedStats(uris);
    // One string is cloned far faster than many.
    const workerData: ThreadData = { uris: uris.join('\n'), memory: this.stats.memory };
    this.thread = startHelperThread(threadPath, { workerData });
  }

  /** Undefined where the caller must look for itself. */
  at(index: number): Stat | undefined {
    if (!this.stats.has(index)) this.stats.takeNext();
    return this.stats.at(index);
  }

  stop(): void {
    void this.thread?.terminate();
  }
}
