import type { Span } from '../../../engine/model/ranges';
import type { ReadNotes, SecretFinding } from '../../../engine/model/report';
import type { Rule } from '../../../engine/selection/selection';
import type { DocumentInit, Redaction } from '../../../engine/text/document';
import type { Secret } from './findSecrets';

export type Redacted = Pick<DocumentInit, 'redactions' | 'secretValues'> & {
  readonly text: string;
  readonly notes: ReadNotes;
};
export type AllowedSecrets = Rule['allowedSecrets'];

interface Hidden extends Span {
  readonly placeholder: string;
  /** If the span is a placeholder already, the text that it stands for. */
  readonly hiddenText?: string;
}

/** Puts a placeholder for each secret that is not allowed, and for each of `others`. Line numbers hold. */
export function withSecretsHidden(
  { text, notes, redactions = [] }: Redacted,
  secrets: readonly Secret[],
  allowed: AllowedSecrets = [],
  others: readonly Hidden[] = [],
): Redacted {
  const isAllowed = ({ id, line }: Secret): boolean =>
    allowed === 'all' || allowed.includes(id) || allowed.includes(line);
  const findings = secrets.map((secret): SecretFinding => {
    const { line, kind, id } = secret;
    return { line, kind, id, allowed: isAllowed(secret) };
  });
  const hidden = [
    ...redactions.map((earlier) => ({
      ...earlier,
      placeholder: text.slice(earlier.start, earlier.end).trimEnd(),
    })),
    ...secrets
      .filter((secret) => !isAllowed(secret))
      .map(({ start, end, kind }) => ({ start, end, placeholder: `[REDACTED: ${kind}]` })),
    ...others,
  ];
  const all = [...(notes.secrets ?? []), ...findings].sort((a, b) => a.line - b.line);
  return { ...withPlaceholders(text, hidden), notes: all.length > 0 ? { ...notes, secrets: all } : notes };
}

function withPlaceholders(original: string, hidden: readonly Hidden[]): Omit<Redacted, 'notes'> {
  const redactions: Redaction[] = [];
  let text = '';
  let position = 0;
  for (const span of hidden.toSorted((a, b) => a.start - b.start)) {
    const { start, end } = span;
    if (end <= position) continue;
    const hiddenText = span.hiddenText ?? original.slice(Math.max(position, start), end);
    const placeholder = span.placeholder + hiddenText.replace(/[^\n]+/g, '');
    text += original.slice(position, start);
    redactions.push({ start: text.length, end: text.length + placeholder.length, hiddenText });
    text += placeholder;
    position = end;
  }
  return { text: text + original.slice(position), redactions };
}
