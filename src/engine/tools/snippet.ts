const LENGTH = 120;
/** Of a long line, so much is shown before the place that matters. */
const BEFORE = 30;

/** A short piece of `text` on one line, with the character at `place` in it. */
export function snippet(text: string, place = 0): string {
  const start = place > LENGTH / 2 && text.trim().length > LENGTH ? place - BEFORE : 0;
  const window = text.slice(start).trimStart();
  const shown = window
    .slice(0, LENGTH)
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ')
    .trimEnd();
  return `${start > 0 ? '…' : ''}${shown}${window.trimEnd().length > LENGTH ? '…' : ''}`;
}
