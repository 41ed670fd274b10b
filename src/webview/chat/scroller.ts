import type { ChatState } from '../chatMessages';
import { element, type Component } from '../dom';
import { iconButton } from './controls';

const NEAR_END_PIXELS = 8;

/** Stays scrolled to the end of the conversation until the user scrolls up or expands something. */
export function scroller(
  ...children: readonly Node[]
): Component<ChatState> & { readonly toEnd: () => void } {
  const content = element('div', { class: 'column' }, ...children);
  const view = element(
    'div',
    { class: 'scroller', tabindex: '0', role: 'group', 'aria-label': 'Chat' },
    content,
  );
  const jump = iconButton('arrow-down', 'Scroll to the end', () => {
    toEnd();
    view.focus();
  });
  jump.classList.add('jump');
  jump.hidden = true;
  let following = true;
  let lastTop = 0;
  let id: string | undefined;

  function atEnd(): boolean {
    return view.scrollHeight - view.scrollTop - view.clientHeight <= NEAR_END_PIXELS;
  }

  function toEnd(): void {
    following = true;
    view.scrollTop = view.scrollHeight;
    lastTop = view.scrollTop;
    jump.hidden = true;
  }

  function onScroll(): void {
    if (atEnd()) following = true;
    else if (view.scrollTop < lastTop) following = false;
    lastTop = view.scrollTop;
    jump.hidden = following;
  }

  view.addEventListener('scroll', onScroll);
  view.addEventListener('click', ({ target }) => {
    if (target instanceof Element && target.closest('summary, [aria-expanded]')) following = false;
  });
  const resizes = new ResizeObserver(() => (following ? toEnd() : onScroll()));
  resizes.observe(content);
  resizes.observe(view);

  return {
    root: element('main', {}, view, jump),
    toEnd,
    update(state) {
      if (state.id !== id) toEnd();
      id = state.id;
    },
  };
}
