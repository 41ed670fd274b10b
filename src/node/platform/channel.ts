import type { Progress, RunOptions } from './yieldToEventLoop';
import { errorCode, errorMessage } from './fileSystem';

/** The functions that one thread or process serves to another. Arguments and results are cloned. */
type Methods = Readonly<Record<string, (input: never, options: RunOptions) => unknown>>;

type Message = { readonly id: number } & (
  | { readonly type: 'call'; readonly method: string; readonly input: unknown }
  | { readonly type: 'cancel' }
  | { readonly type: 'progress'; readonly progress: Progress }
  | { readonly type: 'result'; readonly result: unknown }
  // As plain fields, because cloning an `Error` drops its `code`.
  | { readonly type: 'error'; readonly error: Pick<NodeJS.ErrnoException, 'message' | 'code' | 'stack'> }
);

/** One end of a connection that clones its messages. */
export interface Port {
  on(event: 'message', listener: (message: Message) => void): unknown;
  postMessage(message: Message): void;
}

interface Pending extends RunOptions {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const PROGRESS_INTERVAL_MS = 500;

/** Calls between two threads or processes, with cancellation and progress. This end serves `Ours` and calls `Theirs`. */
export class Channel<Ours extends Methods, Theirs extends Methods> {
  private readonly pending = new Map<number, Pending>();
  private readonly serving = new Map<number, AbortController>();
  private nextId = 0;

  constructor(
    private readonly port: Port,
    private readonly handlers: Ours,
  ) {
    port.on('message', (message: Message) => this.receive(message));
  }

  async call<K extends keyof Theirs & string>(
    method: K,
    input: Parameters<Theirs[K]>[0],
    { signal, onProgress }: RunOptions = {},
  ): Promise<Awaited<ReturnType<Theirs[K]>>> {
    signal?.throwIfAborted();
    const id = this.nextId++;
    const cancel = (): void => {
      this.post({ type: 'cancel', id });
      this.pending.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.pending.set(id, { resolve, reject, onProgress });
        this.post({ type: 'call', id, method, input });
      });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Fails every pending call, for when the other end has gone. */
  rejectAll(error: Error): void {
    for (const call of this.pending.values()) call.reject(error);
  }

  private receive(message: Message): void {
    const { id } = message;
    switch (message.type) {
      case 'call':
        return void this.serve(id, message.method, message.input);
      case 'cancel':
        return this.serving.get(id)?.abort();
      case 'progress':
        return this.pending.get(id)?.onProgress?.(message.progress);
      case 'result':
        return this.pending.get(id)?.resolve(message.result);
      case 'error':
        return this.pending.get(id)?.reject(Object.assign(new Error(), message.error));
    }
  }

  private async serve(id: number, method: string, input: unknown): Promise<void> {
    const controller = new AbortController();
    this.serving.set(id, controller);
    // Throttled so that the latest progress is always sent: it stays on screen during a long step.
    let latest: Progress;
    let timer: NodeJS.Timeout | undefined;
    const onProgress = (progress: Progress): void => {
      latest = progress;
      timer ??= setTimeout(() => {
        timer = undefined;
        this.post({ type: 'progress', id, progress: latest });
      }, PROGRESS_INTERVAL_MS);
    };
    try {
      const result = await this.handlers[method]?.(input as never, { signal: controller.signal, onProgress });
      this.post({ type: 'result', id, result });
    } catch (error) {
      const stack = error instanceof Error ? error.stack : undefined;
      this.post({
        type: 'error',
        id,
        error: { message: errorMessage(error), code: errorCode(error), stack },
      });
    } finally {
      clearTimeout(timer);
      this.serving.delete(id);
    }
  }

  private post(message: Message): void {
    this.port.postMessage(message);
  }
}
