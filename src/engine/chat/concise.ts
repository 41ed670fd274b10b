/** Takes an answer piece by piece and gives back what may be shown so far. */
export interface StreamFilter {
  push(text: string): string;
  /** What was held back and is to be shown after all. */
  end(): string;
}

export function conciseFilter(): StreamFilter {
  return { push: (text) => text, end: () => '' };
}
