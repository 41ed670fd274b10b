import type { Meter } from '../../engine/chat/environment';
import { MAX_CONTEXT_SHARE } from '../../engine/chat/windowShares';
import { approximate, compact, grouped, sum } from '../../engine/model/numbers';
import type { ChatState } from '../chatMessages';
import { button, type Component, element, setText } from '../dom';
import { postAction } from './controls';

export const METER_PARTS = ['instructions', 'summary', 'context', 'history', 'tools', 'reply'] as const;
type MeterPart = (typeof METER_PARTS)[number];

const PART_NAMES: Record<MeterPart, string> = {
  instructions: 'Instructions',
  summary: 'Summary',
  context: 'Context',
  history: 'History',
  tools: 'Tools',
  reply: 'Reply reserve',
};

/** The next request as a bar of the model's window. Its legend says the same in words. */
export function meter(): Component<ChatState> {
  const segments = METER_PARTS.map((part) => {
    const value = element('span', { class: 'legend-value' });
    const swatch = element('span', { class: `swatch part-${part}` });
    const entry = element('li', {}, swatch, `${PART_NAMES[part]} `, value);
    return { part, value, entry, fill: element('span', { class: `fill part-${part}` }) };
  });
  const total = element('span');
  const cached = element('p', { class: 'cached' });
  const shortfall = element('span');
  const raise = button('link', () => postAction('chooseContextShare'), 'Raise its share');
  const note = element('p', { class: 'shortfall' }, shortfall, ' ', raise);
  const root = element(
    'div',
    { class: 'meter muted', role: 'group', 'aria-label': 'Next request' },
    element('div', { class: 'meter-bar', 'aria-hidden': 'true' }, ...segments.map(({ fill }) => fill)),
    element('ul', { class: 'legend' }, ...segments.map(({ entry }) => entry)),
    element(
      'p',
      { class: 'total' },
      total,
      button('link', () => postAction('showRequest'), 'Show request'),
    ),
    cached,
    note,
  );
  return {
    root,
    update(state) {
      root.hidden = !state.meter;
      if (!state.meter) return;
      const figures = meterFigures(state.meter, state.sidebarBudget);
      for (const { part, fill, value } of segments) {
        fill.style.width = `${figures.percent(part)}%`;
        fill.hidden = state.meter[part] === 0;
        fill.title = `${PART_NAMES[part]}: ${figures.count(part)} tokens`;
        setText(value, figures.count(part));
      }
      setText(total, figures.total);
      setText(cached, cacheNote(state.usage));
      cached.hidden = cached.textContent === '';
      setText(shortfall, figures.shortfall ?? '');
      note.hidden = figures.shortfall === undefined;
      raise.hidden = !figures.canRaise;
    },
  };
}

/** Empty unless the server reports its cache. */
export function cacheNote(usage: ChatState['usage']): string {
  if (usage?.cachedTokens === undefined) return '';
  return `Last request: ${grouped(usage.cachedTokens)} of ${grouped(usage.inputTokens)} tokens cached`;
}

export interface MeterFigures {
  /** The part's width, as a percentage of the bar. */
  readonly percent: (part: MeterPart) => number;
  readonly count: (part: MeterPart) => string;
  readonly total: string;
  /** A note that the files get fewer tokens in the chat than in the sidebar. */
  readonly shortfall?: string;
  readonly canRaise: boolean;
}

export function meterFigures(meter: Meter, sidebarBudget: number): MeterFigures {
  const { window, contextBudget, exact } = meter;
  const used = sum(METER_PARTS.map((part) => meter[part]));
  // Rounding alone can make the two differ by a few tokens, which is not worth a note.
  const short = contextBudget < sidebarBudget * 0.99;
  return {
    percent: (part) => (100 * meter[part]) / Math.max(window, used, 1),
    count: (part) => approximate(compact(meter[part]), exact || part === 'reply' || meter[part] === 0),
    total: `${approximate(grouped(used), exact)} of ${grouped(window)} tokens`,
    shortfall: short
      ? `Context gets up to ${grouped(contextBudget)} tokens here, below the sidebar's ${grouped(sidebarBudget)}.`
      : undefined,
    canRaise: short && contextBudget < window * MAX_CONTEXT_SHARE * 0.99,
  };
}
