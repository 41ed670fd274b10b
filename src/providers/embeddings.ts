import { setTimeout as sleep } from 'node:timers/promises';
import { parseServerUrl } from './connection';
import { arrayAt, tryParseJson, valueAt } from './json';

export interface EmbeddingsServer {
  readonly api: 'ollama' | 'openai';
  /** The server's root, its API's base or the whole route. */
  readonly url: string;
  readonly model: string;
  readonly apiKey?: string;
}

export interface EmbedOptions {
  /** For each request. */
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
}

/** Its message is a clause about the server, such as "it did not answer in 20 s". It never holds the key. */
export class EmbeddingsError extends Error {
  /** An error that crosses threads keeps its code, but not its class. */
  static readonly CODE = 'EMBEDDINGS_FAILED';
  readonly code = EmbeddingsError.CODE;
}

interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly body: string;
}

const TOO_LONG = /too (large|long|many)|context (length|size)|maximum.*(tokens|length)|batch size/i;
const MIN_INPUT_LENGTH = 64;
const BUSY_STATUSES = [429, 503];
const MAX_RETRIES = 2;
const MAX_WAIT_MS = 10_000;
const MAX_QUOTE_LENGTH = 200;

/** One vector for each text, in order. A text that is too long for the model is shortened at its end. */
export async function embed(
  server: EmbeddingsServer,
  texts: readonly string[],
  options: EmbedOptions,
): Promise<Float32Array[]> {
  const reply = await postWithRetries(server, texts, options);
  if (reply.status === 200) return vectorsIn(reply.body, server.api, texts.length);

  // Servers do not say which input was too long, and their tokenizers are unknown, so halve until it is accepted.
  const tooLong =
    reply.status === 413 || (!BUSY_STATUSES.includes(reply.status) && TOO_LONG.test(reply.body));
  if (tooLong && texts.length > 1) {
    const half = Math.ceil(texts.length / 2);
    const first = await embed(server, texts.slice(0, half), options);
    return [...first, ...(await embed(server, texts.slice(half), options))];
  }
  const [text = ''] = texts;
  if (tooLong && text.length > MIN_INPUT_LENGTH)
    return embed(server, [text.slice(0, text.length / 2)], options);
  throw new EmbeddingsError(describeError(reply, server));
}

/** The URL to post to. Undefined unless `url` is HTTP or HTTPS, without a user or password. */
export function embeddingsUrl({ api, url }: Pick<EmbeddingsServer, 'api' | 'url'>): URL | undefined {
  const route = parseServerUrl(url);
  if (!route) return undefined;
  const path = route.pathname.replace(/\/+$/, '');
  const base = path.replace(/\/(api\/embed(dings)?|embeddings)$/, '');
  route.pathname =
    api === 'ollama' ? `${base.replace(/\/(api|v1)$/, '')}/api/embed` : `${base || '/v1'}/embeddings`;
  return route;
}

async function postWithRetries(
  server: EmbeddingsServer,
  texts: readonly string[],
  options: EmbedOptions,
): Promise<Reply> {
  for (let retries = 0; ; retries++) {
    const reply = await post(server, texts, options);
    const waitMs = Number(reply.headers.get('retry-after') ?? retries + 1) * 1000;
    if (!BUSY_STATUSES.includes(reply.status) || retries === MAX_RETRIES || !(waitMs <= MAX_WAIT_MS))
      return reply;
    await sleep(waitMs, undefined, { signal: options.signal }).catch(() => options.signal?.throwIfAborted());
  }
}

async function post(
  server: EmbeddingsServer,
  texts: readonly string[],
  { signal, timeoutMs }: EmbedOptions,
): Promise<Reply> {
  const route = embeddingsUrl(server);
  if (!route) throw new EmbeddingsError('its URL must be an HTTP or HTTPS address without a password');
  const key = server.apiKey?.trim() ?? '';
  if (/[^ -~]/.test(key)) throw new EmbeddingsError('its key has characters that cannot be sent');
  // A cut may split a surrogate pair, which some servers' JSON parsers reject.
  const input = texts.map((text) => text.replace(/\p{Surrogate}/gu, ''));
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(route, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model: server.model, input }),
      // No redirects: the user's code goes only to the address that the user gave.
      redirect: 'manual',
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    return { status: response.status, headers: response.headers, body: await response.text() };
  } catch (error) {
    signal?.throwIfAborted();
    if (timeout.aborted) throw new EmbeddingsError(`it did not answer in ${timeoutMs / 1000} s`);
    const cause = valueAt(error, 'cause');
    const reason = valueAt(cause, 'code') ?? valueAt(cause, 'message') ?? valueAt(error, 'message');
    throw new EmbeddingsError(`it cannot be reached (${quoteSafely(String(reason), server)})`);
  }
}

function describeError({ status, body }: Reply, server: EmbeddingsServer): string {
  if (status >= 300 && status < 400) return `it redirects (HTTP ${status}), and redirects are not followed`;
  // The server's message is not shown, since it tends to quote part of the key.
  if (status === 401 || status === 403) {
    return `it ${server.apiKey ? 'refused the key' : 'wants a key'} (HTTP ${status})`;
  }
  const error = valueAt(tryParseJson(body), 'error');
  const message = valueAt(error, 'message') ?? error;
  return `it answered HTTP ${status}${typeof message === 'string' ? ` (${quoteSafely(message, server)})` : ''}`;
}

function quoteSafely(message: string, { apiKey }: EmbeddingsServer): string {
  const key = apiKey?.trim();
  const safe = key ? message.replaceAll(key, '…') : message;
  return safe.replace(/[\s\p{Cc}]+/gu, ' ').slice(0, MAX_QUOTE_LENGTH);
}

function vectorsIn(body: string, api: EmbeddingsServer['api'], count: number): Float32Array[] {
  const rows = arrayAt(tryParseJson(body), api === 'ollama' ? 'embeddings' : 'data');
  const vectors: Float32Array[] = [];
  for (const [position, row] of (rows?.length === count ? rows : []).entries()) {
    const index = valueAt(row, 'index') ?? position;
    const numbers = api === 'ollama' ? arrayAt(row) : arrayAt(row, 'embedding');
    if (typeof index === 'number' && numbers?.every((value) => typeof value === 'number')) {
      vectors[index] = Float32Array.from(numbers);
    }
  }
  const ordered = Array.from({ length: count }, (_, index) => vectors[index] ?? new Float32Array());
  const isValid = (vector: Float32Array): boolean =>
    vector.length === ordered[0]?.length && vector.every(Number.isFinite) && vector.some(Boolean);
  if (!ordered.every(isValid)) throw new EmbeddingsError('its answer is not one vector for each text');
  return ordered;
}
