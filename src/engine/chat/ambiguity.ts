/** One short question to ask before any tokens are spent. */
export interface Clarification {
  readonly question: string;
  /** Each with the user's message as it would read with that answer. */
  readonly choices: readonly { readonly label: string; readonly message: string }[];
}

export type AmbiguityCheck = (message: string, selectedPaths: readonly string[]) => Clarification | undefined;

export const clarificationFor: AmbiguityCheck = () => undefined;
