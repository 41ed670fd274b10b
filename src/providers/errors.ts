import { BackendError, type Failure } from '../engine/chat/backend';
import { addressOf, keyOf } from './address';
import { classifyError, messageIn, type Refusal } from './classifyError';
import type { Connection } from './connection';

const QUOTED_LENGTH = 300;

export function refusal(connection: Connection, refused: Refusal): BackendError {
  const failure = classifyError(refused);
  return new BackendError(
    `${addressOf(connection).host} ${problemOf(connection, refused, failure)}`,
    failure,
  );
}

export function cutOff(connection: Connection): BackendError {
  const message = `The answer from ${addressOf(connection).host} broke off before its end.`;
  return new BackendError(message, { kind: 'cut-off' });
}

/** For a success that is something else than was asked for, such as a web page. */
export function wrongApi(connection: Connection): BackendError {
  const message = `${addressOf(connection).host} does not answer as this kind of server does. Check the address.`;
  return new BackendError(message, { kind: 'other' });
}

/** A server's words on one line, without the key. */
export function quoted(words: string, connection: Connection): string {
  const key = keyOf(connection);
  const line = (key ? words.replaceAll(key, '…') : words).replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > QUOTED_LENGTH ? `${line.slice(0, QUOTED_LENGTH)}…` : line;
}

function problemOf(connection: Connection, { status, body }: Refusal, { kind }: Failure): string {
  // These answers tend to quote part of the key.
  if (kind === 'bad-key') return keyOf(connection) ? 'refused the key.' : 'wants a key.';
  if (status !== undefined && status >= 300 && status < 400) {
    return `redirects (HTTP ${status}), and redirects are not followed. Use the final address.`;
  }
  const words = messageIn(body);
  const reason = words === undefined ? '.' : `: ${quoted(words, connection)}`;
  if (kind === 'too-long') return `found the request too long${reason}`;
  if (kind === 'busy') return `is busy${reason}`;
  if (kind === 'no-tools') return `takes no tools with this model${reason}`;
  return status === undefined ? `reported an error${reason}` : `answered HTTP ${status}${reason}`;
}
