import type { ChatRequest } from '../engine/chat/backend';
import type { Message, ToolCall } from '../engine/chat/conversation';
import { isRecord } from './json';

/** The request in a form that strict servers take too. */
export function tidied(request: ChatRequest): ChatRequest {
  const messages: Message[] = [];
  for (const message of request.messages) {
    const last = messages.at(-1);
    const text = wellFormed(message.text);
    // A failed turn leaves a question unanswered, and many chat templates insist that roles alternate.
    if (message.role === 'user' && last?.role === 'user') {
      messages[messages.length - 1] = { role: 'user', text: `${last.text}\n\n${text}` };
    } else {
      messages.push({ ...message, text });
    }
  }
  return { ...request, system: wellFormed(request.system), messages };
}

/** A model may write arguments that are no object, but no API takes those back. */
export function argumentsOf({ input }: ToolCall): object {
  return isRecord(input) ? input : {};
}

/** JSON parsers such as llama.cpp's refuse half of a surrogate pair. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}
