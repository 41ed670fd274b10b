import { setTimeout } from 'node:timers/promises';

/** Repeats `attempt` until it stops throwing, for what the workbench drops while it is busy. */
export async function retry<T>(attempt: () => Promise<T>, timeout = 30_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}
