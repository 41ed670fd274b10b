import { BackendError, type Failure } from '../engine/chat/backend';
import { apiKeyOf, type Connection, serverUrlOf } from './connection';
import { arrayAt, countAt, stringAt, tryParseJson, valueAt } from './json';

/** A server's error: a whole response, or a part of a stream, which has no status or headers. */
interface ErrorResponse {
  readonly status?: number;
  readonly headers?: Headers;
  /** Parsed, where it is JSON. */
  readonly body: unknown;
}

const MAX_QUOTE_LENGTH = 300;

export function serverError(connection: Connection, response: ErrorResponse): BackendError {
  const failure = classifyError(response);
  return new BackendError(
    `${serverUrlOf(connection).host} ${describeFailure(connection, response, failure)}`,
    failure,
  );
}

export function cutOffError(connection: Connection): BackendError {
  const message = `The answer from ${serverUrlOf(connection).host} broke off before its end.`;
  return new BackendError(message, { kind: 'cut-off' });
}

/** For a successful response that is not what the API returns, such as a web page. */
export function wrongApiError(connection: Connection): BackendError {
  const message = `${serverUrlOf(connection).host} does not answer as this kind of server does. Check the address.`;
  return new BackendError(message, { kind: 'other' });
}

/** A server's text on one line, shortened, and without the API key. */
export function quoteSafely(serverText: string, connection: Connection): string {
  const key = apiKeyOf(connection);
  const line = (key ? serverText.replaceAll(key, '…') : serverText).replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > MAX_QUOTE_LENGTH ? `${line.slice(0, MAX_QUOTE_LENGTH)}…` : line;
}

function describeFailure(connection: Connection, { status, body }: ErrorResponse, { kind }: Failure): string {
  // The server's message is not shown, since it tends to quote part of the key.
  if (kind === 'bad-key') return apiKeyOf(connection) ? 'refused the key.' : 'wants a key.';
  if (status !== undefined && status >= 300 && status < 400) {
    return `redirects (HTTP ${status}), and redirects are not followed. Use the final address.`;
  }
  const serverText = errorMessageIn(body);
  const reason = serverText === undefined ? '.' : `: ${quoteSafely(serverText, connection)}`;
  if (kind === 'too-long') return `found the request too long${reason}`;
  if (kind === 'busy') return `is busy${reason}`;
  if (kind === 'no-tools') return `takes no tools with this model${reason}`;
  return status === undefined ? `reported an error${reason}` : `answered HTTP ${status}${reason}`;
}

