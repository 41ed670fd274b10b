import type { ChatState } from '../chatMessages';
import { button, element, setText, type Part } from '../dom';
import { act } from './host';
import { METER_PARTS, meterFigures, type MeterPart } from './meterFigures';

const NAMES: Record<MeterPart, string> = {
  instructions: 'Instructions',
  summary: 'Summary',
  context: 'Context',
  history: 'History',
  tools: 'Tools',
  reply: 'Reply reserve',
};

/** The next request as a bar of the model's window. Its legend says the same in words. */
export function meter(): Part<ChatState> {
  const segments = METER_PARTS.map((part) => {
    const value = element('span', { class: 'legend-value' });
    const swatch = element('span', { class: `swatch part-${part}` });
    const entry = element('li', {}, swatch, `${NAMES[part]} `, value);
    return { part, value, entry, fill: element('span', { class: `fill part-${part}` }) };
  });
  const total = element('span');
  const shortfall = element('span');
  const raise = button('link', () => act('chooseContextShare'), 'Raise its share');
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
      button('link', () => act('showRequest'), 'Show request'),
    ),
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
        fill.title = `${NAMES[part]}: ${figures.count(part)} tokens`;
        setText(value, figures.count(part));
      }
      setText(total, figures.total);
      setText(shortfall, figures.shortfall ?? '');
      note.hidden = figures.shortfall === undefined;
      raise.hidden = !figures.canRaise;
    },
  };
}
