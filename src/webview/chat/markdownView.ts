import { type Component, element } from '../dom';
import { flashConfirmation } from './controls';
import type { Highlighter } from './highlight';
import { post } from './host';
import { markdownHtml } from './markdown';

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
