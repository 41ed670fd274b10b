import { setTimeout as sleep } from 'node:timers/promises';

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
export class EmbeddingsError extends Error {}

interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly body: string;
}

const TOO_LONG = /too (large|long|many)|context (length|size)|maximum.*(tokens|length)|batch size/i;
const SHORTEST_INPUT = 64;
const BUSY = [429, 503];
const MOST_RETRIES = 2;
const LONGEST_WAIT_MS = 10_000;
const QUOTED_LENGTH = 200;

/** One vector for each text, in order. Of a text that is too long for the model, the start is embedded. */
export async function embed(
  server: EmbeddingsServer,
  texts: readonly string[],
  options: EmbedOptions,
): Promise<Float32Array[]> {
  const reply = await postPatiently(server, texts, options);
  if (reply.status === 200) return vectorsIn(reply.body, server.api, texts.length);

  // Servers do not say which input was too long, and we lack their tokenizers: halve until it goes through.
  const tooLong = reply.status === 413 || (!BUSY.includes(reply.status) && TOO_LONG.test(reply.body));
  if (tooLong && texts.length > 1) {
    const half = Math.ceil(texts.length / 2);
    const first = await embed(server, texts.slice(0, half), options);
    return [...first, ...(await embed(server, texts.slice(half), options))];
  }
  const [text = ''] = texts;
  if (tooLong && text.length > SHORTEST_INPUT)
    return embed(server, [text.slice(0, text.length / 2)], options);
  throw new EmbeddingsError(describeRefusal(reply, server));
}

/** Where requests go. Undefined unless the address is HTTP or HTTPS, without a user or password. */
export function embeddingsUrl({ api, url }: Pick<EmbeddingsServer, 'api' | 'url'>): URL | undefined {
  const typed = url.trim();
  const local = /^(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/i.test(typed);
  const address = typed.includes('://') ? typed : `${local ? 'http' : 'https'}://${typed}`;
  if (!URL.canParse(address)) return undefined;
  const route = new URL(address);
  if (!/^https?:$/.test(route.protocol) || route.username || route.password) return undefined;

  const path = route.pathname.replace(/\/+$/, '');
  const base = path.replace(/\/(api\/embed(dings)?|embeddings)$/, '');
  route.pathname =
    api === 'ollama' ? `${base.replace(/\/(api|v1)$/, '')}/api/embed` : `${base || '/v1'}/embeddings`;
  return route;
}

async function postPatiently(
  server: EmbeddingsServer,
  texts: readonly string[],
  options: EmbedOptions,
): Promise<Reply> {
  for (let retries = 0; ; retries++) {
    const reply = await post(server, texts, options);
    const waitMs = Number(reply.headers.get('retry-after') ?? retries + 1) * 1000;
    if (!BUSY.includes(reply.status) || retries === MOST_RETRIES || !(waitMs <= LONGEST_WAIT_MS))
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
  // A cut may split a surrogate pair, which some servers' JSON parsers refuse.
  const input = texts.map((text) => text.replace(/\p{Surrogate}/gu, ''));
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(route, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model: server.model, input }),
      // The user's code goes to the address that they gave and nowhere else.
      redirect: 'manual',
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    return { status: response.status, headers: response.headers, body: await response.text() };
  } catch (error) {
    signal?.throwIfAborted();
    if (timeout.aborted) throw new EmbeddingsError(`it did not answer in ${timeoutMs / 1000} s`);
    const cause = field(error, 'cause');
    const reason = field(cause, 'code') ?? field(cause, 'message') ?? field(error, 'message');
    throw new EmbeddingsError(`it cannot be reached (${quoted(String(reason), server)})`);
  }
}

function describeRefusal({ status, body }: Reply, server: EmbeddingsServer): string {
  if (status >= 300 && status < 400) return `it redirects (HTTP ${status}), and redirects are not followed`;
  // These answers tend to quote part of the key.
  if (status === 401 || status === 403) {
    return `it ${server.apiKey ? 'refused the key' : 'wants a key'} (HTTP ${status})`;
  }
  const error = field(parsed(body), 'error');
  const message = field(error, 'message') ?? error;
  return `it answered HTTP ${status}${typeof message === 'string' ? ` (${quoted(message, server)})` : ''}`;
}

function quoted(message: string, { apiKey }: EmbeddingsServer): string {
  const key = apiKey?.trim();
  const safe = key ? message.replaceAll(key, '…') : message;
  return safe.replace(/[\s\p{Cc}]+/gu, ' ').slice(0, QUOTED_LENGTH);
}

function vectorsIn(body: string, api: EmbeddingsServer['api'], count: number): Float32Array[] {
  const rows = field(parsed(body), api === 'ollama' ? 'embeddings' : 'data');
  const vectors: Float32Array[] = [];
  for (const [position, row] of (isList(rows) && rows.length === count ? rows : []).entries()) {
    const index = field(row, 'index') ?? position;
    const numbers = api === 'ollama' ? row : field(row, 'embedding');
    if (typeof index === 'number' && isList(numbers) && numbers.every((value) => typeof value === 'number')) {
      vectors[index] = Float32Array.from(numbers);
    }
  }
  const ordered = Array.from({ length: count }, (_, index) => vectors[index] ?? new Float32Array());
  const isSound = (vector: Float32Array): boolean =>
    vector.length === ordered[0]?.length && vector.every(Number.isFinite) && vector.some(Boolean);
  if (!ordered.every(isSound)) throw new EmbeddingsError('its answer is not one vector for each text');
  return ordered;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function field(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}

function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}
