/** Awaited between the steps of long work. It may yield to the event loop, and throws once the work is cancelled. */
export type Checkpoint = () => Promise<void>;

/** For a caller that neither cancels nor has anything else to do meanwhile. */
export const NO_CHECKPOINT: Checkpoint = () => Promise.resolve();
