import { setImmediate } from 'node:timers/promises';
import type { Checkpoint } from '../../engine/model/checkpoint';

const SLICE_MS = 20;

/** Call the result between steps of long work: it lets messages in now and then, and throws once cancelled. */
export function createCheckpoint(signal: AbortSignal | undefined): Checkpoint {
  let sliceEnd = performance.now() + SLICE_MS;
  const pause = async (): Promise<void> => {
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MS;
    signal?.throwIfAborted();
  };
  return () => {
    if (performance.now() > sliceEnd) return pause();
    signal?.throwIfAborted();
    return undefined;
  };
}

export interface Progress {
  /** Such as "Reading files". */
  readonly activity: string;
  readonly done: number;
  readonly total: number;
}

export interface RunOptions {
  /** Aborting stops the work and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}
