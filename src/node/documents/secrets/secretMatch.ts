/** The place of a secret in a text, as string offsets; `end` is exclusive. */
export interface SecretMatch {
  readonly start: number;
  readonly end: number;
  /** Such as "GitHub token". */
  readonly kind: string;
  /** Nothing says that it is a secret but the file that it is in, so it is not looked for in other files. */
  readonly isPrecaution?: boolean;
}

/** Where a sticky pattern's match at `position` ends, or `position` if there is none. */
export function endOfMatch(pattern: RegExp, text: string, position: number): number {
  pattern.lastIndex = position;
  return pattern.test(text) ? pattern.lastIndex : position;
}
