import type { BudgetAction, BudgetState } from '../budgetMessages';
import { button, element, type Part } from '../dom';

const SUBMIT_KEYS = navigator.userAgent.includes('Mac') ? '⌘Enter' : 'Ctrl+Enter';

const ACTIONS: readonly { action: BudgetAction; name: string; hint: string }[] = [
  { action: 'copy', name: 'Copy', hint: `Copy the fitted context (${SUBMIT_KEYS} in the task box)` },
  { action: 'preview', name: 'Preview', hint: 'Open the fitted context, read-only' },
  { action: 'sendToChat', name: 'Send to Chat', hint: 'Attach the fitted context to the Chat view' },
];

export function actionButtons(act: (action: BudgetAction) => void): Part<BudgetState> {
  const buttons = ACTIONS.map(({ action, name, hint }) => {
    const node = button(action === 'copy' ? 'button' : 'button secondary', () => act(action), name);
    node.title = hint;
    return node;
  });
  return {
    root: element('div', { class: 'actions' }, ...buttons),
    update({ figures, counting, cancelled }) {
      for (const node of buttons) node.ariaDisabled = String(!figures && !counting && !cancelled);
    },
  };
}
