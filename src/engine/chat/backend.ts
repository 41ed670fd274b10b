import type { Message, ToolCall } from './conversation';

/** One model behind one API. It never retries; a failure, also in mid-stream, is a `BackendError`. */
export interface ChatBackend {
  stream(request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyEvent>;
}

export interface ToolSchema {
  readonly name: string;
  readonly description: string;
  /** JSON Schema. */
  readonly inputSchema: object;
}

/** Exactly what is sent. The first message is the user's, and every tool call has its result. */
export interface ChatRequest {
  readonly system: string;
  readonly messages: readonly (Message & { readonly cacheBreakpoint?: true })[];
  readonly tools: readonly ToolSchema[];
  readonly maxReplyTokens: number;
}

export type ReplyEvent =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'toolCall'; readonly call: ToolCall }
  /** The whole prompt as the server counted it, cached tokens included. */
  | { readonly type: 'usage'; readonly promptTokens: number }
  /** The reply stopped at `maxReplyTokens`. */
  | { readonly type: 'length' };

/** Why a request failed, which decides whether and how it is retried. */
export type Failure =
  /** Only a smaller request helps. `limit` is for the prompt and the reply together. */
  | { readonly kind: 'too-long'; readonly promptTokens?: number; readonly limit?: number }
  /** Waiting helps: a rate limit, or a server that is loading or overloaded. */
  | { readonly kind: 'busy'; readonly retryAfterMs?: number }
  /** The model takes no tools. */
  | { readonly kind: 'no-tools' }
  | { readonly kind: 'bad-key' | 'unreachable' | 'cut-off' | 'other' };

/** Its message is a sentence or two for the user, and never contains an API key. */
export class BackendError extends Error {
  constructor(
    message: string,
    readonly failure: Failure,
  ) {
    super(message);
  }
}

/** Not `instanceof`: the providers' bundle has its own copy of the class. */
export function isBackendError(error: unknown): error is BackendError {
  return error instanceof Error && 'failure' in error;
}
