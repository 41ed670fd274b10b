import { BackendError, type ChatBackend } from '../engine/chat/backend';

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

export const AZURE_HOST = /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/i;

/** What the API's routes are appended to. The user may give the server's root, this base or the chat route. */
export function baseUrlOf(connection: Connection): string {
  const { origin, hostname, pathname } = serverUrlOf(connection);
  const path = pathname.replace(/\/+$/, '');
  switch (connection.api) {
    case 'openai':
      if (AZURE_HOST.test(hostname) && /^(\/openai(\/responses)?)?$/.test(path)) return `${origin}/openai/v1`;
      return origin + (path.replace(/\/(chat\/completions|responses)$/, '') || (path ? '' : '/v1'));
    case 'ollama':
      return `${origin}${path.replace(/\/(api(\/chat)?|v1)$/, '')}/api`;
    case 'anthropic':
      return `${origin}${path.replace(/\/v1(\/messages)?$/, '')}/v1`;
    case 'gemini':
      return origin + (/\/v1(alpha|beta)?$/.test(path) ? path : `${path}/v1beta`);
  }
}

export function serverUrlOf({ url }: Connection): URL {
  const address = parseServerUrl(url);
  if (address) return address;
  const message = "The server's URL must be an HTTP or HTTPS address without a user or password.";
  throw new BackendError(message, { kind: 'other' });
}

/** Undefined unless it is HTTP or HTTPS, without a user or password. The scheme may be left out. */
export function parseServerUrl(url: string): URL | undefined {
  const typed = url.trim();
  const text = typed.includes('://') ? typed : `${LOOPBACK.test(typed) ? 'http' : 'https'}://${typed}`;
  if (!URL.canParse(text)) return undefined;
  const address = new URL(text);
  return /^https?:$/.test(address.protocol) && !address.username && !address.password ? address : undefined;
}

export function apiKeyOf({ apiKey = '' }: Connection): string {
  const key = apiKey.trim();
  // `fetch` would reject such a header with a message that quotes the key.
  if (/[^ -~]/.test(key)) {
    throw new BackendError('The key has characters that cannot be sent.', { kind: 'bad-key' });
  }
  return key;
}
