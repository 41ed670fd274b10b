import type { Span } from '../model/ranges';

/** Base64 of any type, or a picture or a font that is written out up to its closing quote. */
const DATA_URI =
  /\bdata:(?:[\w.+-]+\/[\w.+-]+)?(?:;[\w-]+=[\w-]+)*;base64,([\w+/=%-]+)|(?<=")data:(?:image|font)\/[\w.+;=-]+,([^"\n]+)/g;
/** A shorter one costs little more than its placeholder. */
const MIN_LENGTH = 200;

/** The payloads of a text's long data URIs, in characters. A model can read nothing from them. */
export function dataUriPayloads(text: string): Span[] {
  if (!text.includes(';base64,') && !text.includes('"data:')) return [];
  return [...text.matchAll(DATA_URI)].flatMap(({ 0: uri, 1: base64, 2: written = '', index }) => {
    const { length } = base64 ?? written;
    const end = index + uri.length;
    return length >= MIN_LENGTH ? { start: end - length, end } : [];
  });
}
