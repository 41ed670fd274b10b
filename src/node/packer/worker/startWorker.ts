// The two ways to run the bundle of `main.ts`.
import { fork } from 'node:child_process';
import { type ResourceLimits, Worker } from 'node:worker_threads';
import type { Port } from '../../platform/channel';

export interface StartedWorker extends Port {
  /** None for a thread. */
  readonly pid?: number;
  kill(): void;
}

/** Is told why the worker has ended, or could not start. */
type OnStopped = (cause: string) => void;

/** With 50,000 files, these take a fifth off a start from the cache, and 50 MB off the memory. */
const V8_FLAGS = [
  // A start only builds up, so a collection before this size frees little.
  '--initial-old-space-size=140',
  // Left alone, the heap grows to four times what is in use, and keeps the pages.
  '--heap-growing-percent=15',
  '--min-semi-space-size=4',
  '--max-semi-space-size=4',
  // Most code runs briefly, so it gains more from being optimised soon than from being optimised well.
  '--max-inlined-bytecode-size-cumulative=150',
  // More helper threads would take the cores from the worker and the editor.
  '--v8-pool-size=1',
];

/** glibc raises this threshold as large blocks are freed, and then keeps 30 MB that ended threads have left. */
const MALLOC_SETTINGS = { MALLOC_MMAP_THRESHOLD_: String(1024 * 1024) };

/** With a limit under 2 GB, V8 collects when the heap has doubled. A small young generation saves 25 MB. */
const THREAD_HEAP: ResourceLimits = { maxOldGenerationSizeMb: 2_000, maxYoungGenerationSizeMb: 12 };

const MAX_OUTPUT_CHARACTERS = 20_000;

/** On a second try it is a thread with no limits: the editor's Node may lack one of the flags, or the heap was too small. */
export function startWorker(
  path: string,
  { mayFork, isRetry }: { readonly mayFork: boolean; readonly isRetry: boolean },
  onStopped: OnStopped,
): StartedWorker {
  if (isRetry) return startThread(path, {}, onStopped);
  try {
    if (mayFork) return startProcess(path, onStopped);
  } catch {
    // The system may refuse a process, as for a policy or for want of memory.
  }
  return startThread(path, THREAD_HEAP, onStopped);
}

/** A process has V8 flags of its own, and gives all its memory back when it ends. */
function startProcess(path: string, onStopped: OnStopped): StartedWorker {
  const child = fork(path, {
    execArgv: V8_FLAGS,
    env: { ...MALLOC_SETTINGS, ...process.env },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let output = '';
  child.stderr?.on(
    'data',
    (data: Buffer) => (output = (output + data.toString()).slice(-MAX_OUTPUT_CHARACTERS)),
  );
  child.on('error', (error) => onStopped(error.message));
  child.on('close', (code, signal) =>
    onStopped([signal ?? `exit code ${code}`, ...reasonIn(output)].join(', ')),
  );
  return {
    pid: child.pid,
    kill: () => void child.kill('SIGKILL'),
    on: (event, listener) => child.on(event, listener),
    // If this fails the process is gone, which the events above report.
    postMessage: (message) => {
      if (child.connected) child.send(message, () => undefined);
    },
  };
}

function startThread(path: string, resourceLimits: ResourceLimits, onStopped: OnStopped): StartedWorker {
  const thread = new Worker(path, { resourceLimits });
  thread.on('error', (error) => onStopped(error.message));
  thread.on('exit', (code) => onStopped(`exit code ${code}`));
  return Object.assign(thread, { kill: () => void thread.terminate() });
}

/** Node's last words, without the source line and the stack around them. */
function reasonIn(output: string): string[] {
  return output.match(/^(?:FATAL ERROR|\w*Error\b).*|bad option: .*/gm)?.slice(-1) ?? [];
}
