import type { BudgetState } from '../budgetMessages';
import { element, setText, type Part } from '../dom';

/** Advice on the task. It stands below the buttons, so that they do not move while the user types. */
export function hint(): Part<BudgetState> {
  const root = element('p', { class: 'hint muted', role: 'status' });
  return {
    root,
    update(state) {
      root.hidden = state.hint === undefined;
      setText(root, state.hint ?? '');
    },
  };
}
