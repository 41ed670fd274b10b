import type { Document } from './document';
import { FNV_OFFSET, FNV_PRIME, fnv1a } from './fnv';

/** Names are counted in tables of this size, by hash. A collision only adds a little to a count. */
export const NAME_BUCKETS = 1 << 20;

const COMMENT_LINE = /[ \t]*(?:\/[/*]|\*[ \n/]|# |#\n|-- )/y;

export function bucketOf(name: string): number {
  return fnv1a(name) >>> 12;
}

/** The buckets of the identifiers in a text, each once. Lines of comment are passed over. */
export function namesUsedIn(document: Document): Uint32Array {
  return document.derived(summarisedUses);
}

function summarisedUses(document: Document): Uint32Array {
  return document.summarised('uses', () => bucketsIn(document.peek()));
}

function bucketsIn(text: string): Uint32Array {
  const buckets = new Set<number>();
  let hash = FNV_OFFSET;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (isNameCharacter(code)) {
      hash = Math.imul(hash ^ code, FNV_PRIME);
      continue;
    }
    if (hash !== FNV_OFFSET) buckets.add(hash >>> 12);
    hash = FNV_OFFSET;
    if (code !== 10) continue;
    COMMENT_LINE.lastIndex = at + 1;
    if (COMMENT_LINE.test(text)) at = (text.indexOf('\n', at + 1) + 1 || text.length + 1) - 2;
  }
  return new Uint32Array([...buckets]).sort();
}

function isNameCharacter(code: number): boolean {
  const letter = code | 32;
  return (letter >= 97 && letter <= 122) || code === 95 || (code >= 48 && code <= 57) || code > 127;
}

const FOLDER_MODULE = /^(?:index|__init__|mod|lib)$/;

/** The word by which other files import the one at `path`. */
export function moduleName(path: string): string {
  const [name = '', folder = ''] = path.split('/').reverse();
  const stem = name.split(/[.-]/)[0] ?? '';
  return FOLDER_MODULE.test(stem) ? folder : stem;
}
