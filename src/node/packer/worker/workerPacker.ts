import { changesBetween, type RuleChanges } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import { embed, type EmbeddingsServer } from '../../../providers/embeddings';
import { Channel } from '../../platform/channel';
import type { FileChange, FileSystem } from '../../platform/fileSystem';
import type { RunOptions } from '../../platform/yieldToEventLoop';
import type { Handover } from '../../sources/files/handover';
import type { Packer, PackRequest } from '../packer';
import { createHeapTrimmer } from './heap';
import { ReportReceiver, type Sent } from './reportTransfer';
import { type StartedWorker, startWorker } from './startWorker';

export interface WorkerPackerOptions {
  readonly workerPath: string;
  /** For URIs that are not on the disk. */
  readonly fileSystem: FileSystem;
  /** If not, the worker is a thread of this process. */
  readonly mayFork?: () => boolean;
  readonly onRestart?: (cause: string) => void;
  /** How long the worker, and all that it has read, outlasts its last request. */
  readonly idleMs?: number;
  /** How long a worker trusts what the last one handed over. `onOutdated` then asks for a count, which checks the files. */
  readonly trustMs?: number;
  readonly onOutdated?: () => void;
}

/** What the extension host asks of the worker. */
export type WorkerMethods = Pick<
  Packer,
  'find' | 'requested' | 'read' | 'suggest' | 'related' | 'runTool' | 'planEdits' | 'notify'
> & {
  compare(args: Parameters<Packer['compare']>): ReturnType<Packer['compare']>;
  count(args: Parameters<Packer['count']>, options: RunOptions): ReturnType<Packer['count']>;
  select(selection: Selection): void;
  handOver(nothing: undefined): Handover;
  takeOver(handover: Handover): void;
  reselect(changes: RuleChanges): void;
  /** About the selection of the last `select`. `since` is the id of the overview that the host holds. */
  report(
    call: { method: ReportMethod; request: Omit<PackRequest, 'selection'>; since?: number },
    options: RunOptions,
  ): Promise<Sent>;
};

/** What the worker asks of the extension host, which alone can read virtual file systems. */
export type HostMethods = Pick<FileSystem, 'stat' | 'list' | 'read'> & {
  /** Only the host's `fetch` has the editor's proxy and certificates. */
  embed(
    call: { server: EmbeddingsServer; texts: readonly string[]; timeoutMs: number },
    options: RunOptions,
  ): Promise<Float32Array[]>;
};

type ReportMethod = 'overview' | 'partialOverview' | 'pack' | 'split';

interface Running {
  readonly worker: StartedWorker;
  readonly channel: Channel<HostMethods, WorkerMethods>;
  readonly reports: ReportReceiver;
  readonly partials: ReportReceiver;
  /** The selection that the worker holds. */
  selection?: Selection;
}

/** What an idle worker has left for the next, and the changes since it was asked for that. */
interface Rest {
  handover?: Handover;
  readonly changes: FileChange[];
}

/** After more changes than this, the next worker starts without a handover. */
const MAX_MISSED_CHANGES = 10_000;
/** Each refit of so many leaves the host about a megabyte of garbage. */
const MANY_ROWS = 20_000;
const IDLE_MS = 10 * 60_000;
const TRUST_MS = 5_000;

class WorkerStopped extends Error {}

/** Runs the pipeline in a worker, which starts when it is needed and ends when it is idle. */
export class WorkerPacker implements Packer {
  private running: Running | undefined;
  private rested?: Rest;
  private readonly trimHeap = createHeapTrimmer();
  private calls = 0;
  private idleTimer?: NodeJS.Timeout;
  private trustTimer?: NodeJS.Timeout;
  private released = false;
  private disposed = false;

  constructor(private readonly options: WorkerPackerOptions) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  /** Of a worker that is a process. */
  get pid(): number | undefined {
    return this.running?.worker.pid;
  }

  readonly overview: Packer['overview'] = (request, options) => this.report('overview', request, options);
  readonly partialOverview: Packer['partialOverview'] = (...args) => this.report('partialOverview', ...args);
  readonly pack: Packer['pack'] = (request, options) => this.report('pack', request, options);
  readonly split: Packer['split'] = (request, options) => this.report('split', request, options);
  readonly find: Packer['find'] = (...args) => this.use(({ channel }) => channel.call('find', ...args));
  readonly compare: Packer['compare'] = (...args) => this.use(({ channel }) => channel.call('compare', args));
  readonly count: Packer['count'] = (input, tokenizer, options) =>
    this.use(({ channel }) => channel.call('count', [input, tokenizer], options));
  readonly read: Packer['read'] = (request) => this.use(({ channel }) => channel.call('read', request));
  readonly requested: Packer['requested'] = (...args) =>
    this.use(({ channel }) => channel.call('requested', ...args));
  readonly suggest: Packer['suggest'] = (...args) =>
    this.use(({ channel }) => channel.call('suggest', ...args));
  readonly related: Packer['related'] = (...args) =>
    this.use(({ channel }) => channel.call('related', ...args));
  readonly runTool: Packer['runTool'] = (...args) =>
    this.use(({ channel }) => channel.call('runTool', ...args));
  readonly planEdits: Packer['planEdits'] = (request) =>
    this.use(({ channel }) => channel.call('planEdits', request));

