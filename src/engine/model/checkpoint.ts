/**
 * Awaited between the steps of long work. It may yield to the event loop, and throws once the work is cancelled. Mostly
 * it gives nothing to wait for, which lets a loop over many files skip the `await`.
 */
export type Checkpoint = () => Promise<void> | undefined;

/** For a caller that neither cancels nor has anything else to do meanwhile. */
export const NO_CHECKPOINT: Checkpoint = () => undefined;
