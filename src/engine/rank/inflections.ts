// `stemOf` knows the endings of English. For other languages one rule serves: two words are forms of one if they
// have most of their letters in common and differ only at the end.
import { NOT_ASCII } from './words';

export interface Inflections {
  /** Every ASCII word that `termOf` knows starts with the first three letters of one of these. */
  readonly starts: readonly string[];
  /** The index of the task's word that this one, as `wordsOf` gives it, is a form of. */
  termOf(word: string): number | undefined;
}

const START_LENGTH = 3;
const MAX_ENDING_LENGTH = 3;
const FINAL_VOWELS = /(?<=...)[aeiouyαεηιουω]{1,2}$/;
/** These scripts join articles and prepositions to the front of a word. */
const HAS_PREFIXES = /^[\p{sc=Arabic}\p{sc=Hebrew}]/u;
const MAX_PREFIX_LENGTH = 3;

/** `words` are the task's, by the index of their term. An English task's own words are left to `stemOf`. */
export function inflectionsOf(isEnglish: boolean, words: ReadonlyMap<number, string>): Inflections {
  const byStart = new Map<string, { term: number; form: string }[]>();
  const starts: string[] = [];
  for (const [term, word] of words) {
    if (/\d/.test(word) || (isEnglish && !NOT_ASCII.test(word))) continue;
    for (const form of formsOf(word)) {
      const start = form.slice(0, START_LENGTH);
      byStart.set(start, [...(byStart.get(start) ?? []), { term, form }]);
      starts.push(form, form.replace(/[aou]/, '$&e'));
    }
  }
  return {
    starts,
    termOf(word) {
      if (byStart.size === 0) return undefined;
      for (const form of formsOf(word)) {
        const found = byStart.get(form.slice(0, START_LENGTH))?.find((other) => areForms(form, other.form));
        if (found) return found.term;
      }
      return undefined;
    },
  };
}

function formsOf(word: string): string[] {
  // Without its dots, "ü" is typed as "u" or as "ue".
  if (!HAS_PREFIXES.test(word)) return [word.replace(/(?<=[aou])e/g, '')];
  const count = Math.min(MAX_PREFIX_LENGTH, word.length - START_LENGTH) + 1;
  return Array.from({ length: count }, (_, dropped) => word.slice(dropped));
}

/** The longer the common start, the longer the endings may be: Turkish and Finnish add one to another. */
function areForms(one: string, other: string): boolean {
  if (one.replace(FINAL_VOWELS, '') === other.replace(FINAL_VOWELS, '')) return true;
  let shared = 0;
  while (shared < one.length && one[shared] === other[shared]) shared++;
  const shortEnding = Math.min(one.length, other.length) - shared;
  const longEnding = Math.max(one.length, other.length) - shared;
  // Scripts without vowels have shorter roots.
  const spare = shared - START_LENGTH + (HAS_PREFIXES.test(one) ? 1 : 0);
  return spare > 0 && shortEnding <= Math.min(spare, MAX_ENDING_LENGTH) && longEnding <= spare * 2 + 1;
}
