import { withoutPastedText } from './pastedText';

/** One short question to ask before any tokens are spent. */
export interface Clarification {
  readonly question: string;
  /** Each with the user's message as it would read with that answer. */
  readonly choices: readonly { readonly label: string; readonly message: string }[];
}

const FILE_NAME = /(?<![\w./\\@-])[\w@()[\]./-]*[\w\]]\.[a-z]\w{0,9}(?![\w/]|\.\w)/gi;
/** "every index.ts", "a new index.ts", "the index.ts files": the user does not mean one selected file. */
const QUANTIFIER_BEFORE =
  /\b(?:all|each|every|both|any|which|an?|new|create|root|top-level)(?: of)?(?: the| my| our)? \W?$/i;
const PLURAL_AFTER = /^\W? files\b/i;
/** "in web", "web/", "the web folder", "web's index.ts"; not the "test" of "write a test". */
const FOLDER_MENTION =
  /(?<=\b(?:in|under|from|of|inside) (?:the )?\W?)[\w-]+|[\w-]+(?=\/|['’]s | (?:folder|directory|package|app)\b| \W?[\w-]+\.[a-z])/g;
const MAX_CHOICES = 8;

/** Asks which file is meant when a name matches several selected files and nothing tells them apart. */
export function clarificationFor(
  message: string,
  selectedPaths: readonly string[],
): Clarification | undefined {
  const typed = withoutPastedText(message);
  for (const { 0: found, index } of typed.matchAll(FILE_NAME)) {
    const name = found.replace(/^[([]+(?![^/]*[)\]])/, '');
    const candidates = selectedPaths.filter((path) => path === name || path.endsWith(`/${name}`));
    if (candidates.length < 2 || (name.includes('/') && candidates.includes(name))) continue;
    if (QUANTIFIER_BEFORE.test(typed.slice(0, index)) || PLURAL_AFTER.test(typed.slice(index + found.length)))
      continue;
    if (mentionsUniqueFolder(candidates, message)) continue;

    const mention = new RegExp(`(?<![\\w./-])${name.replace(/[^\w]/g, '\\$&')}(?![\\w/])`);
    const choices = candidates.slice(0, MAX_CHOICES).map((path) => ({
      label: path,
      message: message.replace(mention, () => (path === name ? `./${path}` : path)),
    }));
    return { question: `Which ${name} do you mean? ${candidates.length} are selected.`, choices };
  }
  return undefined;
}

/** Whether the message mentions a folder that holds only one of the candidates. */
function mentionsUniqueFolder(candidates: readonly string[], message: string): boolean {
  const mentioned = new Set(message.toLowerCase().match(FOLDER_MENTION));
  const filesPerFolder = new Map<string, number>();
  for (const path of candidates) {
    for (const folder of new Set(path.toLowerCase().split('/').slice(0, -1))) {
      filesPerFolder.set(folder, (filesPerFolder.get(folder) ?? 0) + 1);
    }
  }
  return [...filesPerFolder].some(
    ([folder, count]) => count === 1 && folder.length > 1 && mentioned.has(folder),
  );
}
