/** Scripts that are written without spaces, or with endings joined on, and so are matched by pairs of characters. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
const RUN = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}]){1,80}|\\d{1,20}`, 'gu');
const CAMEL_JOINT = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
const ENGLISH_ENDING =
  /(?<=...)(?:(?<=....)at(?:ions?|e[sd]?|ing|ors?)|ions?|ings?|ers?|ors?|ie[sd]|ed|es|ly|(?<!s)s|e|y)$/;
const CYRILLIC_ENDING = /(?<=...)(?:ами|ями|ого|его|ому|ему|[аеиоуыя][вмх]|[аеиоуыьэюяі]{1,3})$/;

export const NOT_ASCII = /[^\0-\x7f]/;

/** The words of prose or code in lower case, without accents: "parseURL_2" gives parse, url and 2. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const [run, unspaced] of text.matchAll(RUN)) {
    if (unspaced) addPairs(Array.from(unspaced.normalize('NFC')), words);
    else for (const word of run.split(CAMEL_JOINT)) words.push(folded(word));
  }
  return words;
}

/** One form for "parse", "parser" and "parsing". It always starts with the word's first three letters. */
export function stemOf(word: string): string {
  if (NOT_ASCII.test(word)) return word.replace(CYRILLIC_ENDING, '');
  return word.replace(ENGLISH_ENDING, '').replace(/(?<=..)([a-z])\1$/, '$1');
}

/** One form for `parseUser`, `PARSE_USER` and `parse-user`. */
export function nameKey(identifier: string): string {
  return identifier.toLowerCase().replace(/[_-]/g, '');
}

function addPairs(characters: readonly string[], words: string[]): void {
  if (characters.length === 1) words.push(characters.join(''));
  for (let at = 1; at < characters.length; at++) words.push(characters.slice(at - 1, at + 1).join(''));
}

function folded(word: string): string {
  const lower = word.toLowerCase();
  return NOT_ASCII.test(lower) ? lower.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : lower;
}
