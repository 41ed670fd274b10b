import { BackendError } from '../engine/chat/backend';
import type { Connection } from './connection';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/i;

/** What the API's routes are added to. The user may have given the server's root, that base or the chat route. */
export function baseOf(connection: Connection): string {
  const { origin, pathname } = addressOf(connection);
  const path = pathname.replace(/\/+$/, '');
  switch (connection.api) {
    case 'openai':
      return origin + (path.replace(/\/chat\/completions$/, '') || (path ? '' : '/v1'));
    case 'ollama':
      return `${origin}${path.replace(/\/(api(\/chat)?|v1)$/, '')}/api`;
    case 'anthropic':
      return `${origin}${path.replace(/\/v1(\/messages)?$/, '')}/v1`;
    case 'gemini':
      return origin + (/\/v1(alpha|beta)?$/.test(path) ? path : `${path}/v1beta`);
  }
}

export function addressOf({ url }: Connection): URL {
  const typed = url.trim();
  const text = typed.includes('://') ? typed : `${LOOPBACK.test(typed) ? 'http' : 'https'}://${typed}`;
  const address = URL.canParse(text) ? new URL(text) : undefined;
  if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password) {
    const message = "The server's URL must be an HTTP or HTTPS address without a user or password.";
    throw new BackendError(message, { kind: 'other' });
  }
  return address;
}

export function keyOf({ apiKey = '' }: Connection): string {
  const key = apiKey.trim();
  // `fetch` would refuse it with a message that quotes it.
  if (/[^ -~]/.test(key)) {
    throw new BackendError('The key has characters that cannot be sent.', { kind: 'bad-key' });
  }
  return key;
}
