import { createHash } from 'node:crypto';
import { once } from '../../../engine/model/memoize';
import { findStoredCredentials } from './credentialFiles';
import { CREDENTIAL_RULES, findCredentials } from './credentials';
import { findEnvLines, findEnvValues, isEnvFile } from './envValues';
import { createRuleFilter } from './hints';
import { findNamedValues } from './namedValues';
import { findTokens, PRESET_RULES } from './presetTokens';
import { findPrivateKeys } from './privateKeys';
import type { SecretMatch } from './secretMatch';
import { MIN_VALUE_LENGTH, ValueFinder } from './valueFinder';
import { findVendorKeys } from './vendorKeys';

export interface Secret extends SecretMatch {
  /** The 1-based line on which the secret starts. */
  readonly line: number;
  /** A hash of the value, by which the user can allow it without the value being stored. */
  readonly id: string;
}

// Lazy, so that activation does not pay for building it.
const ruleFilter = once(() => createRuleFilter([...PRESET_RULES, ...CREDENTIAL_RULES]));

/**
 * The secrets in a text with `\n` line ends, in order and never overlapping. It depends on its arguments alone.
 * Rejects if the scan fails: the text must then not be used.
 */
export async function findSecrets(text: string, fileName: string): Promise<Secret[]> {
  const rules = ruleFilter()(text);
  const found = [
    ...findPrivateKeys(text),
    ...(await findTokens(
      text,
      rules.filter((rule) => 'name' in rule),
    )),
    ...findCredentials(
      text,
      rules.filter((rule) => 'pattern' in rule),
    ),
    ...(isEnvFile(fileName) ? findEnvValues(text, fileName) : findEnvLines(text)),
    ...findVendorKeys(text),
    ...findStoredCredentials(text, fileName),
    ...findNamedValues(text, fileName),
  ];
  if (found.length === 0) return [];

  return asSecrets(text, [...found, ...findRepeats(text, found)]);
}

/** Sorts and merges matches, and gives each its line and id. */
export function asSecrets(text: string, matches: readonly SecretMatch[]): Secret[] {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return mergeOverlaps(matches).map((span) => {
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

/** Redacting a password such as "orange" wherever the word occurs would ruin the file. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,11}$/;

/** Every occurrence of a found value. */
function findRepeats(text: string, found: readonly SecretMatch[]): SecretMatch[] {
  const firsts = new Map<string, SecretMatch>();
  for (const match of found) {
    const value = text.slice(match.start, match.end);
    if (value.length >= MIN_VALUE_LENGTH && !PLAIN_WORD.test(value) && !firsts.has(value))
      firsts.set(value, match);
  }
  if (firsts.size === 0) return [];
  return new ValueFinder(new Set(firsts.keys())).find(text).flatMap((span) => {
    const first = firsts.get(text.slice(span.start, span.end));
    return first ? { ...first, ...span } : [];
  });
}
