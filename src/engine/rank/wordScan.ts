// Finds words and names by character codes, without making strings of them.

export const OTHER = 0;
export const LOWER = 1;
export const UPPER = 2;
export const DIGIT = 3;
export const UNDERSCORE = 4;
export const NON_ASCII = 5;
export const CHARACTER_CLASSES = new Uint8Array(0x10000)
  .fill(NON_ASCII, 128)
  .fill(LOWER, 97, 123)
  .fill(UPPER, 65, 91)
  .fill(DIGIT, 48, 58)
  .fill(UNDERSCORE, 95, 96);
/** For a task in ASCII, which can match no letters but Latin ones and their accents. */
export const LATIN_CLASSES = CHARACTER_CLASSES.slice()
  .fill(OTHER, 128)
  .fill(NON_ASCII, 0xc0, 0x370)
  .fill(NON_ASCII, 0x1e00, 0x1f00);
export const NEWLINE = 10;
const SPACE = 32;
export const MAX_WORD_LENGTH = 80;
/** Two words are a pair with at most this many characters between them, which lets " the " through. */
export const MAX_PAIR_GAP = 5;
const DEFINITION_KEYWORD =
  /^(?:[\s#]*(?:[a-z()]+ ){0,3}(?:def|class|function\*?|func?|fn|struct|enum|trait|interface|type|module|define)|(?:export )?const|func \(.*\)|\s*(?:public|protected|private|static) .*[\w>\]]) $/;

/** Whether the name at `start` stands after a word such as `def` or `class`. */
export function isDefinedAt(text: string, start: number): boolean {
  if (text.charCodeAt(start - 1) !== SPACE) return false;
  const before = text.slice(Math.max(0, start - 60), start);
  return DEFINITION_KEYWORD.test(before.slice(before.lastIndexOf('\n') + 1));
}

/** Splits ASCII as `wordsOf` does. */
export function wordEnd(text: string, start: number): number {
  const kind = CHARACTER_CLASSES[text.charCodeAt(start)] ?? OTHER;
  const end = runEnd(text, start + 1, kind);
  if (kind !== UPPER || end === text.length || CHARACTER_CLASSES[text.charCodeAt(end)] !== LOWER) return end;
  return end - start > 1 ? end - 1 : runEnd(text, end, LOWER);
}

function runEnd(text: string, start: number, kind: number): number {
  let end = start;
  while (end < text.length && CHARACTER_CLASSES[text.charCodeAt(end)] === kind) end++;
  return end;
}

export function nonAsciiWordEnd(text: string, start: number): number {
  let end = start;
  for (let before = -1; end > before;) {
    before = end;
    end = runEnd(text, runEnd(text, runEnd(text, end, NON_ASCII), UPPER), LOWER);
  }
  return end;
}
