import type { BudgetAction, BudgetState } from '../budgetMessages';
import { button, type Component, element, icon, setText } from '../dom';
import { oversizeWarning } from './labels';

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
