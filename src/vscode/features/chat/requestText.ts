import type { Message } from '../../../engine/chat/conversation';
import type { MeteredRequest } from '../../../engine/chat/environment';
import { grouped, sum } from '../../../engine/model/numbers';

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
