// A value that is found in one text is redacted in all the others that leave with it.
import { createHash, scryptSync } from 'node:crypto';
import type { Span } from '../../../engine/model/ranges';
import { asSecrets, type Secret } from './findSecrets';
import { type AllowedSecrets, type Redacted, withSecretsHidden } from './redaction';
import { isWords } from './secretNames';
import { MIN_VALUE_LENGTH, ValueFinder } from './valueFinder';

/** The same whichever file had the value, so that an edit's target can be redacted as it was in the pack. */
const KIND = 'secret found elsewhere';
/** A shorter value counts only where it is not part of a longer word. */
const UNMISTAKABLE_LENGTH = 12;

/** The values of a text's secrets that cannot be mistaken for ordinary text, as `postgres` or `my_shop` can. */
export function distinctiveValues(text: string, secrets: readonly Secret[]): string[] {
  const values = secrets.flatMap(({ start, end, isPrecaution }) =>
    isPrecaution ? [] : text.slice(start, end),
  );
  return [...new Set(values)].filter((value) => {
    if (value.length < 8 || /12345678|abcdefgh/.test(value) || new Set(value).size < 5) return false;
    return (
      !isWords(value) ||
      value.length >= 20 ||
      (/\d\d/.test(value) && (/[a-z]/i.test(value) || value.length >= 10))
    );
  });
}

export class KnownSecrets {
  /** The same for the same values, and gives none of them away. */
  readonly key: string;
  private readonly values: ReadonlySet<string>;
  private finder?: ValueFinder;
  private slowHash?: string;

  constructor(values: Iterable<string> = []) {
    this.values = new Set(values);
    this.key = createHash('sha256')
      .update([...this.values].sort().join('\0'))
      .digest('hex');
  }

  /** Like `key`, but for the disk, where a fast hash would let a weak password be guessed. */
  get storedKey(): string {
    return (this.slowHash ??= scryptSync(this.key, 'context-fit', 6, { N: 2_048 }).toString('base64'));
  }

  get isEmpty(): boolean {
    return this.values.size === 0;
  }

  with(values: Iterable<string> = []): KnownSecrets {
    return new KnownSecrets([...this.values, ...values]);
  }

  /** `source` has been scanned and redacted on its own. */
  redact(source: Redacted, allowed?: AllowedSecrets, found: readonly Secret[] = this.find(source)): Redacted {
    if (found.length === 0) return source;
    return { ...withSecretsHidden(source, found, allowed), secretValues: source.secretValues };
  }

  /** The values that still stand in a text, apart from those that its own scan found and the user allowed. */
  find({ text, notes, redactions = [] }: Redacted): Secret[] {
    if (this.isEmpty) return [];
    const spans = (this.finder ??= new ValueFinder(this.values))
      .find(text)
      .filter((span) => standsAlone(text, span));
    const matches = [...spans, ...this.cutOffInHeadings(text)].map((span) => ({ ...span, kind: KIND }));
    if (matches.length === 0) return [];
    const own = new Set(notes.secrets?.flatMap(({ id, line, allowed }) => (allowed ? `${id} ${line}` : [])));
    let next = 0;
    return asSecrets(text, matches).filter(({ start, end, id, line }) => {
      while ((redactions[next]?.end ?? Infinity) <= start) next++;
      return end <= (redactions[next]?.start ?? Infinity) && !own.has(`${id} ${line}`);
    });
  }

  /** A diff cuts the line that heads a hunk at 80 characters, which may be within a value. */
  private cutOffInHeadings(text: string): Span[] {
    if (!text.includes('@@ -')) return [];
    return [...text.matchAll(/^@@ -[\d,]+ \+[\d,]+ @@ (.{80})$/gm)].flatMap(
      ({ 0: line, 1: heading = '', index }) =>
        [...this.values].flatMap((value) => {
          const at = heading.lastIndexOf(value.slice(0, MIN_VALUE_LENGTH));
          const end = index + line.length;
          return at >= 0 && value.startsWith(heading.slice(at))
            ? { start: end - heading.length + at, end }
            : [];
        }),
    );
  }
}

function standsAlone(text: string, { start, end }: Span): boolean {
  return end - start >= UNMISTAKABLE_LENGTH || !/[A-Za-z\d]/.test(text.charAt(end));
}
