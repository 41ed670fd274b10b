import type { BudgetState } from '../budgetMessages';
import { button, element, icon, type Part } from '../dom';

/** The mode outlasts a reload, and would otherwise surprise at the next Copy. */
export function mapOnlyBanner(turnOff: () => void): Part<BudgetState> {
  const control = button('link', turnOff, 'Turn off');
  control.ariaLabel = 'Turn off Map Only';
  const title = element('strong', {}, 'Map only.');
  const text = element('span', {}, title, ' Only pinned files keep their text. ', control);
  const root = element('div', { class: 'notice map-only', role: 'status' }, icon('list-tree'), text);
  return {
    root,
    update({ mapOnly }) {
      root.hidden = !mapOnly;
    },
  };
}
