import { BackendError, type Failure } from '../engine/chat/backend';
import { serverUrlOf, apiKeyOf } from './address';
import { classifyError, errorMessageIn, type ErrorResponse } from './classifyError';
import type { Connection } from './connection';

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
