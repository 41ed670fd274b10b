/** The sentences of a user's message that lay down a lasting rule, verbatim. */
export function constraintsIn(text: string): string[] {
  return text.match(/(?<=^|[.!?] )Never [^.!?\n]+[.!]?/gm) ?? [];
}
