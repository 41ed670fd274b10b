import { getHeapStatistics } from 'node:v8';
import { measureMemory } from 'node:vm';

/** A smaller heap is not worth a collection. */
const MIN_BYTES = 48 * 1024 * 1024;
const MAX_GROWTH = 1.1;
/** The host first draws the answer. */
const DELAY_MS = 700;

/**
 * Left alone, V8 collects a large heap only when it has doubled, and keeps the memory meanwhile. Call the result after
 * each request: it starts a collection in the background once the heap has grown by a tenth.
 */
export function createHeapTrimmer(): () => void {
  let live = MIN_BYTES;
  let isBusy = false;
  const trim = async (): Promise<void> => {
    if (usedBytes() < live * MAX_GROWTH) return;
    // The only call that starts one without a flag for the whole process.
    await measureMemory({ execution: 'eager' });
    live = Math.max(MIN_BYTES, usedBytes());
  };
  return () => {
    if (isBusy) return;
    isBusy = true;
    setTimeout(
      () =>
        void trim()
          .catch(() => undefined)
          .finally(() => (isBusy = false)),
      DELAY_MS,
    );
  };
}

function usedBytes(): number {
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  return heap + buffers;
}
