import type { ChatAction, FromChatPanel } from '../chatMessages';
import { button, element, icon } from '../dom';

const CONFIRMATION_MS = 1_200;

export function iconButton(codicon: string, label: string, onClick: () => void): HTMLButtonElement {
  const node = button('tool', onClick, icon(codicon));
  node.title = node.ariaLabel = label;
  return node;
}

/** Shows a tick in place of the button's icon for a moment. */
export function flashConfirmation(control: Element): void {
  control.classList.add('done');
  setTimeout(() => control.classList.remove('done'), CONFIRMATION_MS);
}

/** A line that expands to show `content`. */
export function disclosure(className: string, line: readonly (Node | string)[], content: Node): HTMLElement {
  const summary = element('summary', {}, icon('chevron-right'), ...line);
  return element('details', { class: className }, summary, content);
}

/** Rebuilds `parent`'s children only when the data differs, so focus and selection survive other updates. */
export function listRenderer<Item>(
  parent: Element,
  build: (item: Item, index: number) => Node,
): (items: readonly Item[]) => void {
  let renderedKey = '[]';
  return (items: readonly Item[]): void => {
    const key = JSON.stringify(items);
    if (key !== renderedKey) parent.replaceChildren(...items.map(build));
    renderedKey = key;
  };
}

const host = acquireVsCodeApi();

export function post(message: FromChatPanel): void {
  host.postMessage(message);
}

export function postAction(action: ChatAction): void {
  post({ type: 'action', action });
}
