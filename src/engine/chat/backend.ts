import type { AssistantMessage, Message, ToolCall } from './conversation';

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

export type Reasoning = NonNullable<AssistantMessage['reasoning']>;

export type RequestMessage = Message & {
  /** Later requests will repeat this one up to the end of this message, so the server should cache that much. */
  readonly cacheBreakpoint?: true;
};

/** Exactly what is sent. The first message is the user's, and every tool call has its result. */
export interface ChatRequest {
  readonly system: string;
  readonly messages: readonly RequestMessage[];
  readonly tools: readonly ToolSchema[];
  readonly maxReplyTokens: number;
}

export type ReplyEvent =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'toolCall'; readonly call: ToolCall }
  /** The model is thinking, which uses up the reply's tokens. It may come many times. */
  | { readonly type: 'thinking' }
  /** What must go back with the reply's tool calls. */
  | { readonly type: 'reasoning'; readonly reasoning: Reasoning }
  /** The whole prompt as the server counted it, and the part of that which it read from its cache. */
  | { readonly type: 'usage'; readonly promptTokens: number; readonly cachedTokens?: number }
  /** The reply stopped at `maxReplyTokens`. */
  | { readonly type: 'length' };

/** Why a request failed, which decides whether and how it is retried. */
export type Failure =
  /** Only a smaller request helps. `limit` is for the prompt and the reply together. */
  | { readonly kind: 'too-long'; readonly promptTokens?: number; readonly limit?: number }
  /** `maxReplyTokens` is more than the model can write. */
  | { readonly kind: 'reply-limit'; readonly limit?: number }
  /** Waiting helps: a rate limit or a server that is loading or overloaded, or a fault inside the server. */
  | { readonly kind: 'busy' | 'server-fault'; readonly retryAfterMs?: number }
  /** The server refuses reasoning that it wrote, as Anthropic does once the text before it has changed. */
  | { readonly kind: 'stale-reasoning' }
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
