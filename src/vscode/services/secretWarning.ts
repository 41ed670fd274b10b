import type { Clarification } from '../../engine/chat/clarification';
import { addOrigin, EMPTY_SELECTION } from '../../engine/selection/selection';
import { textPick } from '../../node/sources/pastedText';
import type { Services } from './services';

const PLACEHOLDER = /(?<=\[REDACTED: )[^\]\n]+/g;

/** The question to ask before a typed message with a secret is sent. The message is read as pasted text would be. */
export async function secretWarning(
  { packer, requests }: Pick<Services, 'packer' | 'requests'>,
  message: string,
): Promise<Clarification | undefined> {
  const selection = addOrigin(EMPTY_SELECTION, textPick('message', message));
  const [{ text } = { text: message }] = await packer.read(requests.build({ selection }));
  const kinds = text.match(PLACEHOLDER) ?? [];
  if (kinds.length === (message.match(PLACEHOLDER) ?? []).length) return undefined;
  return {
    question: `Not sent yet: your message seems to hold a secret (${[...new Set(kinds)].join(', ')}).`,
    choices: [{ label: 'Send it redacted', message: text }],
  };
}
