import type { Counter } from '../model/tokenizer';
import type { Message } from './conversation';
import { withoutPastedText } from './pastedText';

const MAX_SHORT_LENGTH = 400;
const TITLE = "The user's short messages from those turns, oldest first:";

/**
 * The user's short messages among `messages`, verbatim, as a part of the system prompt; '' if there is none. A rule
 * in any language survives this way. The newest are kept, so that no rule outlasts the message that lifted it.
 */
export function ownWords(messages: readonly Message[], limit: number, counter: Counter): string {
  const lines = new Set<string>();
  let left = limit - counter.count(TITLE);
  for (const { role, text } of messages.toReversed()) {
    if (role !== 'user') continue;
    const words = (text.length <= MAX_SHORT_LENGTH ? text : withoutPastedText(text)).trim();
    const line = `- ${words}${text.length <= MAX_SHORT_LENGTH ? '' : ' [and pasted text]'}`;
    if (words === '' || words.length > MAX_SHORT_LENGTH || lines.has(line)) continue;
    left -= counter.count(`${line}\n`);
    if (left < 0) break;
    lines.add(line);
  }
  return lines.size > 0 ? [TITLE, ...[...lines].reverse()].join('\n') : '';
}
