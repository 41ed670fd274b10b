import { endOfMatch, type SecretMatch } from './secretMatch';

const BEGIN = /BEGIN ?(?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
const BOUNDARY = /-{4,5} ?(?:(END)|BEGIN) ?(?:[A-Z0-9]{1,12} ){0,4}[A-Z]{3,12} ?-{4,5}/;
/** JSON may escape a slash. */
const KEY_LINE = /(?:[A-Za-z0-9+/]|\\\/){40}/;
const REST_OF_LINE = /[A-Za-z0-9+/=]*/y;
const SHORT_LAST_LINE = /(?:\\r)?(?:\n|\\n)[ \t>#*+-]{0,40}[A-Za-z0-9+/=]{1,80}(?=$|[\n"'`\\])/y;

/** Characters before a key's first line, for headers such as `DEK-Info` and `Comment`. */
const MAX_FIRST_GAP = 400;
/** Characters between a key's lines, for a short line and for code: quotes, indentation, `+`, `append(`. */
const MAX_LINE_GAP = 200;

/**
 * Private keys in PEM, OpenSSH and PGP armour, also encrypted, quoted in code or JSON, or without their END line.
 * Code that only names the BEGIN and END lines has no key between them, and is left alone.
 */
export function findPrivateKeys(text: string): SecretMatch[] {
  if (!text.includes('PRIVATE KEY')) return [];
  const spans: SecretMatch[] = [];
  for (const begin of text.matchAll(BEGIN)) {
    const end = endOfKey(text, begin.index + begin[0].length);
    if (end === undefined) continue;
    let start = begin.index;
    if (text.endsWith('---- ', start)) start--;
    for (let dashes = 0; dashes < 5 && text[start - 1] === '-'; dashes++) start--;
    spans.push({ start, end, kind: 'private key' });
  }
  return spans;
}

function endOfKey(text: string, bodyStart: number): number | undefined {
  let position = bodyStart;
  for (;;) {
    const isFirst = position === bodyStart;
    const ahead = text.slice(position, position + (isFirst ? MAX_FIRST_GAP : MAX_LINE_GAP));
    const boundary = BOUNDARY.exec(ahead);
    const line = KEY_LINE.exec(ahead.slice(0, boundary?.index));
    if (!line) {
      if (isFirst) return undefined;
      return boundary?.[1]
        ? position + boundary.index + boundary[0].length
        : endOfMatch(SHORT_LAST_LINE, text, position);
    }
    // Too few distinct characters for a key: a row of x's, or of slashes in a comment.
    if (isFirst && new Set(line[0]).size < 5) return undefined;
    position = endOfMatch(REST_OF_LINE, text, position + line.index + line[0].length);
  }
}
