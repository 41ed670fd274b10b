import type { ChatState, FromChatPanel } from '../chatMessages';
import { button, element, icon, type Part, setText } from '../dom';
import { iconButton, listIn } from './controls';
import { act, post } from './host';

const PAUSE_MILLISECONDS = 300;

interface Composer extends Part<ChatState> {
  readonly setDraft: (text: string) => void;
  readonly clarify: (choice?: number) => void;
  readonly focus: () => void;
}

export function composer(onSend: () => void): Composer {
  const box = element('textarea', {
    rows: '1',
    'aria-label': 'Message',
    placeholder: 'Ask about your files',
  });
  const choices = chatChoices();
  const submit = iconButton('arrow-up', 'Send', () => (busy ? act('stop') : send()));
  submit.classList.add('submit');
  let busy = false;
  let sent: string | undefined;
  let pause: number | undefined;

  box.addEventListener('input', edited);
  box.addEventListener('blur', save);
  box.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) send();
  });

  function edited(): void {
    clearTimeout(pause);
    pause = setTimeout(save, PAUSE_MILLISECONDS);
    showSubmit();
  }

  function save(): void {
    if (pause !== undefined) post({ type: 'draft', text: box.value });
    clearTimeout(pause);
    pause = undefined;
  }

  function send(): void {
    if (!busy && box.value.trim() !== '') handOver({ type: 'send', text: box.value });
  }

  /** The text stays in the box until the host says that it has joined the conversation. */
  function handOver(message: FromChatPanel): void {
    save();
    sent = box.value;
    post(message);
    box.focus();
    onSend();
  }

  function showSubmit(): void {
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
    clarify: (choice) => handOver({ type: 'clarify', choice }),
    setDraft(replacement) {
      const text = draftAfter({ text: box.value, sent, unsaved: pause !== undefined }, replacement);
      sent = undefined;
      if (box.value !== text) box.value = text;
      if (text === replacement) showSubmit();
      else edited();
    },
    update(state) {
      busy = state.busy;
      choices.update(state);
      showSubmit();
    },
  };
}

function chatChoices(): Part<ChatState> {
  const name = element('span', { class: 'ellipsis' });
  const model = button('tool model', () => act('chooseModel'), name, icon('chevron-down'));
  const concise = button('tool toggle', () => act('toggleConcise'), 'Concise');
  const mapFirst = button('tool toggle', () => act('toggleMetadataFirst'), 'Map first');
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
  /** What was sent and has yet to join the conversation. */
  readonly sent?: string;
  /** Typed since the host last heard of it. */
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
