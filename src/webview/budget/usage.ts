import type { BudgetState } from '../budgetMessages';
import { button, element, setText, type Component } from '../dom';
import { usageLabels } from './labels';
import { windowBar } from './windowBar';

const ESTIMATE_HINT = "Estimated: this model's tokens cannot be counted exactly, so the count errs high.";

/** The packed tokens against the budget and the window, and how many files are whole or cut. */
export function usage(cancel: () => void): Component<BudgetState> {
  const packed = element('strong', { class: 'packed' });
  const budget = element('span');
  const limit = element(
    'span',
    { class: 'muted' },
    ' / ',
    budget,
    element('span', { class: 'unit' }, ' tokens'),
  );
  const figure = element('div', { class: 'figure ellipsis', role: 'status' }, packed, limit);
  const bar = windowBar();
  const tokens = element('div');
  const files = element('div', { class: 'muted' });
  const stop = button('link cancel', cancel, 'Cancel');
  stop.ariaLabel = 'Cancel counting';
  const summary = element('div', { class: 'summary' }, tokens, files);
  const progress = element('div', { class: 'progress', 'aria-hidden': 'true' });
  const root = element(
    'section',
    { class: 'usage', 'aria-label': 'Usage' },
    progress,
    element('div', { class: 'with-cancel' }, figure, stop),
    bar.root,
    summary,
  );
  return {
    root,
    update(state) {
      const labels = usageLabels(state);
      root.ariaBusy = String(state.counting);
      setText(packed, labels.packed);
      setText(budget, labels.budget);
      setPhrases(tokens, labels.summary[0]);
      setPhrases(files, labels.summary[1]);
      stop.hidden = !state.slow;
      // When there is a problem, its notice says why there are no figures.
      summary.hidden = !state.figures && state.problem !== undefined && !state.slow;
      figure.title = state.exact ? '' : ESTIMATE_HINT;
      bar.update(state);
    },
  };
}

/** In a narrow view the line breaks between phrases, never between a number and its noun. */
function setPhrases(line: HTMLElement, text: string): void {
  if (line.textContent === text) return;
  const phrases = text.split(/(?<=[·→] )/);
  line.replaceChildren(...phrases.map((phrase) => element('span', { class: 'phrase' }, phrase)));
}
