import { plural } from '../../engine/model/numbers';
import type { ChatState } from '../chatMessages';
import { button, type Component, element, icon, setText } from '../dom';
import { iconButton, listRenderer, post, postAction } from './controls';

/** Shows what every request carries: the objective, the constraints and the pinned messages. */
export function header(): Component<ChatState> {
  const objective = objectiveBox();
  const constraints = element('ul', { class: 'constraints', 'aria-label': 'Constraints' });
  const showConstraints = listRenderer(constraints, constraint);
  const count = element('span');
  let pinClicks = 0;
  const pins = button('tool pins', showNextPinned, icon('pinned'), count);
  const bar = element(
    'div',
    { class: 'header-bar' },
    icon('target'),
    objective.root,
    pins,
    iconButton('add', 'New Chat', () => postAction('newChat')),
    iconButton('history', 'Earlier Chats', () => postAction('openConversation')),
  );

  function showNextPinned(): void {
    const pinned = document.querySelectorAll('article.pinned');
    pinned[pinClicks++ % pinned.length]?.scrollIntoView({ block: 'start' });
  }

  return {
    root: element('header', {}, element('div', { class: 'column' }, bar, constraints)),
    update(state) {
      const { conversation } = state;
      const pinned = conversation.messages.filter((message) => message.role !== 'tool' && message.pinned);
      objective.update(state);
      showConstraints(conversation.constraints);
      constraints.hidden = conversation.constraints.length === 0;
      pins.hidden = pinned.length === 0;
      pins.ariaLabel = plural(pinned.length, 'pinned message');
      pins.title = `${pins.ariaLabel}. Go to the next one.`;
      setText(count, String(pinned.length));
    },
  };
}

function constraint(text: string): HTMLElement {
  const remove = iconButton('close', `Remove constraint: ${text}`, () =>
    post({ type: 'removeConstraint', text }),
  );
  remove.title = 'Remove constraint';
  const title = 'A constraint: every request carries it';
  return element('li', {}, icon('shield'), element('span', { class: 'constraint', title }, text), remove);
}

/** Enter or leaving the box saves the objective, and Escape discards the edit. */
function objectiveBox(): Component<ChatState> {
  const root = element('textarea', {
    class: 'objective',
    rows: '1',
    'aria-label': 'Objective',
    placeholder: 'Objective',
    title: 'The objective: every request carries it. Your first message sets it, unless you do.',
  });
  let stored = '';
  let id: string | undefined;
  let edited = false;

  function save(): void {
    if (edited) post({ type: 'setObjective', text: root.value.trim() });
    edited = false;
  }

  root.addEventListener('input', () => (edited = true));
  root.addEventListener('blur', save);
  root.addEventListener('keydown', (event) => {
    if (event.isComposing) return;
    if (event.key === 'Escape') {
      root.value = stored;
      edited = false;
    } else if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      save();
    }
  });

  return {
    root,
    update(state) {
      const { objective } = state.conversation;
      if (state.id !== id) edited = false;
      if (!edited && (state.id !== id || objective !== stored)) root.value = objective;
      stored = objective;
      id = state.id;
    },
  };
}
