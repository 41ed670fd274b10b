import type { ChatState } from '../chatMessages';
import { button, element, icon, setText, type Part } from '../dom';
import { act } from './host';

export function emptyState(): Part<ChatState> {
  const text = element('p', { class: 'muted' });
  const connect = button('button', () => act('chooseModel'), 'Connect a Model');
  const title = element('h1', {}, 'Ask about your files');
  const root = element('div', { class: 'empty' }, icon('comment-discussion'), title, text, connect);
  return {
    root,
    update({ conversation, busy, modelName }) {
      root.hidden = busy || conversation.messages.length > 0;
      connect.hidden = modelName !== undefined;
      setText(
        text,
        modelName === undefined
          ? 'Chat with a model in the editor, on this machine or at a hosted service.'
          : 'The files that you select in Context Fit are fitted to each question. Your objective and constraints stay in every request.',
      );
    },
  };
}
