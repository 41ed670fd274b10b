import { createHash } from 'node:crypto';
import { findCredentials } from './credentials';
import { findEnvLines } from './envLines';
import { findEnvValues, isEnvFile } from './envValues';
import { findTokens } from './presetTokens';
import { findPrivateKeys } from './privateKeys';
import { findRepeats } from './repeats';
import type { Span } from './span';

export interface Secret extends Span {
  /** Where it starts, 1-based. */
  readonly line: number;
  /** A hash of the value. */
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
  return joinOverlaps([...found, ...findRepeats(text, found)]).map((span) => {
    for (; lineEnd !== -1 && lineEnd < span.start; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    const id = createHash('sha256').update(text.slice(span.start, span.end)).digest('hex').slice(0, 32);
    return { ...span, line, id };
  });
}

/** Of two spans in the same place, the earlier in the list gives the kind. */
function joinOverlaps(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (!last || last.end <= span.start) joined.push(span);
    else joined[joined.length - 1] = { ...last, end: Math.max(last.end, span.end) };
  }
  return joined;
}
