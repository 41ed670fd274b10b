import { grouped } from '../../engine/model/numbers';
import type { BudgetState } from '../budgetMessages';
import { button, type Component, element, setText } from '../dom';
import { tokenLabel, usageLabels } from './labels';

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
      progress.classList.toggle('measured', state.percent !== undefined);
      progress.style.width = state.percent === undefined ? '' : `${state.percent}%`;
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

const SEGMENTS: readonly { kind: keyof WindowSegments; name: string; meaning: string }[] = [
  { kind: 'context', name: 'Context', meaning: 'packed' },
  { kind: 'over', name: 'Over', meaning: 'beyond the window' },
  { kind: 'free', name: 'Free', meaning: 'left in the budget' },
  { kind: 'reserved', name: 'Reply and margin', meaning: 'kept out of the budget' },
];

/** A bar of the model's whole window. Its legend says the same in words. */
function windowBar(): Component<BudgetState> {
  const segments = SEGMENTS.map((segment) => {
    const fill = element('span', { class: `fill ${segment.kind}` });
    const name = element('span', { class: 'legend-name' }, segment.name);
    const value = element('span', { class: 'legend-value' });
    const swatch = element('span', { class: `swatch fill ${segment.kind}` });
    return { ...segment, fill, value, entry: element('li', {}, swatch, name, ' ', value) };
  });
  const bar = element('div', { class: 'window-bar', role: 'img' }, ...segments.map(({ fill }) => fill));
  const legend = element('ul', { class: 'legend muted' }, ...segments.map(({ entry }) => entry));
  return {
    root: element('div', {}, bar, legend),
    update({ window, budget, figures, exact }) {
      const packed = figures?.packedTokens ?? 0;
      const sizes = windowSegments(window, budget, packed);
      bar.ariaLabel = `The model's window of ${grouped(window)} tokens`;
      for (const { kind, name, meaning, fill, value, entry } of segments) {
        const tokens = sizes[kind];
        const isExact = exact || kind === 'reserved' || packed === 0;
        fill.style.width = `${(100 * tokens) / Math.max(window, packed)}%`;
        fill.hidden = tokens === 0;
        entry.hidden = tokens === 0 && (kind === 'over' || kind === 'reserved');
        fill.title = entry.title = `${name}: ${tokenLabel(tokens, isExact, grouped)} tokens ${meaning}`;
        setText(value, tokenLabel(tokens, isExact));
      }
    },
  };
}

/** The model's window in tokens. The parts add up to the window, or to the pack when that is larger. */
export interface WindowSegments {
  readonly context: number;
  /** The pack's tokens beyond the window, possible only when the budget is larger than the window. */
  readonly over: number;
  readonly free: number;
  readonly reserved: number;
}

export function windowSegments(window: number, budget: number, packed: number): WindowSegments {
  const context = Math.min(packed, window);
  const free = Math.max(0, Math.min(budget, window) - context);
  return { context, over: packed - context, free, reserved: window - context - free };
}
