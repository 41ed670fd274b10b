export interface Timed {
  ms: number;
  /** The longest wait between two turns of the event loop. */
  blockedMs: number;
  /** The most that this thread computed between two turns. The rest of a wait is for a free core. */
  busyMs: number;
}

const TURN_MS = 2;

/** Times `work`, and watches the event loop until `settle` is done too. Watching takes a tenth of a core. */
export async function timed(work: () => unknown, settle: () => unknown, watches = true): Promise<Timed> {
  const longest = { blockedMs: 0, busyMs: 0 };
  let last = clocks();
  const onTurn = () => {
    const now = clocks();
    longest.blockedMs = Math.max(longest.blockedMs, now.wall - last.wall);
    longest.busyMs = Math.max(longest.busyMs, now.cpu - last.cpu);
    last = now;
  };
  const timer = watches ? setInterval(onTurn, TURN_MS) : undefined;
  try {
    const started = performance.now();
    await work();
    const ms = performance.now() - started;
    await settle();
    return { ms, ...longest };
  } finally {
    clearInterval(timer);
  }
}

function clocks() {
  // The editor's Node has it; the types are of Node 20.
  const { user, system } = (process as unknown as { threadCpuUsage(): NodeJS.CpuUsage }).threadCpuUsage();
  return { wall: performance.now(), cpu: (user + system) / 1_000 };
}
