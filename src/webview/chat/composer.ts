import type { ChatState, FromChatPanel } from '../chatMessages';
import { button, type Component, element, icon, setText } from '../dom';
import { iconButton, listRenderer, post, postAction } from './controls';
import { backUpDraft } from './draftBackup';

/** For this long after an edit, a message from the extension host may have crossed it on the way. */
const IN_FLIGHT_MS = 300;

interface Composer extends Component<ChatState> {
  readonly setDraft: (text: string) => void;
  readonly clarify: (choice?: number) => void;
  readonly focus: () => void;
}

/** The message box, with the model picker, the mode toggles and the Send button. */
export function composer(onSend: () => void): Composer {
  const box = element('textarea', {
    rows: '1',
    'aria-label': 'Message',
    placeholder: 'Ask about your files',
  });
  const choices = modelAndModes();
  const submit = iconButton('arrow-up', 'Send', () => (busy ? postAction('stop') : send()));
  submit.classList.add('submit');
  let busy = false;
  let chatId = '';
  let sent: string | undefined;
  let editedAt = -Infinity;

  // The first click turns Send into Stop, so the second of a double click must do nothing.
  submit.addEventListener('click', (event) => event.detail > 1 && event.stopImmediatePropagation(), true);
  box.addEventListener('input', onEdit);
  box.addEventListener('blur', () => (editedAt = -Infinity));
  box.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) send();
  });

  /** Posts at once, since a reload gives the page no time to. */
  function onEdit(): void {
    editedAt = performance.now();
    const edit = { text: box.value, time: Date.now() };
    backUpDraft({ chatId, ...edit });
    post({ type: 'draft', ...edit });
    updateSubmitButton();
  }

  function send(): void {
    if (!busy && box.value.trim() !== '') submitDraft({ type: 'send', text: box.value });
  }

  /** The text stays in the box until the extension host confirms that it is in the conversation. */
  function submitDraft(message: FromChatPanel): void {
    editedAt = -Infinity;
    sent = box.value;
    post(message);
    box.focus();
    onSend();
  }

  function updateSubmitButton(): void {
    submit.ariaDisabled = String(!busy && box.value.trim() === '');
    const label = busy ? 'Stop' : 'Send';
    if (submit.ariaLabel === label) return;
    submit.title = submit.ariaLabel = label;
    submit.replaceChildren(icon(busy ? 'debug-stop' : 'arrow-up'));
  }

  return {
    root: element(
      'div',
      { class: 'composer' },
      box,
      element('div', { class: 'composer-bar' }, choices.root, submit),
    ),
    focus: () => box.focus(),
    clarify: (choice) => submitDraft({ type: 'clarify', choice }),
    setDraft(replacement) {
      const unsaved = performance.now() - editedAt < IN_FLIGHT_MS;
      const text = draftAfter({ text: box.value, sent, unsaved }, replacement);
      sent = undefined;
      if (box.value !== text) box.value = text;
      if (text === replacement) updateSubmitButton();
      else onEdit();
    },
    update(state) {
      busy = state.busy;
      chatId = state.id;
      choices.update(state);
      updateSubmitButton();
    },
  };
}

function modelAndModes(): Component<ChatState> {
  const name = element('span', { class: 'ellipsis' });
  const model = button('tool model', () => postAction('chooseModel'), name, icon('chevron-down'));
  const concise = button('tool toggle', () => postAction('toggleConcise'), 'Concise');
  const mapFirst = button('tool toggle', () => postAction('toggleMetadataFirst'), 'Map first');
  concise.title = 'Start with the answer, and drop filler';
  mapFirst.title = 'Send only a map of the files, and let the model choose what to read';
  return {
    root: element('div', { class: 'chat-choices' }, model, concise, mapFirst),
    update(state) {
      setText(name, state.modelName ?? 'No model');
      model.title = model.ariaLabel = `Model: ${state.modelName ?? 'none'}`;
      concise.ariaPressed = String(state.concise);
      mapFirst.ariaPressed = String(state.metadataFirst);
    },
  };
}

export interface Draft {
  readonly text: string;
  /** The text that was sent, until the extension host confirms it. */
  readonly sent?: string;
  /** Edited so lately that the extension host may not have seen it. */
  readonly unsaved: boolean;
}

/** The input box's text once the host has asked for `replacement`. Typing that the host has not seen is kept. */
export function draftAfter({ text, sent, unsaved }: Draft, replacement: string): string {
  if (text === '' || text === sent) return replacement;
  if (sent !== undefined && replacement === '') {
    return text.startsWith(sent) ? text.slice(sent.length).trimStart() : text;
  }
  if (!unsaved) return replacement;
  return text.startsWith(replacement) ? text : `${replacement}\n${text}`;
}

/** A question about the draft, such as which file it means, with a button for each answer. */
export function clarification(answer: (choice?: number) => void): Component<ChatState> {
  const question = element('span', { id: 'question' });
  const choices = element('div', { class: 'choices' });
  const showChoices = listRenderer(choices, (choice: string, index) =>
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
