import { setTimeout } from 'node:timers/promises';

const INTERVAL_MS = 50;

/** Repeats `attempt` until it stops throwing. After `timeoutMs` its last error is thrown. */
export async function eventually<T>(attempt: () => T, timeoutMs = 30_000): Promise<Awaited<T>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(INTERVAL_MS);
    }
  }
}
