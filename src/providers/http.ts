import { BackendError } from '../engine/chat/backend';
import { addressOf, keyOf } from './address';
import type { Connection } from './connection';
import { quoted, refusal } from './errors';
import { parsed, textAt } from './json';

const ANTHROPIC_VERSION = '2023-06-01';
const KEY_HEADERS = {
  openai: 'authorization',
  ollama: 'authorization',
  anthropic: 'x-api-key',
  gemini: 'x-goog-api-key',
} as const;

/** Every request goes through here and gets its key here. Anything but a success is a `BackendError`. */
export async function send(connection: Connection, url: string, init: RequestInit): Promise<Response> {
  const headers = headersFor(connection, init);
  // The key and the user's code go to the address that they gave and nowhere else.
  const response = await fetch(url, { ...init, headers, redirect: 'manual' }).catch((error: unknown) => {
    init.signal?.throwIfAborted();
    throw unreachable(connection, error);
  });
  if (response.ok) return response;
  const body = await response.text().catch(() => '');
  throw refusal(connection, {
    status: response.status,
    headers: response.headers,
    body: parsed(body) ?? body,
  });
}

/** A GET, or with a body a POST. Undefined unless the answer is JSON. */
export async function ask(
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
    throw unreachable(connection, error);
  });
  return parsed(text);
}

function headersFor(connection: Connection, init: RequestInit): Headers {
  const headers = new Headers(init.headers);
  const [name, key] = [KEY_HEADERS[connection.api], keyOf(connection)];
  if (key) headers.set(name, name === 'authorization' ? `Bearer ${key}` : key);
  else headers.delete(name);
  if (init.body) headers.set('content-type', 'application/json');
  if (connection.api === 'anthropic') headers.set('anthropic-version', ANTHROPIC_VERSION);
  return headers;
}

function unreachable(connection: Connection, error: unknown): BackendError {
  const reason = textAt(error, 'cause', 'code') ?? textAt(error, 'cause', 'message') ?? String(error);
  const problem =
    reason === 'UND_ERR_HEADERS_TIMEOUT'
      ? 'took too long to start its answer.'
      : `cannot be reached (${quoted(reason, connection)}). Check the address, and that the server is running.`;
  return new BackendError(`${addressOf(connection).host} ${problem}`, { kind: 'unreachable' });
}
