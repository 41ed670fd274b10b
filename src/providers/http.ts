import { BackendError } from '../engine/chat/backend';
import { apiKeyOf, type Connection, serverUrlOf } from './connection';
import { quoteSafely, serverError } from './errors';
import { stringAt, tryParseJson } from './json';

const ANTHROPIC_VERSION = '2023-06-01';
const KEY_HEADERS = {
  openai: 'authorization',
  ollama: 'authorization',
  anthropic: 'x-api-key',
  gemini: 'x-goog-api-key',
} as const;

/** Sends a request with the connection's API key. Throws a `BackendError` unless the status is a success. */
export async function send(connection: Connection, url: string, init: RequestInit): Promise<Response> {
  const headers = headersFor(connection, init);
  // No redirects: the key and the user's code go only to the address that the user gave.
  const response = await fetch(url, { ...init, headers, redirect: 'manual' }).catch((error: unknown) => {
    init.signal?.throwIfAborted();
    throw unreachableError(connection, error);
  });
  if (response.ok) return response;
  const body = await response.text().catch(() => '');
  throw serverError(connection, {
    status: response.status,
    headers: response.headers,
    body: tryParseJson(body) ?? body,
  });
}

/** A GET, or a POST if there is a body. Undefined if the response is not JSON. */
export async function fetchJson(
  connection: Connection,
  url: string,
  signal: AbortSignal,
  body?: object,
): Promise<unknown> {
  const response = await send(connection, url, {
    signal,
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  const text = await response.text().catch((error: unknown) => {
    signal.throwIfAborted();
    throw unreachableError(connection, error);
  });
  return tryParseJson(text);
}

function headersFor(connection: Connection, init: RequestInit): Headers {
  const headers = new Headers(init.headers);
  const [name, key] = [KEY_HEADERS[connection.api], apiKeyOf(connection)];
  if (key) headers.set(name, name === 'authorization' ? `Bearer ${key}` : key);
  else headers.delete(name);
  if (init.body) headers.set('content-type', 'application/json');
  if (connection.api === 'anthropic') headers.set('anthropic-version', ANTHROPIC_VERSION);
  return headers;
}

function unreachableError(connection: Connection, error: unknown): BackendError {
  const reason = stringAt(error, 'cause', 'code') ?? stringAt(error, 'cause', 'message') ?? String(error);
  const problem =
    reason === 'UND_ERR_HEADERS_TIMEOUT'
      ? 'took too long to start its answer.'
      : `cannot be reached (${quoteSafely(reason, connection)}). Check the address, and that the server is running.`;
  return new BackendError(`${serverUrlOf(connection).host} ${problem}`, { kind: 'unreachable' });
}