const BUSY_STATUSES = [408, 429, 502, 503, 504, 529];
const BUSY = /overloaded|rate.?limit|RESOURCE_EXHAUSTED|server busy|loading model/i;
const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)|invalid.api.key|authentication_error/i;
/** These come as a 429 too, but they last longer than any retry would wait. */
const QUOTA_SPENT = /insufficient_quota|insufficient balance|spend.?limit|PerDay|\blimit:? 0\b/i;
const OVER_RATE_LIMIT = /Request too large.*?Limit:? (\d+)/i;
const TOO_LONG = anyOf(
  /context_length_exceeded|exceed_context_size|request_too_large/,
  /(prompt|input) (is )?too long|reduce the length of the messages|input token count.*exceeds/,
  /maximum (context|prompt) length|exceeds? (the )?(available |max(imum)? )?context|context size has been exceeded/,
  /context length of only|greater than the context length|longer than the context length/,
  /range of input length should be|exceeded model token limit|prompt exceeds max length|context window exceed/,
  /maximum allowed input length|longer than the model's context length|configured context size|prompt token count of/,
);
const REPLY_FIELD = /max_?(completion_|output_?|new_)?tokens/i;
const OVER_REPLY_LIMIT = /too (large|high|big)|range|less than|at most|maximum|exceeds|is limited/i;
const REPLY_LIMIT = /(?:at most |\[1, ?|equal to `?|<= ?|\d > |limited to )(\d+)/i;
const STALE_REASONING =
  /invalid\W+signature\W+in\W+thinking|invalid_encrypted_content|corrupted thought signature/i;
const SERVER_FAULT = /"(server_error|api_error)"/;
const NO_TOOLS = anyOf(
  /(not|n't) support (tool|function)|support tool use|tools param requires|tool choice requires/,
  /\b(tools|tool (use|calling)|function calling)\W* (is |are )?(not (supported|enabled)|unsupported)/,
  /(unsupported param(eter)?|unrecognized request argument supplied):\W*tools/,
);
const PROMPT_TOKENS = anyOf(
  /too long: (\d+) tokens|context limit: (\d+) \+|input token count \((\d+)\)|request \((\d+) tokens\)/,
  /resulted in (\d+) tokens|(\d+) (?:in the messages|of text input|input tokens)/,
);
const LIMIT = anyOf(
  /> (\d+) maximum|\+ \d+ > (\d+)|tokens allowed \(?(\d+)|context size \((\d+) tokens\)|n_ctx: (\d+)/,
  /(?:(?:context|prompt) length (?:is|of only)|configured limit of) (\d+)/,
  /input length should be \[1, ?(\d+)|model token limit: (\d+)|model's context length \((\d+)|exceeds the limit of (\d+)/,
);
const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000 };

/** Works out the kind of failure from the status and the wording, since servers share no error codes. */
function classifyError(response: ErrorResponse): Failure {
  const error = unwrapError(response.body);
  const status = response.status ?? countAt(error, 'code') ?? 0;
  const text = typeof error === 'string' ? error : JSON.stringify(error ?? '');

  if (status === 401 || BAD_KEY.test(text)) return { kind: 'bad-key' };
  if (status === 402 || QUOTA_SPENT.test(text)) return { kind: 'other' };
  // The "Requested" figure in this error is the rate limiter's guess, so no prompt size is taken from it.
  if (OVER_RATE_LIMIT.test(text)) return { kind: 'too-long', limit: capturedCount(OVER_RATE_LIMIT, text) };
  // A 429 may advise a shorter prompt too, without the prompt being too long.
  if (status === 413 || (status !== 429 && TOO_LONG.test(text))) {
    return {
      kind: 'too-long',
      promptTokens: countAt(error, 'n_prompt_tokens') ?? capturedCount(PROMPT_TOKENS, text),
      limit: countAt(error, 'n_ctx') ?? capturedCount(LIMIT, text),
    };
  }
  if (NO_TOOLS.test(text)) return { kind: 'no-tools' };
  if (STALE_REASONING.test(text)) return { kind: 'stale-reasoning' };
  if (BUSY_STATUSES.includes(status) || BUSY.test(text)) {
    return { kind: 'busy', retryAfterMs: delayInHeaders(response.headers) ?? delayInText(text) };
  }
  if (REPLY_FIELD.test(text) && OVER_REPLY_LIMIT.test(text))
    return { kind: 'reply-limit', limit: capturedCount(REPLY_LIMIT, text) };
  // Some gateways call a bad request a `server_error` too, so the status comes first.
  if (status === 0 ? SERVER_FAULT.test(text) : status === 500)
    return { kind: 'server-fault', retryAfterMs: delayInHeaders(response.headers) };
  return { kind: 'other' };
}

/** The server's message, if any. A proxy's HTML page is not worth showing. */
function errorMessageIn(body: unknown): string | undefined {
  const error = unwrapError(body);
  if (typeof error === 'string') return /^\s*(<|$)/.test(error) ? undefined : error;
  // OpenRouter says only "Provider returned error", and passes the provider's own answer on beside it.
  const raw = valueAt(error, 'metadata', 'raw');
  const cause = raw === undefined ? undefined : errorMessageIn(raw);
  if (cause !== undefined)
    return `${stringAt(error, 'metadata', 'provider_name') ?? 'The provider'} says: ${cause}`;
  return stringAt(error, 'message') ?? stringAt(error, 'detail');
}

/** Gemini may wrap the error in an array, and Ollama passes its runner's JSON on as a string. */
function unwrapError(body: unknown): unknown {
  const inner =
    arrayAt(body)?.[0] ??
    valueAt(body, 'error') ??
    valueAt(body, 'response', 'error') ??
    (typeof body === 'string' ? tryParseJson(body) : undefined);
  return inner === undefined ? body : unwrapError(inner);
}

function delayInHeaders(headers?: Headers): number | undefined {
  const milliseconds = Number(headers?.get('retry-after-ms') ?? NaN);
  const after = headers?.get('retry-after') ?? '';
  const standard = /^[\d.]+$/.test(after) ? Number(after) * 1_000 : Date.parse(after) - Date.now();
  const delay = [milliseconds, standard].find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, Math.ceil(delay));
}

/** Gemini's `RetryInfo`, or "Please try again in 1m2.5s". */
function delayInText(text: string): number | undefined {
  const duration = /(?:"retryDelay":"|try again in )((?:[\d.]+(?:ms|[smh]))+)/i.exec(text)?.[1];
  if (duration === undefined) return undefined;
  const parts = [...duration.matchAll(/([\d.]+)(ms|[smh])/g)];
  return Math.ceil(
    parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0),
  );
}

function capturedCount(pattern: RegExp, text: string): number | undefined {
  return countAt(pattern.exec(text)?.slice(1).find(Boolean));
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}
