// The second thread of a `ParallelStat`.
import { workerData } from 'node:worker_threads';
import { SharedStats } from './sharedStats';

export interface ThreadData {
  /** One on each line. */
  readonly uris: string;
  readonly memory: SharedArrayBuffer;
}

const { uris, memory } = workerData as ThreadData;
const stats = new SharedStats(uris.split('\n'), memory);
while (stats.takeNext());
