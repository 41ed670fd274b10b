import type { ChatSettings } from '../../../engine/chat/environment';
import { DEFAULT_CONTEXT_SHARE, MAX_CONTEXT_SHARE } from '../../../engine/chat/windowShares';
import { type Caps, DEFAULT_CAPS, LEAST_CAPS } from '../../../engine/tools/page';

export const CHAT_TARGETS = ['panel', 'participant', 'attachment'] as const;

export interface ChatChoices extends Pick<ChatSettings, 'concise' | 'metadataFirst' | 'contextShare'> {
  readonly instructions: string;
  /** Absent while the user is to be asked. */
  readonly target?: (typeof CHAT_TARGETS)[number];
  readonly toolCaps: Caps;
}

/** What only chats and tools need. No pack depends on it, so a bad value gives way without a warning on Copy. */
export function parseChatSettings(valueOf: (key: string) => unknown): ChatChoices {
  const instructions = valueOf('chat.instructions');
  const percent = valueOf('chat.contextPercent');
  const target = valueOf('chat.target');
  const share = typeof percent === 'number' && percent > 0 ? percent / 100 : DEFAULT_CONTEXT_SHARE;
  function cap(name: keyof Caps): number {
    const value = valueOf(`tools.${name}`);
    return typeof value === 'number' ? Math.max(Math.floor(value), LEAST_CAPS[name]) : DEFAULT_CAPS[name];
  }
  return {
    concise: valueOf('chat.concise') !== false,
    metadataFirst: valueOf('chat.metadataFirst') === true,
    contextShare: Math.min(share, MAX_CONTEXT_SHARE),
    instructions: typeof instructions === 'string' ? instructions : '',
    target: CHAT_TARGETS.find((known) => known === target),
    toolCaps: { maxLines: cap('maxLines'), maxCharacters: cap('maxCharacters') },
  };
}
