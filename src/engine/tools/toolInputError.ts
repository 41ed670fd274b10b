/** Ends a tool call. The message is its result: one line that tells the model what to do instead. */
export class ToolInputError extends Error {}

const MAX_QUOTE_LENGTH = 120;

/** What a model sent, on one short line. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text);
}
