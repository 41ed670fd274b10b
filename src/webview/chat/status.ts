import type { ChatState } from '../chatMessages';
import { button, element, icon, type Component, setText } from '../dom';
import { listRenderer } from './controls';
import { postAction } from './host';
import { turnFailed } from './rows';

/** Follows the last message with notices, progress and any error. */
export function turnStatus(): Component<ChatState> {
  const notices = element('div', { class: 'notices', 'aria-live': 'polite' });
  const showNotices = listRenderer(notices, (text: string) =>
    element('p', { class: 'remark muted' }, icon('info'), element('span', {}, text)),
  );
  const spinner = icon('loading');
  const activity = element('span');
  const errors = element('div');
  const showErrors = listRenderer(errors, errorBox);
  const status = element('p', { class: 'remark status muted', role: 'status' }, spinner, activity);
  return {
    root: element('div', { class: 'turn-status' }, notices, status, errors),
    update(state) {
      const text = state.status ?? (state.busy && state.streaming === '' ? 'Working…' : '');
      showNotices(state.notices);
      setText(activity, text);
      spinner.hidden = text === '';
      showErrors(state.error === undefined ? [] : [{ text: state.error, retry: turnFailed(state) }]);
    },
  };
}

function errorBox({ text, retry }: { text: string; retry: boolean }): HTMLElement {
  const box = element(
    'div',
    { class: 'notice error', role: 'alert' },
    icon('error'),
    element('span', {}, text),
  );
  if (retry) box.append(button('button secondary', () => postAction('retry'), 'Retry'));
  return box;
}

/** Shown in place of the transcript until the first message. */
export function emptyState(): Component<ChatState> {
  const text = element('p', { class: 'muted' });
  const connect = button('button', () => postAction('chooseModel'), 'Connect a Model');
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
