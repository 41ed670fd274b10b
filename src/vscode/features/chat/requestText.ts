import { isBackendError } from '../../../engine/chat/backend';
import type { Message } from '../../../engine/chat/conversation';
import type { MeteredRequest } from '../../../engine/chat/environment';
import { grouped, sum } from '../../../engine/model/numbers';

const EARLIER = 'Your last question or retry was not sent. This is an earlier request.\n';
/** Failures that come before a connection is made. After any other, the server may have the request. */
const NEVER_CONNECTED = /\b(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)\b/;

/** A chat request as readable text: every part verbatim, under a line that names it. */
export function requestText(title: string, { request, meter }: MeteredRequest): string {
  const tokens = sum([meter.instructions, meter.summary, meter.context, meter.history, meter.tools]);
  const size = `${meter.exact ? '' : '≈'}${grouped(tokens)} tokens, and up to ${grouped(request.maxReplyTokens)} for the reply, in a window of ${grouped(meter.window)}.`;
  return [
    `${title}\n${size}\n`,
    part('system', request.system),
    ...request.tools.map(({ name, description, inputSchema }) =>
      part(`tool ${name}`, `${description}\n${JSON.stringify(inputSchema)}`),
    ),
    ...request.messages.flatMap(partsOf),
  ].join('\n');
}

/** A request's text, once a newer question has been asked. */
export function asEarlier(text: string): string {
  return text.startsWith(EARLIER) ? text : EARLIER + text;
}

/** A request's text, with another title if `error` shows that the request never left. */
export function afterFailure(text: string, error: Error): string {
  const neverLeft =
    isBackendError(error) && error.failure.kind === 'unreachable' && NEVER_CONNECTED.test(error.message);
  return neverLeft && !text.startsWith(EARLIER)
    ? text.replace(/.*/, () => `Not sent. ${error.message}`)
    : text;
}

function partsOf(message: Message): string[] {
  if (message.role === 'tool') return [part(`result of ${message.name} (${message.callId})`, message.text)];
  const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
  return [
    part(message.role, message.text),
    ...calls.map(({ id, name, input }) => part(`call of ${name} (${id})`, JSON.stringify(input))),
  ];
}

function part(name: string, text: string): string {
  return `━━━━━━ ${name} ━━━━━━\n${text}\n`;
}
