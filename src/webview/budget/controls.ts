import type { BudgetAction, BudgetState } from '../budgetMessages';
import { button, element, icon, type Part, setText } from '../dom';

/** The model, the origin of the budget, and any prompts. Each opens a quick pick. */
export function choices(act: (action: BudgetAction) => void): Part<BudgetState> {
  const model = picker('Model', () => act('chooseModel'));
  const budget = picker('Budget', () => act('chooseBudget'));
  const prompts = picker('Prompts', () => act('choosePrompts'));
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

function picker(name: string, choose: () => void): Part<string> {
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
