import type { ChatState, ToChatPanel } from '../chatMessages';
import { element } from '../dom';
import { clarification, composer } from './composer';
import { post } from './controls';
import { backedUpDraft } from './draftBackup';
import { header } from './header';
import { meter } from './meter';
import { scroller } from './scroller';
import { emptyState, transcript, turnStatus } from './transcript';

const chatHeader = header();
const empty = emptyState();
const log = transcript();
const status = turnStatus();
const scroll = scroller(empty.root, log.root, status.root);
const input = composer(scroll.toEnd);
const question = clarification(input.clarify);
const usage = meter();
const components = [chatHeader, empty, log, status, question, input, usage, scroll];

let state: ChatState | undefined;
let frame: number | undefined;

window.addEventListener('message', ({ data }: MessageEvent<ToChatPanel>) => {
  if (data.type === 'draft') return input.setDraft(data.text);
  if (data.type === 'state') state = data.state;
  else if (state && data.type === 'silence') state = { ...state, silentSeconds: data.seconds };
  else if (state && data.type === 'text')
    state = { ...state, streaming: state.streaming + data.text, silentSeconds: 0 };
  frame ??= requestAnimationFrame(render);
});

// The editor focuses the page, not a control in it, when the panel is revealed.
window.addEventListener('focus', () => {
  if (document.activeElement === document.body && !document.body.matches(':hover')) input.focus();
});

post({ type: 'ready', lastEdit: backedUpDraft() });

function render(): void {
  frame = undefined;
  if (!state) return;
  const first = !chatHeader.root.isConnected;
  if (first) {
    const footer = element('footer', { class: 'column' }, question.root, input.root, usage.root);
    document.body.append(chatHeader.root, scroll.root, footer);
  }
  const focused = document.activeElement;
  for (const component of components) component.update(state);
  // When the focused control disappears, as Retry does, focus moves to the input box.
  if (document.hasFocus() && (first || focused?.checkVisibility() === false)) input.focus();
}
