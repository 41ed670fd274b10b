import { BUILT_IN_PROMPTS } from '../prompts/builtIn';

/** Instructions for the model: a text, the URI of a file that holds one, or the name of a prompt file. */
export type Prompt = { readonly text: string } | { readonly uri: string } | { readonly name: string };

/** The user's own texts, by name. */
export type OwnPrompts = Readonly<Record<string, string>>;

export const PROMPT_FILE_ENDING = '.prompt.md';

const BUILT_IN = new Map(Object.entries(BUILT_IN_PROMPTS));

/**
 * An id is the name of one of the user's own, a built-in id, or a prompt file's name, the first winning.
 * With its ending, as in `review.prompt.md`, a file's name differs from a built-in id.
 */
export function promptFor(id: string, own: OwnPrompts = {}): Prompt {
  const text = Object.hasOwn(own, id) ? own[id] : BUILT_IN.get(id)?.text;
  return text === undefined ? { name: withoutEnding(id) } : { text };
}

export function promptLabel(id: string, own: OwnPrompts = {}): string {
  return Object.hasOwn(own, id) ? id : (BUILT_IN.get(id)?.label ?? withoutEnding(id));
}

export function withoutEnding(fileName: string): string {
  return fileName.endsWith(PROMPT_FILE_ENDING) ? fileName.slice(0, -PROMPT_FILE_ENDING.length) : fileName;
}
