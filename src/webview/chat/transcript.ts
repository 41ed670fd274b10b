import type { Summary } from '../../engine/chat/conversation';
import { plural } from '../../engine/model/numbers';
import type { ChatState } from '../chatMessages';
import { button, type Component, element, icon, setText } from '../dom';
import { disclosure, listRenderer, postAction } from './controls';
import { createHighlighter, type Highlighter } from './highlight';
import { markdownView, messageView } from './messageView';
import { type Row, rowsOf, turnFailed } from './rows';

export function transcript(): Component<ChatState> {
  const root = element('div', { class: 'transcript', role: 'log', 'aria-label': 'Conversation' });
  const highlight = createHighlighter();
  const divider = summaryDivider(highlight);
  const views: { key: string; view: Component<Row> }[] = [];

  return {
    root,
    update(state) {
      root.ariaBusy = String(state.busy);
      const rows = rowsOf(state);
      const keyOf = (row?: Row): string => (row ? `${state.id} ${row.index} ${row.role}` : '');
      const stale = views.findIndex(({ key }, at) => key !== keyOf(rows[at]));
      if (stale >= 0) for (const { view } of views.splice(stale)) view.root.remove();
      for (const [at, row] of rows.entries()) {
        const { view } = (views[at] ??= { key: keyOf(row), view: messageView(row, highlight) });
        view.update(row);
        if (!view.root.parentNode) root.append(view.root);
      }

      const { summary } = state.conversation;
      if (!summary) return divider.root.remove();
      divider.update(summary);
      const next = views[rows.findIndex(({ index }) => index >= summary.covers)]?.view.root ?? null;
      if (!divider.root.parentNode || divider.root.nextSibling !== next)
        root.insertBefore(divider.root, next);
    },
  };
}

function summaryDivider(highlight: Highlighter): Component<Summary> {
  const title = element('span');
  const note = element('p', { class: 'muted' });
  const text = markdownView(highlight);
  return {
    root: disclosure('summary', [title], element('div', { class: 'summary-text' }, note, text.root)),
    update(summary) {
      const messages = plural(summary.covers, 'earlier message');
      setText(title, summary.extractive ? `Excerpts of ${messages}` : `Summary of ${messages}`);
      setText(
        note,
        summary.extractive
          ? 'No summary could be written, so the model gets only these excerpts of the messages above.'
          : 'The model gets this in place of the messages above.',
      );
      text.update(summary.text);
    },
  };
}

/** A shorter pause is ordinary, and not worth a figure. */
const LONG_SILENCE_SECONDS = 5;

/** What the turn is doing, and for how long nothing has come. */
export function activityOf({
  busy,
  status,
  streaming,
  silentSeconds,
}: Pick<ChatState, 'busy' | 'status' | 'streaming' | 'silentSeconds'>): { text: string; elapsed: string } {
  if (!busy) return { text: '', elapsed: '' };
  if (silentSeconds < LONG_SILENCE_SECONDS)
    return { text: status ?? (streaming === '' ? 'Working…' : ''), elapsed: '' };
  const minutes = Math.floor(silentSeconds / 60);
  return {
    text: status ?? (streaming === '' ? 'Working…' : 'Waiting for the rest…'),
    elapsed: `${minutes > 0 ? `${minutes} min ` : ''}${silentSeconds % 60} s`,
  };
}

/** Follows the last message with notices, progress and any error. */
export function turnStatus(): Component<ChatState> {
  const notices = element('div', { class: 'notices', 'aria-live': 'polite' });
  const showNotices = listRenderer(notices, (text: string) =>
    element('p', { class: 'remark muted' }, icon('info'), element('span', {}, text)),
  );
  const spinner = icon('loading');
  const activity = element('span');
  // Hidden from screen readers, which would read it out every second.
  const clock = element('span', { class: 'clock', 'aria-hidden': 'true' });
  const errors = element('div');
  const showErrors = listRenderer(errors, errorBox);
  const status = element('p', { class: 'remark status muted', role: 'status' }, spinner, activity, clock);
  return {
    root: element('div', { class: 'turn-status' }, notices, status, errors),
    update(state) {
      const { text, elapsed } = activityOf(state);
      showNotices(state.notices);
      setText(activity, text);
      setText(clock, elapsed);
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
