import { Worker } from 'node:worker_threads';
import type { FileSystem } from '../fileSystem';
import type { Comparison, FileChange, FileText, Overview, Packed, Packer, PackRequest } from '../request';
import type {
  FindRequest,
  FoundFile,
  Parts,
  Progress,
  RunOptions,
  Suggestions,
  ToolRequest,
  ToolResult,
} from '../request';
import { Channel } from './channel';
import type { HostMethods, WorkerMethods } from './protocol';

export interface WorkerPackerOptions {
  readonly workerPath: string;
  /** For URIs that are not on the disk. */
  readonly fileSystem: FileSystem;
  readonly onRestart?: (cause: string) => void;
}

interface Running {
  readonly worker: Worker;
  readonly channel: Channel<HostMethods, WorkerMethods, Progress>;
}

class WorkerStopped extends Error {}

/** Runs the pipeline in a worker thread, which starts when it is needed, and again if it dies. */
export class WorkerPacker implements Packer {
  private running: Running | undefined;
  private disposed = false;

  constructor(private readonly options: WorkerPackerOptions) {}

  overview(request: PackRequest, options?: RunOptions): Promise<Overview> {
    return this.call('overview', request, options);
  }

  pack(request: PackRequest, options?: RunOptions): Promise<Packed> {
    return this.call('pack', request, options);
  }

  split(request: PackRequest, options?: RunOptions): Promise<Parts> {
    return this.call('split', request, options);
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

  dispose(): void {
    this.disposed = true;
    void this.running?.worker.terminate();
    this.running = undefined;
  }

  /** A request holds all that the worker needs, so a new one can take it over. Only once: it may be the cause. */
  private async call<K extends keyof WorkerMethods>(
    method: K,
    input: WorkerMethods[K]['takes'],
    options?: RunOptions,
  ): Promise<WorkerMethods[K]['gives']> {
    try {
      return await this.start().channel.call(method, input, options);
    } catch (error) {
      if (!(error instanceof WorkerStopped) || this.disposed) throw error;
      this.options.onRestart?.(error.message);
      return this.start().channel.call(method, input, options);
    }
  }

  private start(): Running {
    if (this.running) return this.running;
    const { workerPath, fileSystem } = this.options;
    const worker = new Worker(workerPath);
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
    this.running = { worker, channel };
    return this.running;
  }
}
