const LONGEST_TYPED = 5_000;
const AROUND_A_PASTE = 500;
/** Indented or quoted lines, comments, and lines that end as code does. */
const PASTED_LINE = /^(?: {4}|\t|\s*(?:>|\/\/|\/\*|\*\s.*\*\/|#|--|at )).*$|^.*[{};]\s*$/gm;

/** What the user wrote, as opposed to pasted: no code, and of a very long message only its first and last lines. */
export function ownWords(message: string): string {
  const text = message.replace(/(`{3,}|~{3,})[^]*?(\1|$)/g, '\n');
  if (text.length <= LONGEST_TYPED) return text.replace(PASTED_LINE, '');
  const head = text.slice(0, AROUND_A_PASTE).replace(/[^\n.!?]*$/, '');
  const tail = text.slice(-AROUND_A_PASTE).replace(/^[^\n.!?]*[.!?]?/, '');
  return `${head}\n${tail}`.replace(PASTED_LINE, '');
}
