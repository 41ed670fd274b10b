import type { BudgetAction, BudgetState } from '../budgetMessages';
import { button, element, icon, type Component, setText } from '../dom';
import { oversizeWarning } from './labels';

/** The problem that the extension reports, or else a warning about the budget. */
export function problemNotice(): Component<BudgetState> {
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

/** Warns that the figures are out of date, and offers a recount. */
export function cancelledBanner(postAction: (action: BudgetAction) => void): Component<BudgetState> {
  const again = button('link', () => postAction('countAgain'), 'Count again');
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

/** Map Only survives a reload, so without a reminder the next Copy would be a surprise. */
export function mapOnlyBanner(turnOff: () => void): Component<BudgetState> {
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

/** Advice on the task. It goes below the buttons, so that they do not move while the user types. */
export function taskHint(): Component<BudgetState> {
  const root = element('p', { class: 'hint muted', role: 'status' });
  return {
    root,
    update(state) {
      root.hidden = state.hint === undefined;
      setText(root, state.hint ?? '');
    },
  };
}
