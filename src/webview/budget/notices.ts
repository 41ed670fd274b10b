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
  const text = [element('strong', {}, 'Counting was cancelled.'), ' The selection is kept. ', again];
  return banner('info', 'info', text, ({ cancelled }) => cancelled === true);
}

/** Map Only survives a reload, so without a reminder the next Copy would be a surprise. */
export function mapOnlyBanner(turnOff: () => void): Component<BudgetState> {
  const control = button('link', turnOff, 'Turn off');
  control.ariaLabel = 'Turn off Map Only';
  const text = [element('strong', {}, 'Map only.'), ' Only pinned files keep their text. ', control];
  return banner('map-only', 'list-tree', text, ({ mapOnly }) => mapOnly);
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

function banner(
  className: string,
  codicon: string,
  text: readonly (Node | string)[],
  isShown: (state: BudgetState) => boolean,
): Component<BudgetState> {
  const attributes = { class: `notice ${className}`, role: 'status' };
  const root = element('div', attributes, icon(codicon), element('span', {}, ...text));
  return { root, update: (state) => void (root.hidden = !isShown(state)) };
}
