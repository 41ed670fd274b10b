import type { BudgetAction, BudgetState } from '../budgetMessages';
import { button, element, icon, setText, type Part } from '../dom';

/** The model and the origin of the budget. Each opens a quick pick. */
export function choices(act: (action: BudgetAction) => void): Part<BudgetState> {
  const model = picker('Model', () => act('chooseModel'));
  const budget = picker('Budget', () => act('chooseBudget'));
  return {
    root: element('div', { class: 'choices' }, model.root, budget.root),
    update(state) {
      model.update(state.modelName);
      budget.update(state.budgetOrigin);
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
