const MAX_TYPED_LENGTH = 5_000;
const TYPED_EDGE_LENGTH = 500;
/** Indented or quoted lines, comments, and lines that end as code does. */
const PASTED_LINE = /^(?: {4}|\t|\s*(?:>|\/\/|\/\*|\*\s.*\*\/|#|--|at )).*$|^.*[{};]\s*$/gm;

/** The part of a message that the user typed: no code, and of a very long message only its two ends. */
export function withoutPastedText(message: string): string {
  const text = message.replace(/(`{3,}|~{3,})[^]*?(\1|$)/g, '\n');
  if (text.length <= MAX_TYPED_LENGTH) return text.replace(PASTED_LINE, '');
  const head = text.slice(0, TYPED_EDGE_LENGTH).replace(/[^\n.!?]*$/, '');
  const tail = text.slice(-TYPED_EDGE_LENGTH).replace(/^[^\n.!?]*[.!?]?/, '');
  return `${head}\n${tail}`.replace(PASTED_LINE, '');
}
