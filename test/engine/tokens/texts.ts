import fc from 'fast-check';

export const ENCODINGS = ['o200k_base', 'cl100k_base'] as const;

const WHITE_SPACE = '\t\n\v\f\r \u0085\u00a0\u1680\u2028\u2029\u202f\u205f\u3000';
const TYPOGRAPHIC_SPACES = Array.from({ length: 11 }, (_, i) => String.fromCharCode(0x2000 + i));
const NOT_QUITE_SPACE = '\ufeff\u200b\u180e\u001c\u001f\0';

const fragment = fc.oneof(
  fc.constantFrom('the', 'The', 'HTTP', 'getName', 'ing', 'e', 'l', 's', 'S', 'über', 'слово', '中文'),
  // Upper, lower, title case, modifier and caseless letters, then marks.
  fc.constantFrom(...'ÉЖ𝐀éſ𝐚ǅʰー中ا𠀀\u212a', '\u0301', '\u093e', '\u20dd', '\ufe0f', '\u{e0100}'),
  fc.constantFrom("'", "'s", "'S", "'ſ", "'t", "'re", "'rE", "'Ve", "'M", "'ll", "'Ll", "'d", '’s'),
  fc.constantFrom('1', '42', '2024', ...'٣²½Ⅷ𝟘'),
  fc.constantFrom(' ', '  ', '\n', '\r\n', '\n\n', '\t'),
  fc.constantFrom(...WHITE_SPACE, ...TYPOGRAPHIC_SPACES, ...NOT_QUITE_SPACE),
  fc.constantFrom(...'/.;({_=-"—。😀', '//', '<|endoftext|>', '\ud83d', '\ude00'),
  fc.integer({ min: 0, max: 0x7f }).map((code) => String.fromCharCode(code)),
  fc
    .oneof(...[0x7ff, 0xffff, 0x1ffff, 0x10ffff].map((max) => fc.integer({ min: 0x80, max })))
    .map((code) => String.fromCodePoint(code)),
);

/** Text that puts every kind of character that the split patterns tell apart next to every other. */
export const trickyText = fc.array(fragment, { maxLength: 30, size: 'max' }).map((parts) => parts.join(''));
