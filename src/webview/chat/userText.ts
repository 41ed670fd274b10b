import { plural } from '../../engine/model/numbers';
import { button, element, type Part, setText } from '../dom';

const FOLDED_LINES = 8;
const FOLDED_CHARACTERS = 800;

/** The user's words as plain text. Of a huge paste only the start is in the page until it is opened. */
export function userText(): Part<string> {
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
    const long = lines.length > 2 * FOLDED_LINES || text.length > 2 * FOLDED_CHARACTERS;
    const start = lines.slice(0, FOLDED_LINES).join('\n').slice(0, FOLDED_CHARACTERS);
    const size =
      lines.length > FOLDED_LINES ? plural(lines.length, 'line') : plural(text.length, 'character');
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
