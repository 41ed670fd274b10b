import type { BudgetAction, BudgetState } from '../budgetMessages';
import { button, element, icon, type Component, setText } from '../dom';

const SUBMIT_KEYS = navigator.userAgent.includes('Mac') ? '⌘Enter' : 'Ctrl+Enter';

const ACTIONS: readonly { action: BudgetAction; name: string; tooltip: string }[] = [
  { action: 'copy', name: 'Copy', tooltip: `Copy the fitted context (${SUBMIT_KEYS} in the task box)` },
  { action: 'preview', name: 'Preview', tooltip: 'Open the fitted context, read-only' },
  { action: 'sendToChat', name: 'Send to Chat', tooltip: 'Attach the fitted context to the Chat view' },
];

/** Rows for the model, the budget and any prompts. Each opens a quick pick. */
export function pickers(postAction: (action: BudgetAction) => void): Component<BudgetState> {
  const model = picker('Model', () => postAction('chooseModel'));
  const budget = picker('Budget', () => postAction('chooseBudget'));
  const prompts = picker('Prompts', () => postAction('choosePrompts'));
  return {
    root: element('div', { class: 'choices' }, model.root, budget.root, prompts.root),
    update(state) {
      model.update(state.modelName);
      budget.update(state.budgetOrigin);
      prompts.update(state.prompts.join(', '));
      prompts.root.hidden = state.prompts.length === 0;
    },
  };
}

export function actionButtons(postAction: (action: BudgetAction) => void): Component<BudgetState> {
  const buttons = ACTIONS.map(({ action, name, tooltip }) => {
    const node = button(action === 'copy' ? 'button' : 'button secondary', () => postAction(action), name);
    node.title = tooltip;
    return node;
  });
  return {
    root: element('div', { class: 'actions' }, ...buttons),
    update({ figures, counting, cancelled }) {
      for (const node of buttons) node.ariaDisabled = String(!figures && !counting && !cancelled);
    },
  };
}

function picker(name: string, choose: () => void): Component<string> {
  const value = element('span', { class: 'choice-value' });
  const label = element('span', { class: 'choice-name muted' }, name);
  const root = button('choice row', choose, label, value, icon('chevron-down'));
  root.ariaHasPopup = 'listbox';
  return {
    root,
    update(text) {
      setText(value, text);
      root.title = root.ariaLabel = `${name}: ${text}`;
    },
  };
}
