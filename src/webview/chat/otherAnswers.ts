import { plural } from '../../engine/model/numbers';
import { type Component, element, setText } from '../dom';
import { disclosure, iconButton, listRenderer, post } from './controls';
import type { Row } from './rows';

/** Steps through the answers to the last question. */
export function answerStepper(): Component<Row> {
  let position = 0;
  const step = (by: number) => (): void => post({ type: 'showAnswer', position: position + by });
  const previous = iconButton('chevron-left', 'Previous answer', step(-1));
  const next = iconButton('chevron-right', 'Next answer', step(1));
  const place = element('span', { class: 'muted', 'aria-live': 'polite' });
  const root = element(
    'div',
    { class: 'stepper', role: 'group', 'aria-label': 'Answers' },
    previous,
    place,
    next,
  );
  return {
    root,
    update({ others, canStep }) {
      root.hidden = !others || !canStep;
      if (!others) return;
      position = others.position;
      setText(place, `${position + 1} of ${others.answers.length + 1}`);
      previous.ariaDisabled = String(position === 0);
      next.ariaDisabled = String(position === others.answers.length);
    },
  };
}

/** The other answers to an earlier question, to read and copy from. */
export function answerArchive(textView: () => Component<string>): Component<Row> {
  const title = element('span');
  const list = element('div');
  const showTexts = listRenderer(list, (text: string) => {
    const view = textView();
    view.update(text);
    return element('div', { class: 'summary-text' }, view.root);
  });
  const root = disclosure('other-answers', [title], list);
  return {
    root,
    update({ others, canStep }) {
      const answers = canStep ? [] : (others?.answers ?? []);
      root.hidden = answers.length === 0;
      setText(title, `${plural(answers.length, 'other answer')}, not sent to the model`);
      showTexts(
        answers.map((messages) =>
          messages.flatMap(({ role, text }) => (role === 'assistant' ? text : [])).join('\n\n'),
        ),
      );
    },
  };
}
