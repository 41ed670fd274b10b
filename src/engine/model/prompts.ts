/** Instructions for the model: a text, the URI of a file that holds one, or the name of a prompt file. */
export type Prompt =
  | { readonly text: string; readonly unlessFile?: string }
  | { readonly uri: string }
  | { readonly name: string };

/** The texts of the prompts that the user defined in the settings, by name. */
export type CustomPrompts = Readonly<Record<string, string>>;

export const PROMPT_FILE_ENDING = '.prompt.md';

/**
 * Resolves an id: first as a custom prompt's name, then as a built-in id, and else as a prompt file's name. An id
 * with the suffix, such as `review.prompt.md`, reaches a file that is named like a built-in prompt.
 */
export function promptFor(id: string, custom: CustomPrompts = {}): Prompt {
  const text = Object.hasOwn(custom, id) ? custom[id] : BUILT_IN.get(id)?.text;
  if (text === undefined) return { name: promptNameOf(id) };
  // Saved sets and scripts may mean a prompt file by this id, which version 0.1.0 did not have built in.
  return id === 'edit' && !Object.hasOwn(custom, id) ? { text, unlessFile: id } : { text };
}

/** The review prompt asks for the line of each finding, which a model cannot count. */
export function asksForLineNumbers(prompt: Prompt): boolean {
  return 'text' in prompt && prompt.text === BUILT_IN_PROMPTS.review.text;
}

export function promptLabel(id: string, custom: CustomPrompts = {}): string {
  return Object.hasOwn(custom, id) ? id : (BUILT_IN.get(id)?.label ?? promptNameOf(id));
}

export function promptNameOf(fileName: string): string {
  return fileName.endsWith(PROMPT_FILE_ENDING) ? fileName.slice(0, -PROMPT_FILE_ENDING.length) : fileName;
}

export const BUILT_IN_PROMPTS = {
  review: {
    label: 'Review',
    text:
      'Review this code. If there is a diff, review the change and use the files as background. ' +
      'Report bugs, security risks and missing tests, the most serious first. For each, give the file and ' +
      'line, what goes wrong and when, and a fix. Skip matters of taste. If you find nothing, say so.',
  },
  explain: {
    label: 'Explain',
    text:
      'Explain this code to a programmer who is new to it. Start with what it is for, then follow the main ' +
      'flow, naming files and functions. End with what is surprising or easy to get wrong.',
  },
  bug: {
    label: 'Find the Bug',
    text:
      'Find the root cause of the problem, not its symptom. Point to the lines that show it, and propose the ' +
      'smallest fix. If the evidence does not settle it, give the likeliest causes and how to tell them apart.',
  },
  tests: {
    label: 'Write Tests',
    text:
      'Write tests for this code, in the framework and style that the project uses. Test behaviour through ' +
      'its public interface: the main cases, the edges and the errors. Give complete code that runs, and ' +
      'name any bug that you notice instead of asserting it.',
  },
  edit: {
    label: 'Edit',
    text:
      "Give each change as a search/replace block under its file's path:\n\n" +
      'path/to/file\n```\n<<<<<<< SEARCH\nthe lines as they are now\n=======\nthe new lines\n>>>>>>> REPLACE\n```\n\n' +
      'Copy the search exactly, with its indentation and without line numbers, and with enough lines to match in ' +
      'one place only. Keep blocks small. An empty search creates a file. Never search across omitted lines or ' +
      'guess at them: ask for them instead.',
  },
  concise: {
    label: 'Concise Answers',
    text:
      'Start with the answer. No preamble, no recap and no closing offer. ' +
      'Show only the code that changes.',
  },
} as const satisfies Record<string, { readonly label: string; readonly text: string }>;

const BUILT_IN = new Map(Object.entries(BUILT_IN_PROMPTS));
