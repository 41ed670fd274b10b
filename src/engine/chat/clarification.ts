import { ownWords } from './pastedText';

/** One short question to ask before any tokens are spent. */
export interface Clarification {
  readonly question: string;
  /** Each with the user's message as it would read with that answer. */
  readonly choices: readonly { readonly label: string; readonly message: string }[];
}

const FILE_NAME = /(?<![\w./\\@-])[\w@()[\]./-]*[\w\]]\.[a-z]\w{0,9}(?![\w/]|\.\w)/gi;
/** "every index.ts", "the two index.ts files": then all are meant, or none that could be chosen. */
const ALL_BEFORE =
  /\b(?:all|each|every|both|any|which|an?|new|create|root|top-level)(?: of)?(?: the| my| our)? \W?$/i;
const ALL_AFTER = /^\W? files\b/i;
/** "in web", "web/", "the web folder", "web's index.ts"; not the "test" of "write a test". */
const AS_A_PLACE =
  /(?<=\b(?:in|under|from|of|inside) (?:the )?\W?)[\w-]+|[\w-]+(?=\/|['’]s | (?:folder|directory|package|app)\b| \W?[\w-]+\.[a-z])/g;
const MOST_CHOICES = 8;

/** Where the message names a file that several selected ones could be, and says nothing that tells them apart. */
export function clarificationFor(
  message: string,
  selectedPaths: readonly string[],
): Clarification | undefined {
  const words = ownWords(message);
  for (const { 0: found, index } of words.matchAll(FILE_NAME)) {
    const name = found.replace(/^[([]+(?![^/]*[)\]])/, '');
    const candidates = selectedPaths.filter((path) => path === name || path.endsWith(`/${name}`));
    if (candidates.length < 2 || (name.includes('/') && candidates.includes(name))) continue;
    if (ALL_BEFORE.test(words.slice(0, index)) || ALL_AFTER.test(words.slice(index + found.length))) continue;
    if (isSingledOut(candidates, message)) continue;

    const mention = new RegExp(`(?<![\\w./-])${name.replace(/[^\w]/g, '\\$&')}(?![\\w/])`);
    const choices = candidates.slice(0, MOST_CHOICES).map((path) => ({
      label: path,
      message: message.replace(mention, () => (path === name ? `./${path}` : path)),
    }));
    return { question: `Which ${name} do you mean? ${candidates.length} are selected.`, choices };
  }
  return undefined;
}

/** Whether the message speaks of a folder that only one of the candidates is in. */
function isSingledOut(candidates: readonly string[], message: string): boolean {
  const said = new Set(message.toLowerCase().match(AS_A_PLACE));
  const owners = new Map<string, number>();
  for (const path of candidates) {
    for (const folder of new Set(path.toLowerCase().split('/').slice(0, -1))) {
      owners.set(folder, (owners.get(folder) ?? 0) + 1);
    }
  }
  return [...owners].some(([folder, count]) => count === 1 && folder.length > 1 && said.has(folder));
}
