import type { ChatBackend } from '../engine/chat/backend';

/** What `dist/providers.js` exports. It is a bundle of its own, loaded at first use. Failures are `BackendError`s. */
export interface Providers {
  discoverModels(connection: Connection, signal: AbortSignal): Promise<DiscoveredModel[]>;
  backendFor(connection: Connection, model: { readonly id: string; readonly window: number }): ChatBackend;
}

export const APIS = ['openai', 'ollama', 'anthropic', 'gemini'] as const;

/** `openai` is any OpenAI-compatible server. */
export interface Connection {
  readonly api: (typeof APIS)[number];
  readonly url: string;
  readonly apiKey?: string;
}

export interface DiscoveredModel {
  readonly id: string;
  readonly name?: string;
  /** The token limits in force, as far as the server reports them. */
  readonly window?: number;
  readonly inputLimit?: number;
  readonly outputLimit?: number;
  /** The window that the model was trained for, where a request may choose its own window, as with Ollama. */
  readonly largestWindow?: number;
}
