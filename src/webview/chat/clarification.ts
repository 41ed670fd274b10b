import type { ChatState } from '../chatMessages';
import { button, element, icon, setText, type Part } from '../dom';
import { listIn } from './controls';

export function clarification(answer: (choice?: number) => void): Part<ChatState> {
  const question = element('span', { id: 'question' });
  const choices = element('div', { class: 'choices' });
  const showChoices = listIn(choices, (choice: string, index) =>
    button('button secondary', () => answer(index), choice),
  );
  const card = element(
    'div',
    { class: 'clarification', role: 'group', 'aria-labelledby': 'question' },
    element('p', { class: 'remark' }, icon('question'), question),
    choices,
    button('link', () => answer(), 'Send anyway'),
  );
  return {
    root: element('div', { 'aria-live': 'polite' }, card),
    update({ clarification: asked }) {
      card.hidden = !asked;
      setText(question, asked?.question ?? '');
      showChoices(asked?.choices ?? []);
    },
  };
}
