import { setImmediate } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Holds back Ctrl+C and its kin while `work` runs, and then lets the signal end the process. Work that can stop
 * cleanly on the way asks `isInterrupted`.
 */
export async function withSignalsHeld<T>(
  work: (isInterrupted: () => Promise<boolean>) => Promise<T>,
): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => void (received ??= signal);
  const isInterrupted = async (): Promise<boolean> => {
    // Signals are delivered when the event loop polls, which it is sure to do only between two turns.
    await setImmediate();
    await setImmediate();
    return received !== undefined;
  };
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    return await work(isInterrupted);
  } finally {
    await isInterrupted();
    for (const signal of SIGNALS) process.off(signal, hold);
    if (received) process.kill(process.pid, received);
  }
}
