import type { BudgetAction, BudgetState } from '../budgetMessages';
import { button, element, icon, setText, type Part } from '../dom';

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
