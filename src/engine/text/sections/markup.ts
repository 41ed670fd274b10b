const MARKUP = new RegExp(
  [
    /<summary>[^<]*<\/summary>/,
    /<!--[^<]*?-->|<\/?[a-z][^<>]*>|&\w+;/,
    // An image, then the target of a link, then the definition of one.
    /!\[[^[\]]*\]/,
    /(?<=\])(?:\([^()]*\)|\[[^[\]]*\])/,
    /^\[[^[\]]+\]: .*/,
    /^\.\. (?:\|[^|\n]+\| )?image::.*(?:\n +:.*)*/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gim',
);
const EXAMINED_LENGTH = 10_000;

/** What a reader sees of the start of a paragraph: no tags, images or link targets. */
export function withoutMarkup(paragraph: string): string {
  return paragraph.slice(0, EXAMINED_LENGTH).replace(MARKUP, '');
}
