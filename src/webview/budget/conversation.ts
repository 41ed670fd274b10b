import { approximate, compact, plural } from '../../engine/model/numbers';
import type { BudgetAction, BudgetState } from '../budgetMessages';
import { button, type Component, element, setText } from '../dom';

/** The next steps after a copy, and how much of the window the packs of this conversation have taken. */
export function conversationPanel(postAction: (action: BudgetAction) => void): Component<BudgetState> {
  const control = (className: string, action: BudgetAction, name: string, title: string): HTMLElement =>
    Object.assign(
      button(className, () => postAction(action), name),
      { title },
    );
  const label = element('span');
  const afresh = control('link', 'startAfresh', 'Start afresh', 'Forget what was sent, for a new chat');
  const filled = element('div');
  const bar = element('div', { class: 'conversation-bar', 'aria-hidden': 'true' }, filled);
  const actions = element(
    'div',
    { class: 'actions' },
    control(
      'button secondary',
      'applyEdits',
      'Apply Edits',
      "Review and apply the model's answer on the clipboard",
    ),
    control('button secondary', 'copyFollowUp', 'Copy Follow-Up', 'Copy only what the model has not seen'),
  );
  const summary = element('p', { class: 'muted' }, label, ' ', afresh);
  const root = element(
    'section',
    { class: 'conversation', 'aria-label': 'Conversation' },
    summary,
    bar,
    actions,
  );
  return {
    root,
    update({ conversation, window, exact }) {
      root.hidden = !conversation;
      if (!conversation) return;
      const { packs, tokens } = conversation;
      const share = tokens > window ? 'more than' : `${Math.max(1, Math.round((tokens / window) * 100))}% of`;
      setText(
        label,
        `Sent ${approximate(compact(tokens), exact)} in ${plural(packs, 'pack')}, ${share} the window.`,
      );
      summary.title = "The model's answers and your own messages take room too.";
      filled.style.width = `${Math.min(100, (tokens / window) * 100)}%`;
      root.classList.toggle('over', tokens > window);
    },
  };
}