  notify(changes: readonly FileChange[]): void {
    const missed = this.rested?.changes;
    if (missed && missed.length + changes.length > MAX_MISSED_CHANGES) this.rested = undefined;
    else missed?.push(...changes);
    // A worker that stops first has nothing to forget.
    this.running?.channel.call('notify', changes).catch(() => undefined);
  }

  /** Puts off the end of an idle worker, or starts one. */
  stayAwake(): void {
    if (this.disposed || this.calls > 0) return;
    this.clearIdleTimer();
    this.released = false;
    this.start();
    this.onIdle();
  }

  /** Ends an idle worker, which gives its memory back. `notify` must go on, since the next one trusts what it knew. */
  async rest(): Promise<void> {
    const { running } = this;
    if (!running || this.calls > 0) return;
    this.clearIdleTimer();
    const rest: Rest = (this.rested = { changes: [] });
    rest.handover = await running.channel.call('handOver', undefined).catch(() => undefined);
    // Too many changes may have voided the handover, but only a new request keeps the worker.
    if (this.running === running && this.calls === 0 && !this.idleTimer) this.stop();
  }

  /** Ends the worker as soon as it has nothing to do. The next one trusts nothing. */
  release(): void {
    this.rested = undefined;
    clearTimeout(this.trustTimer);
    this.released = true;
    if (this.calls === 0) this.stop();
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.trustTimer);
    this.stop();
  }

  private report<K extends ReportMethod>(
    method: K,
    { selection, ...request }: PackRequest,
    options?: RunOptions,
  ): ReturnType<Packer[K]> {
    return this.use((running) => {
      const { channel, reports, partials } = running;
      // A selection is sent once: a clone of 50,000 picks takes 80 ms, and its index would be built again.
      // If this fails the worker is gone, and the request fails too.
      const changes = running.selection && changesBetween(running.selection, selection);
      if (selection !== running.selection)
        (changes ? channel.call('reselect', changes) : channel.call('select', selection)).catch(
          () => undefined,
        );
      running.selection = selection;
      const ask = (since?: number): Promise<Sent> =>
        channel.call('report', { method, request, since }, options);
      if (method === 'pack' || method === 'split') return reports.receive(ask, false);
      return (method === 'overview' ? reports : partials).receive(ask, true).then((overview) => {
        if (method === 'overview') partials.forget();
        // A collection while the editor redraws would be felt by a user who goes on ticking.
        if ((overview.pending ?? overview.report.files).length >= MANY_ROWS)
          this.trimHeap({ inPause: changes !== undefined });
        return overview;
      });
    }) as ReturnType<Packer[K]>;
  }

  /** If the worker dies, the request is retried on a new one. Only once, since the request may be the cause. */
  private async use<T>(ask: (running: Running) => Promise<T>): Promise<T> {
    this.calls++;
    this.released = false;
    this.clearIdleTimer();
    try {
      return await ask(this.start());
    } catch (error) {
      if (!(error instanceof WorkerStopped) || this.disposed) throw error;
      this.options.onRestart?.(error.message);
      return await ask(this.start({ isRetry: true }));
    } finally {
      if (--this.calls === 0) this.onIdle();
    }
  }

  private onIdle(): void {
    if (this.released) this.stop();
    else if (this.running)
      this.idleTimer = setTimeout(() => void this.rest(), this.options.idleMs ?? IDLE_MS);
  }

  private stop(): void {
    this.clearIdleTimer();
    this.running?.worker.kill();
    this.running = undefined;
  }

  private clearIdleTimer(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = undefined;
  }

  private takeOver(channel: Running['channel'], handover: Handover, changes: readonly FileChange[]): void {
    // If these fail the worker is gone, and the request fails too.
    void Promise.allSettled([channel.call('takeOver', handover), channel.call('notify', changes)]);
    // Events may have been lost in a long rest, as while the machine slept.
    const { folders } = handover;
    if (folders.length === 0) return;
    clearTimeout(this.trustTimer);
    this.trustTimer = setTimeout(() => {
      this.notify(folders.map((uri) => ({ uri, kind: 'created' })));
      this.options.onOutdated?.();
    }, this.options.trustMs ?? TRUST_MS);
  }

  private start({ isRetry } = { isRetry: false }): Running {
    const { rested } = this;
    this.rested = undefined;
    if (this.running) return this.running;
    const { workerPath, fileSystem } = this.options;
    const mayFork = this.options.mayFork?.() ?? true;
    const worker = startWorker(workerPath, { mayFork, isRetry }, (cause) => {
      if (this.running?.worker === worker) this.running = undefined;
      channel.rejectAll(new WorkerStopped(`The worker that counts stopped: ${cause}`));
    });
    const channel = new Channel<HostMethods, WorkerMethods>(worker, {
      stat: (uri) => fileSystem.stat(uri),
      list: (uri) => fileSystem.list(uri),
      read: (uri) => fileSystem.read(uri),
      embed: ({ server, texts, timeoutMs }, { signal }) => embed(server, texts, { signal, timeoutMs }),
    });
    if (rested?.handover) this.takeOver(channel, rested.handover, rested.changes);
    this.running = { worker, channel, reports: new ReportReceiver(), partials: new ReportReceiver() };
    return this.running;
  }
}
