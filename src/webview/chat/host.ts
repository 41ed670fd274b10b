import type { ChatAction, FromChatPanel } from '../chatMessages';

const host = acquireVsCodeApi();

export function post(message: FromChatPanel): void {
  host.postMessage(message);
}

export function postAction(action: ChatAction): void {
  post({ type: 'action', action });
}
