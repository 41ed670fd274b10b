/** A piece of a page that is built once and then updated in place, which preserves focus and scroll position. */
export interface Component<State> {
  readonly root: HTMLElement;
  readonly update: (state: State) => void;
}

/** Strings become text nodes, so a file's name or a task is never read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Readonly<Record<string, string>> = {},
  ...children: readonly (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function icon(codicon: string): HTMLElement {
  return element('span', { class: `codicon codicon-${codicon}`, 'aria-hidden': 'true' });
}

/** Disable the button with `aria-disabled`: the `disabled` attribute would drop the keyboard's focus. */
export function button(
  className: string,
  onClick: () => void,
  ...children: readonly (Node | string)[]
): HTMLButtonElement {
  const node = element('button', { type: 'button', class: className }, ...children);
  node.addEventListener('click', () => {
    if (node.ariaDisabled !== 'true') onClick();
  });
  return node;
}

/** Leaves equal text alone, so a selection survives and a screen reader does not repeat itself. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}
