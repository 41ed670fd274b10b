import { getHeapStatistics } from 'node:v8';
import { measureMemory } from 'node:vm';

/** A smaller heap is not worth a collection. */
const MIN_BYTES = 48 * 1024 * 1024;
const MAX_GROWTH = 1.07;
/** The host first draws the answer. */
const DELAY_MS = 250;
/** With no request for so long, the user has paused. */
const PAUSE_MS = 3_000;

/**
 * Left alone, V8 collects a large heap only when it has doubled, and keeps the memory meanwhile. Call the result after
 * each request: it starts a collection in the background once the heap has grown a little. `inPause` puts that off
 * until the calls stop.
 */
export function createHeapTrimmer(): (options?: { inPause: boolean }) => void {
  let live = MIN_BYTES;
  let [isBusy, waitsForPause] = [false, false];
  let timer: NodeJS.Timeout | undefined;
  const trim = async (): Promise<void> => {
    timer = undefined;
    if (isBusy || usedBytes() < live * MAX_GROWTH) return;
    isBusy = true;
    // The only call that starts one without a flag for the whole process.
    await measureMemory({ execution: 'eager' }).catch(() => undefined);
    live = Math.max(MIN_BYTES, usedBytes());
    isBusy = false;
  };
  return ({ inPause } = { inPause: false }) => {
    if (timer && !inPause && !waitsForPause) return;
    clearTimeout(timer);
    waitsForPause = inPause;
    timer = setTimeout(() => void trim(), inPause ? PAUSE_MS : DELAY_MS);
  };
}

function usedBytes(): number {
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  return heap + buffers;
}
