import { type ResourceLimits, Worker } from 'node:worker_threads';
import type { Selection } from '../../../engine/selection/selection';
import { Channel } from '../../platform/channel';
import type { FileChange, FileSystem } from '../../platform/fileSystem';
import type { Progress, RunOptions } from '../../platform/yieldToEventLoop';
import type { FoundFile } from '../../sources/files/findFiles';
import type { ToolRequest } from '../../tools/accessScope';
import type { ToolResult } from '../../tools/runTool';
import type {
  Comparison,
  FileText,
  FindRequest,
  Overview,
  Packed,
  Packer,
  PackRequest,
  Parts,
  Suggestions,
} from '../packer';
import type { HostMethods, WorkerMethods } from './protocol';
import { ReportReceiver } from './reportTransfer';

export interface WorkerPackerOptions {
  readonly workerPath: string;
  /** For URIs that are not on the disk. */
  readonly fileSystem: FileSystem;
  readonly onRestart?: (cause: string) => void;
  /** How long the worker, and all that it has read, outlasts its last request. */
  readonly idleMs?: number;
}

interface Running {
  readonly worker: Worker;
  readonly channel: Channel<HostMethods, WorkerMethods, Progress>;
  readonly reports: ReportReceiver;
  /** The one that the worker holds. */
  selection?: Selection;
}

const IDLE_MS = 10 * 60_000;
/** With a limit under 2 GB, V8 collects when the heap has doubled. Without, typing took it to four times. */
const THRIFTY: ResourceLimits = { maxOldGenerationSizeMb: 2_000 };

class WorkerStopped extends Error {}

/** Runs the pipeline in a worker thread, which starts when it is needed and ends when it is idle. */
export class WorkerPacker implements Packer {
  private running: Running | undefined;
  private limits = THRIFTY;
  private calls = 0;
  private idleTimer?: NodeJS.Timeout;
  private released = false;
  private disposed = false;

  constructor(private readonly options: WorkerPackerOptions) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  overview(request: PackRequest, options?: RunOptions): Promise<Overview> {
    return this.use((running) =>
      running.reports.receiveOverview((since) => askFor('overview', request, since, running, options)),
    );
  }

  partialOverview(request: PackRequest, options?: RunOptions): Promise<Overview> {
    return this.use((running) =>
      running.reports.receive((since) => askFor('partialOverview', request, since, running, options)),
    );
  }

  pack(request: PackRequest, options?: RunOptions): Promise<Packed> {
    return this.use((running) =>
      running.reports.receive((since) => askFor('pack', request, since, running, options)),
    );
  }

  split(request: PackRequest, options?: RunOptions): Promise<Parts> {
    return this.use((running) =>
      running.reports.receive((since) => askFor('split', request, since, running, options)),
    );
  }

  find(request: FindRequest, options?: RunOptions): Promise<FoundFile[]> {
    return this.call('find', request, options);
  }

  compare(request: PackRequest, uri: string): Promise<Comparison | undefined> {
    return this.call('compare', { request, uri });
  }

  read(request: PackRequest): Promise<FileText[]> {
    return this.call('read', request);
  }

  suggest(request: PackRequest, options?: RunOptions): Promise<Suggestions> {
    return this.call('suggest', request, options);
  }

  runTool(request: ToolRequest, options?: RunOptions): Promise<ToolResult> {
    return this.call('runTool', request, options);
  }

  notify(changes: readonly FileChange[]): void {
    // A worker that is not running, or stops first, has nothing to forget.
    this.running?.channel.call('notify', changes).catch(() => undefined);
  }

  /** Puts off the end of an idle worker. */
  stayAwake(): void {
    this.idleTimer?.refresh();
  }

  /** Ends the worker as soon as it has nothing to do. */
  release(): void {
    this.released = true;
    if (this.calls === 0) this.stop();
  }

  dispose(): void {
    this.disposed = true;
    this.stop();
  }

  private call<K extends keyof WorkerMethods>(
    method: K,
    input: WorkerMethods[K]['takes'],
    options?: RunOptions,
  ): Promise<WorkerMethods[K]['gives']> {
    return this.use(({ channel }) => channel.call(method, input, options));
  }

  /** A request holds all that the worker needs, so a new one can take it over. Only once: it may be the cause. */
  private async use<T>(ask: (running: Running) => Promise<T>): Promise<T> {
    this.calls++;
    this.released = false;
    this.clearIdleTimer();
    try {
      return await ask(this.start());
    } catch (error) {
      if (!(error instanceof WorkerStopped) || this.disposed) throw error;
      this.options.onRestart?.(error.message);
      // It may have run out of memory.
      this.limits = {};
      return await ask(this.start());
    } finally {
      if (--this.calls === 0) this.rest();
    }
  }

  private rest(): void {
    if (this.released) this.stop();
    else if (this.running) this.idleTimer = setTimeout(() => this.stop(), this.options.idleMs ?? IDLE_MS);
  }

  private stop(): void {
    this.clearIdleTimer();
    void this.running?.worker.terminate();
    this.running = undefined;
  }

  private clearIdleTimer(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = undefined;
  }

  private start(): Running {
    if (this.running) return this.running;
    const { workerPath, fileSystem } = this.options;
    const worker = new Worker(workerPath, { resourceLimits: this.limits });
    const channel = new Channel<HostMethods, WorkerMethods, Progress>(worker, {
      stat: (uri) => fileSystem.stat(uri),
      list: (uri) => fileSystem.list(uri),
      read: (uri) => fileSystem.read(uri),
    });
    const stopped = (cause: string): void => {
      if (this.running?.worker === worker) this.running = undefined;
      channel.rejectAll(new WorkerStopped(`The counting thread stopped: ${cause}`));
    };
    worker.on('error', (error) => stopped(error.message));
    worker.on('exit', (code) => stopped(`exit code ${code}`));
    this.running = { worker, channel, reports: new ReportReceiver() };
    return this.running;
  }
}

/** A selection is sent once: a clone of 50,000 picks takes 80 ms, and misses every cache that goes by identity. */
function askFor<K extends 'overview' | 'partialOverview' | 'pack' | 'split'>(
  method: K,
  { selection, ...request }: PackRequest,
  since: number | undefined,
  running: Running,
  options?: RunOptions,
): Promise<WorkerMethods[K]['gives']> {
  // If this fails the worker is gone, and the request fails too.
  if (selection !== running.selection) running.channel.call('select', selection).catch(() => undefined);
  running.selection = selection;
  return running.channel.call(method, { request, since }, options);
}
