import type { MessagePort, Worker } from 'node:worker_threads';
import { errorCode, errorMessage } from './fileSystem';

export interface CallOptions<P> {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: P) => void;
}

/** The methods that one thread serves, each with the types of its argument and its result. */
export type Methods<M> = { [K in keyof M]: { takes: unknown; gives: unknown } };

export type Handlers<M extends Methods<M>, P> = {
  readonly [K in keyof M]: (
    input: M[K]['takes'],
    options: Required<CallOptions<P>>,
  ) => M[K]['gives'] | Promise<M[K]['gives']>;
};

type Message<M, P> =
  | { readonly type: 'call'; readonly id: number; readonly method: keyof M; readonly input: unknown }
  | { readonly type: 'cancel'; readonly id: number }
  | { readonly type: 'progress'; readonly id: number; readonly progress: P }
  | { readonly type: 'result'; readonly id: number; readonly result: unknown }
  | { readonly type: 'error'; readonly id: number; readonly error: ErrorFields };

/** Errors travel as plain fields, because cloning an `Error` between threads drops its `code`. */
interface ErrorFields {
  readonly message: string;
  readonly code?: string;
  readonly stack?: string;
}

interface Pending<P> extends CallOptions<P> {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const PROGRESS_INTERVAL_MS = 250;

/**
 * Remote calls in both directions between two threads, with cancellation and progress of type `P`.
 * This end serves the methods `Ours` and calls `Theirs`.
 */
export class Channel<Ours extends Methods<Ours>, Theirs extends Methods<Theirs>, P> {
  private readonly pending = new Map<number, Pending<P>>();
  private readonly serving = new Map<number, AbortController>();
  private nextId = 0;

  constructor(
    private readonly port: Worker | MessagePort,
    private readonly handlers: Handlers<Ours, P>,
  ) {
    port.on('message', (message: Message<Ours, P>) => this.receive(message));
  }

  async call<K extends keyof Theirs>(
    method: K,
    input: Theirs[K]['takes'],
    { signal, onProgress }: CallOptions<P> = {},
  ): Promise<Theirs[K]['gives']> {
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

  /** Fails every pending call, for when the other thread has ended. */
  rejectAll(error: Error): void {
    for (const call of this.pending.values()) call.reject(error);
  }

  private receive(message: Message<Ours, P>): void {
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

  private async serve(id: number, method: keyof Ours, input: unknown): Promise<void> {
    const controller = new AbortController();
    this.serving.set(id, controller);
    // Throttled so that the latest progress is always sent: it stays on screen during a long step.
    let latest: P;
    let timer: NodeJS.Timeout | undefined;
    const onProgress = (progress: P): void => {
      latest = progress;
      timer ??= setTimeout(() => {
        timer = undefined;
        this.post({ type: 'progress', id, progress: latest });
      }, PROGRESS_INTERVAL_MS);
    };
    try {
      const result: unknown = await this.handlers[method](input, { signal: controller.signal, onProgress });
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

  private post(message: Message<Theirs, P>): void {
    this.port.postMessage(message);
  }
}
