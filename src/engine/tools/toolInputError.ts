/** Ends a tool call. The message is its result: one line that tells the model what to do instead. */
export class Mistake extends Error {}

const LONGEST_QUOTE = 120;

/** What a model sent, on one short line. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}
