/** Scripts that are written without spaces, or with endings joined on, and so are matched by pairs of characters. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
const RUN = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}]){1,80}|\\d{1,20}`, 'gu');
const CAMEL_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
/** The same words, several times as fast, for a text without `NOT_PLAIN`. */
const ASCII_WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d{1,20}/g;
const NOT_PLAIN = /[^\0-\x7f]|[A-Za-z]{81}/;
const IS_KEY = /^[a-z\d.]*$/;
const ENGLISH_ENDING =
  /(?<=...)(?:(?<=....)at(?:ions?|e[sd]?|ing|ors?)|ions?|ings?|ers?|ors?|ie[sd]|ed|es|ly|(?<!s)s|e|y)$/;
const CYRILLIC_ENDING = /(?<=...)(?:ами|ями|ого|его|ому|ему|[аеиоуыя][вмх]|[аеиоуыьэюяі]{1,3})$/;

/** Accents, and the vowel points of Hebrew and Arabic. */
const OPTIONAL_MARK = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g;
/** How people type the letters that Unicode does not split into a base and an accent. */
// prettier-ignore
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', þ: 'th', ħ: 'h', ı: 'i', ς: 'σ',
};

export const NOT_ASCII = /[^\0-\x7f]/;

/** The words of prose or code in lower case, without accents: "parseURL_2" gives parse, url and 2. */
export function wordsOf(text: string): string[] {
  if (!NOT_PLAIN.test(text)) return (text.match(ASCII_WORD) ?? []).map((word) => word.toLowerCase());
  const words: string[] = [];
  for (const [run, unspaced] of text.matchAll(RUN)) {
    if (unspaced) addBigrams(Array.from(unspaced.normalize('NFC')), words);
    else for (const word of run.split(CAMEL_BOUNDARY)) words.push(foldCaseAndAccents(word));
  }
  return words;
}

/** One form for "parse", "parser" and "parsing". It always starts with the word's first three letters. */
export function stemOf(word: string): string {
  if (word.length < 3 || /^\d+$/.test(word)) return word;
  if (NOT_ASCII.test(word)) return word.replace(CYRILLIC_ENDING, '');
  return word.replace(ENGLISH_ENDING, '').replace(/(?<=..)([a-z])\1$/, '$1');
}

/** One form for `parseUser`, `PARSE_USER` and `parse-user`. */
export function nameKey(identifier: string): string {
  return IS_KEY.test(identifier) ? identifier : foldCaseAndAccents(identifier).replace(/[_-]/g, '');
}

function addBigrams(characters: readonly string[], words: string[]): void {
  if (characters.length === 1) words.push(characters.join(''));
  for (let at = 1; at < characters.length; at++) words.push(characters.slice(at - 1, at + 1).join(''));
}

function foldCaseAndAccents(word: string): string {
  const lower = word.toLowerCase();
  if (!NOT_ASCII.test(lower)) return lower;
  return lower
    .normalize('NFKD')
    .replace(OPTIONAL_MARK, '')
    .replace(/[^a-z]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

const FUNCTION_WORDS = `a about above after again all also although always am an and another any anything are aren as at be
because been before being below between both but by can cannot could couldn did didn do does doesn doing don done due
during each eg either else etc even ever every for from further had has hasn have having he her here his how however ie
if in into is isn it its itself just ll may me might more most much must my no nor not now of off on once one only or
other otherwise our out over own per rather re same she should shouldn since so some something still such than that the
their them then there therefore these they this those though through thus to too under until up upon us ve very via was
wasn we were what when whenever where whether which while who whose why will with within without won would you your`;
const FOREIGN_FUNCTION_WORDS =
  'das der des die el es est et la las le les los por que und wie где для как на не по что это';

/** What people say about any change or ask about any code. */
const ISSUE_WORDS = `actually already bug bugs caused causes chore closes correct correctly currently ensure explain feat fix
fixed fixes fixing happen happens improve incorrect incorrectly instead longer need needed needs please possible pr
previously problem proper properly regression see tell used using want way work working works wrong`;

export const STOP_WORDS: ReadonlySet<string> = new Set(
  `${FUNCTION_WORDS} ${FOREIGN_FUNCTION_WORDS} ${ISSUE_WORDS}`.split(/\s+/),
);

/** Common in English and rare in other languages, which have most of its two-letter words too. */
const ENGLISH_WORDS: ReadonlySet<string> = new Set(
  `${FUNCTION_WORDS} ${ISSUE_WORDS} add allow avoid change make prevent remove support update use`
    .split(/\s+/)
    .filter(
      (word) => word.length > 2 && !/^(?:was|will|also|per|via|for|has|bugs?|problem|commit)$/.test(word),
    ),
);
const ENGLISH_SHARE = 1 / 6;
const ENOUGH_ENGLISH_WORDS = 4;

/** Whether enough of a text's words are English ones. A few may be a quoted error message. */
export function isEnglish(text: string): boolean {
  const words = wordsOf(text);
  const english = words.filter((word) => ENGLISH_WORDS.has(word));
  return english.length >= words.length * ENGLISH_SHARE || new Set(english).size >= ENOUGH_ENGLISH_WORDS;
}
