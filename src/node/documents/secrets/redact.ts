import type { Secret } from './findSecrets';

/** Puts a marker in the place of each secret (in order, as found). A value's line breaks stay, so line numbers hold. */
export function redact(text: string, secrets: readonly Secret[]): string {
  let redacted = '';
  let position = 0;
  for (const { start, end, kind } of secrets) {
    const lineBreaks = text.slice(start, end).replace(/[^\n]+/g, '');
    redacted += `${text.slice(position, start)}[REDACTED: ${kind}]${lineBreaks}`;
    position = end;
  }
  return redacted + text.slice(position);
}
