import type { Model } from './model';

/**
 * The models that a search means, whatever it has between the parts of a name: "gpt 5" and "gpt5" find GPT-5. The
 * shortest names come first. If no name has the words in a row, they may stand anywhere, as in "claude 4.5".
 */
export function searchModels<T extends Pick<Model, 'name' | 'id'>>(
  models: readonly T[],
  search: string,
): T[] {
  const having = (words: readonly string[]): T[] =>
    models.filter(({ name, id }) =>
      [name, id].map(squashed).some((text) => words.every((word) => text.includes(word))),
    );
  if (squashed(search) === '') return [];
  const inARow = having([squashed(search)]);
  const found = inARow.length > 0 ? inARow : having(search.split(/\s+/).map(squashed));
  return found.sort((a, b) => a.name.length - b.name.length);
}

function squashed(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
