import type { BudgetAction, BudgetState } from '../budgetMessages';
import { button, element, icon, type Part } from '../dom';

/** Says that the figures are not to be trusted, and leads on. */
export function cancelledBanner(act: (action: BudgetAction) => void): Part<BudgetState> {
  const again = button('link', () => act('countAgain'), 'Count again');
  const title = element('strong', {}, 'Counting was cancelled.');
  const text = element('span', {}, title, ' The selection is kept. ', again);
  const root = element('div', { class: 'notice info', role: 'status' }, icon('info'), text);
  return {
    root,
    update({ cancelled }) {
      root.hidden = !cancelled;
    },
  };
}
