import type { Summary } from '../../engine/chat/conversation';
import { plural } from '../../engine/model/numbers';
import type { ChatState } from '../chatMessages';
import { type Component, element, setText } from '../dom';
import { disclosure } from './controls';
import { createHighlighter, type Highlighter } from './highlight';
import { markdownView } from './markdownView';
import { messageView } from './messageView';
import { type Row, rowsOf } from './rows';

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
