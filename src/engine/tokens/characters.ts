/** A character's traits: the classes that the encodings' split patterns test for, one bit each. */
export const UPPER = 1;
export const LOWER = 2;
export const LETTER = 4;
export const NUMBER = 8;
export const SPACE = 16;
export const LINE_END = 32;
/** Not a letter, a number or white space. */
export const SYMBOL = 64;

export const CODE_POINTS = 0x110000;

const TRAITS_BY_PROPERTY = {
  'General_Category/Uppercase_Letter': LETTER | UPPER,
  'General_Category/Titlecase_Letter': LETTER | UPPER,
  'General_Category/Lowercase_Letter': LETTER | LOWER,
  'General_Category/Modifier_Letter': LETTER | UPPER | LOWER,
  'General_Category/Other_Letter': LETTER | UPPER | LOWER,
  'General_Category/Mark': SYMBOL | UPPER | LOWER,
  'General_Category/Number': NUMBER,
  'Binary_Property/White_Space': SPACE,
};

/** Lists the code points that have a Unicode property, such as `General_Category/Mark`. */
export type UnicodeData = (property: string) => Iterable<number>;

/** The traits of every code point. The runtime's own `\p{L}` would change counts with its Unicode version. */
export function buildTraits(unicode: UnicodeData): Uint8Array {
  const traits = new Uint8Array(CODE_POINTS).fill(SYMBOL);
  for (const [property, bits] of Object.entries(TRAITS_BY_PROPERTY)) {
    for (const codePoint of unicode(property)) traits[codePoint] = bits;
  }
  for (const lineEnd of '\r\n') traits[lineEnd.charCodeAt(0)] = SPACE | LINE_END;
  return traits;
}
