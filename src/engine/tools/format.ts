import { plural } from '../model/numbers';
import { safeName } from '../render/layout';
import type { Item } from '../text/item';

const SNIPPET_LENGTH = 120;

/** Of a long line, so much is shown before the place that matters. */
const LENGTH_BEFORE_COLUMN = 30;

/** A short piece of `text` on one line, with the character at `column` in it. */
export function snippet(text: string, column = 0): string {
  const start =
    column > SNIPPET_LENGTH / 2 && text.trim().length > SNIPPET_LENGTH ? column - LENGTH_BEFORE_COLUMN : 0;
  const window = text.slice(start).trimStart();
  const shown = window
    .slice(0, SNIPPET_LENGTH)
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ')
    .trimEnd();
  return `${start > 0 ? '…' : ''}${shown}${window.trimEnd().length > SNIPPET_LENGTH ? '…' : ''}`;
}

export function titleOf({ path, document }: Item): string {
  return `${safeName(path)} (${plural(document.lineCount, 'line')})`;
}
