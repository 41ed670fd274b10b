import type { BudgetState } from '../budgetMessages';
import { element, icon, setText, type Part } from '../dom';
import { oversizeWarning } from './labels';

/** The host's problem, or else a warning about the budget. */
export function notice(): Part<BudgetState> {
  const text = element('span', { class: 'notice-text' });
  const root = element('div', { class: 'notice', role: 'alert' }, icon('warning'), text);
  return {
    root,
    update(state) {
      const message = state.problem ?? oversizeWarning(state);
      root.hidden = message === undefined;
      root.title = message ?? '';
      setText(text, root.title);
    },
  };
}
