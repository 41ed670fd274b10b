import { Worker } from 'node:worker_threads';
import type { FileSystem } from '../fileSystem';
import type { Comparison, FileChange, Overview, Packed, Packer, PackRequest } from '../request';
import type { Progress, RunOptions } from '../request';
import { Channel } from './channel';
import type { HostMethods, WorkerMethods } from './protocol';

export interface WorkerPackerOptions {
  readonly workerPath: string;
  /** For URIs that are not on the disk. */
  readonly fileSystem: FileSystem;
}

interface Running {
  readonly worker: Worker;
  readonly channel: Channel<HostMethods, WorkerMethods, Progress>;
}

/** Runs the pipeline in a worker thread, which starts when it is first needed. */
export class WorkerPacker implements Packer {
  private running: Running | undefined;

  constructor(private readonly options: WorkerPackerOptions) {}

  overview(request: PackRequest, options?: RunOptions): Promise<Overview> {
    return this.start().channel.call('overview', request, options);
  }

  pack(request: PackRequest, options?: RunOptions): Promise<Packed> {
    return this.start().channel.call('pack', request, options);
  }

  compare(request: PackRequest, uri: string): Promise<Comparison | undefined> {
    return this.start().channel.call('compare', { request, uri });
  }

  notify(changes: readonly FileChange[]): void {
    // A worker that is not running, or stops first, has nothing to forget.
    this.running?.channel.call('notify', changes).catch(() => undefined);
  }

  dispose(): void {
    void this.running?.worker.terminate();
    this.running = undefined;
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
      channel.rejectAll(new Error(`The counting thread stopped: ${cause}`));
    };
    worker.on('error', (error) => stopped(error.message));
    worker.on('exit', (code) => stopped(`exit code ${code}`));
    this.running = { worker, channel };
    return this.running;
  }
}
