import { createHash } from 'node:crypto';
import { findCredentials } from './credentials';
import { findEnvLines, findEnvValues, isEnvFile } from './envValues';
import { findTokens } from './presetTokens';
import { findPrivateKeys } from './privateKeys';
import type { SecretMatch } from './secretMatch';

export interface Secret extends SecretMatch {
  /** The 1-based line on which the secret starts. */
  readonly line: number;
  /** A hash of the value, by which the user can allow it without the value being stored. */
  readonly id: string;
}

/**
 * The secrets in a text with `\n` line ends, in order and never overlapping.
 * Rejects if the scan fails: the text must then not be used.
 */
export async function findSecrets(text: string, fileName: string): Promise<Secret[]> {
  const found = [
    ...findPrivateKeys(text),
    ...(await findTokens(text)),
    ...findCredentials(text),
    ...(isEnvFile(fileName) ? findEnvValues(text, fileName) : findEnvLines(text)),
  ];
  if (found.length === 0) return [];

  let line = 1;
  let lineEnd = text.indexOf('\n');
  return mergeOverlaps([...found, ...findRepeats(text, found)]).map((span) => {
    for (; lineEnd !== -1 && lineEnd < span.start; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    const id = createHash('sha256').update(text.slice(span.start, span.end)).digest('hex').slice(0, 32);
    return { ...span, line, id };
  });
}

/** Of two spans with the same start, the earlier in the list gives the kind. */
function mergeOverlaps(spans: readonly SecretMatch[]): SecretMatch[] {
  const joined: SecretMatch[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (!last || last.end <= span.start) joined.push(span);
    else joined[joined.length - 1] = { ...last, end: Math.max(last.end, span.end) };
  }
  return joined;
}

/** Also the number of last characters that `rollHash` depends on. */
const MIN_REPEAT_LENGTH = 6;
/** Redacting a password such as "orange" wherever the word occurs would ruin the file. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,11}$/;

/** Every occurrence of a found value. One pass with a rolling hash, since a file may have thousands of values. */
function findRepeats(text: string, found: readonly SecretMatch[]): SecretMatch[] {
  const kindsBySuffixHash = new Map<number, Map<string, string>>();
  for (const { start, end, kind } of found) {
    const value = text.slice(start, end);
    if (value.length < MIN_REPEAT_LENGTH || PLAIN_WORD.test(value)) continue;
    let hash = 0;
    for (let index = end - MIN_REPEAT_LENGTH; index < end; index++)
      hash = rollHash(hash, text.charCodeAt(index));
    const kinds = kindsBySuffixHash.get(hash) ?? new Map<string, string>();
    if (!kinds.has(value)) kindsBySuffixHash.set(hash, kinds.set(value, kind));
  }

  const repeats: SecretMatch[] = [];
  let hash = 0;
  for (let end = 1; end <= text.length; end++) {
    hash = rollHash(hash, text.charCodeAt(end - 1));
    const kinds = kindsBySuffixHash.get(hash);
    if (!kinds) continue;
    for (const [value, kind] of kinds) {
      if (text.endsWith(value, end)) repeats.push({ start: end - value.length, end, kind });
    }
  }
  return repeats;
}

function rollHash(hash: number, charCode: number): number {
  return ((hash << 5) ^ charCode) & 0x3fffffff;
}
