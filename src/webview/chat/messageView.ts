import type { AssistantMessage } from '../../engine/chat/conversation';
import { mayHaveEdits } from '../../engine/edits/mayHaveEdits';
import { plural } from '../../engine/model/numbers';
import { button, type Component, element, icon, setText } from '../dom';
import { disclosure, flashConfirmation, iconButton, listRenderer, post, postAction } from './controls';
import type { Highlighter } from './highlight';
import { markdownHtml } from './markdown';
import { answerArchive, answerStepper } from './otherAnswers';
import type { Row, ToolUse } from './rows';

const UNFINISHED_LABELS: Record<NonNullable<AssistantMessage['unfinished']>, string> = {
  stopped: 'Stopped before the end',
  broken: 'Broke off before the end',
  length: 'Cut off at the reply limit',
};

const COLLAPSED_LINES = 8;
const COLLAPSED_CHARACTERS = 800;

export function messageView({ role, index }: Row, highlight: Highlighter): Component<Row> {
  let shown: Row | undefined;
  const body = role === 'user' ? userText() : markdownView(highlight);
  const tools = element('div', { class: 'tool-uses' });
  const showTools = listRenderer(tools, toolUse);
  const reason = element('span');
  const unfinished = element('p', { class: 'unfinished muted' }, icon('warning'), reason);
  const pin = iconButton('pin', 'Pin message', () => post({ type: 'pin', index, pinned: !shown?.pinned }));
  const copy = iconButton('copy', 'Copy message', () => {
    post({ type: 'copy', text: shown?.text ?? '' });
    flashConfirmation(copy);
  });
  const retry = iconButton('refresh', 'Retry', () => postAction('retry'));
  const apply = button(
    'button secondary apply',
    () => post({ type: 'apply', text: shown?.text ?? '' }),
    'Apply',
  );
  apply.title = "Review this answer's edits, and apply them";
  const stepper = answerStepper();
  const archive = answerArchive(() => markdownView(highlight));
  const actions = element('div', { class: 'message-actions' }, stepper.root, apply, pin, copy, retry);
  const label = role === 'user' ? 'You' : 'Assistant';
  const root = element(
    'article',
    { class: role, 'aria-label': label },
    body.root,
    unfinished,
    actions,
    tools,
    archive.root,
  );

  return {
    root,
    update(row) {
      if (shown && sameRow(shown, row)) return;
      shown = row;
      body.update(row.text);
      showTools(row.tools);
      stepper.update(row);
      archive.update(row);
      setText(reason, row.unfinished ? UNFINISHED_LABELS[row.unfinished] : '');
      unfinished.hidden = !row.unfinished;
      actions.hidden = row.streaming || (row.text === '' && !row.retry && !row.others);
      retry.hidden = !row.retry;
      apply.hidden = role === 'user' || row.streaming || !mayHaveEdits(row.text);
      pin.ariaPressed = String(row.pinned);
      pin.title = row.pinned ? 'Unpin message' : 'Pin message, so that every request carries it';
      pin.replaceChildren(icon(row.pinned ? 'pinned' : 'pin'));
      root.classList.toggle('pinned', row.pinned);
      root.classList.toggle('last', row.retry || (row.canStep && !!row.others));
    },
  };
}

function sameRow(a: Row, b: Row): boolean {
  const fields = ['text', 'pinned', 'unfinished', 'streaming', 'retry', 'canStep'] as const;
  return (
    fields.every((field) => a[field] === b[field]) &&
    a.others?.position === b.others?.position &&
    a.others?.answers.length === b.others?.answers.length &&
    a.tools.length === b.tools.length &&
    a.tools.every(({ input, result }, at) => input === b.tools[at]?.input && result === b.tools[at].result)
  );
}

function toolUse({ name, input, result }: ToolUse): HTMLElement {
  const line = [
    element('span', { class: 'tool-name' }, name),
    ' ',
    element('span', { class: 'ellipsis', title: input }, input),
  ];
  return disclosure('tool-use', line, element('pre', {}, result));
}

/** The user's message as plain text. Of a long one, only the start is in the page until it is expanded. */
function userText(): Component<string> {
  let text = '';
  let open = false;
  const words = element('div', { class: 'plain' });
  const toggle = button('link more', () => {
    open = !open;
    show();
    if (!open) toggle.scrollIntoView({ block: 'nearest' });
  });

  function show(): void {
    const lines = text.split('\n');
    const long = lines.length > 2 * COLLAPSED_LINES || text.length > 2 * COLLAPSED_CHARACTERS;
    const start = lines.slice(0, COLLAPSED_LINES).join('\n').slice(0, COLLAPSED_CHARACTERS);
    const size =
      lines.length > COLLAPSED_LINES ? plural(lines.length, 'line') : plural(text.length, 'character');
    setText(words, long && !open ? `${start.replace(/\p{Surrogate}$/u, '')} …` : text);
    setText(toggle, open ? 'Show less' : `Show all ${size}`);
    toggle.hidden = !long;
    toggle.ariaExpanded = String(open);
  }

  return {
    root: element('div', { class: 'bubble' }, words, toggle),
    update(next) {
      if (next === text) return;
      text = next;
      show();
    },
  };
}

/** Renders Markdown. Streamed text is patched in, which preserves the selection, focus and scroll positions. */
export function markdownView(highlight: Highlighter): Component<string> {
  const root = element('div', { class: 'markdown' });
  root.addEventListener('click', activate);
  root.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && event.target instanceof HTMLAnchorElement) activate(event);
  });
  let shown = '';
  return {
    root,
    update(text) {
      if (text === shown) return;
      shown = text;
      const template = element('template');
      template.innerHTML = markdownHtml(text, highlight);
      patchChildren(root, template.content);
    },
  };
}

function activate({ target }: Event): void {
  const control = target instanceof Element && target.closest<HTMLElement>('[data-url], [data-action]');
  if (!control) return;
  const { url, action } = control.dataset;
  if (url !== undefined) post({ type: 'openLink', url });
  if (action === 'copy' || action === 'insert') {
    post({ type: action, text: control.closest('.code-block')?.querySelector('code')?.textContent ?? '' });
    if (action === 'copy') flashConfirmation(control);
  }
}

function patchChildren(parent: Node, wanted: Node): void {
  const before = [...parent.childNodes];
  const after = [...wanted.childNodes];
  for (const [index, next] of after.entries()) {
    const node = before[index];
    if (!node) parent.appendChild(next);
    else if (!node.isEqualNode(next)) patch(node, next);
  }
  for (const node of before.slice(after.length)) node.remove();
}

function patch(node: ChildNode, next: ChildNode): void {
  if (node instanceof Text && next instanceof Text && next.data.startsWith(node.data)) {
    node.appendData(next.data.slice(node.length));
  } else if (node.cloneNode().isEqualNode(next.cloneNode())) patchChildren(node, next);
  else node.replaceWith(next);
}
