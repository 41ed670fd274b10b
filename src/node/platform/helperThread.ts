import { availableParallelism } from 'node:os';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** V8 would reserve 128 MB or more for a thread's code, and ends the whole process if the system refuses that. */
const CODE_RANGE_MB = 16;

/** A thread that only saves time, so its failure is no error. Undefined with one core, or if the system refuses it. */
export function startHelperThread(path: string, options: WorkerOptions): Worker | undefined {
  if (availableParallelism() === 1) return undefined;
  try {
    const resourceLimits = { codeRangeSizeMb: CODE_RANGE_MB };
    return new Worker(path, { ...options, resourceLimits }).on('error', () => undefined);
  } catch {
    return undefined;
  }
}
