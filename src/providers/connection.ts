import type { ChatBackend } from '../engine/chat/backend';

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
  /** The limits in force, as far as the server tells. */
  readonly window?: number;
  readonly inputLimit?: number;
  readonly outputLimit?: number;
  /** The most that the model was trained for, where the window is ours to choose, as with Ollama. */
  readonly largestWindow?: number;
}

/** What `dist/providers.js` exports. It is a bundle of its own, loaded at first use. Failures are `BackendError`s. */
export interface Providers {
  discoverModels(connection: Connection, signal: AbortSignal): Promise<DiscoveredModel[]>;
  backendFor(connection: Connection, model: { readonly id: string; readonly window: number }): ChatBackend;
}
