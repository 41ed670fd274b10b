/** What the task box knows of the host's copy of the task, which lags behind the typing. */
export interface TaskSync {
  /** The task in the host's last state. */
  readonly host: string;
  /** Edits that were sent and have not come back in a state yet, oldest first. */
  readonly inFlight: readonly string[];
}

/** Tells an echo of our own edits, to ignore, from a change made in the host (Clear, Set Task), to show. */
export function receiveTask(sync: TaskSync, task: string): { sync: TaskSync; changedByHost: boolean } {
  if (task === sync.host) return { sync, changedByHost: false };
  const echo = sync.inFlight.indexOf(task);
  const inFlight = echo === -1 ? [] : sync.inFlight.slice(echo + 1);
  return { sync: { host: task, inFlight }, changedByHost: echo === -1 };
}

/** The state after sending `text`, or undefined when the host has it or is about to. */
export function sendTask(sync: TaskSync, text: string): TaskSync | undefined {
  if (text === (sync.inFlight.at(-1) ?? sync.host)) return undefined;
  return { host: sync.host, inFlight: [...sync.inFlight, text] };
}
