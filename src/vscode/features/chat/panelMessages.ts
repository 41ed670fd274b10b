import type { ChatAction, FromChatPanel } from '../../../webview/chatMessages';
import {
  type Check,
  hasShape,
  isBoolean,
  isIndex,
  isText,
  oneOf,
  optional,
} from '../../services/state/shape';

const ACTIONS: Record<ChatAction, true> = {
  stop: true,
  retry: true,
  newChat: true,
  openConversation: true,
  showRequest: true,
  chooseModel: true,
  chooseContextShare: true,
  toggleConcise: true,
  toggleMetadataFirst: true,
};

const isWebAddress: Check = (url) =>
  typeof url === 'string' && /^https?:\/\//i.test(url) && URL.canParse(url);

const FIELDS: Record<FromChatPanel['type'], Record<string, Check>> = {
  ready: {},
  action: { action: oneOf(...Object.keys(ACTIONS)) },
  draft: { text: isText },
  send: { text: isText },
  clarify: { choice: optional(isIndex) },
  pin: { index: isIndex, pinned: isBoolean },
  setObjective: { text: isText },
  removeConstraint: { text: isText },
  copy: { text: isText },
  insert: { text: isText },
  openLink: { url: isWebAddress },
};

/** The page shows what a model wrote, so nothing that it posts is taken on trust. */
export function isPanelMessage(value: unknown): value is FromChatPanel {
  return Object.entries(FIELDS).some(([type, fields]) => hasShape({ type: oneOf(type), ...fields })(value));
}
