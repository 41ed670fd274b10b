import type { Span } from './section';

/** What the scan and the parser find, before comments are attached and small statements are joined. */
export interface Statement extends Span {
  readonly kind: 'definition' | 'block' | 'imports' | 'decorator' | 'simple';
  readonly name?: string;
  /** All of the lines that introduce it, however many. */
  readonly signature: Span;
  /** The line that has the name, where that is not the signature's first. */
  readonly nameLine?: number;
  /** Most bodies are never looked into, so the scan finds these on demand. */
  readonly children: () => readonly Statement[];
}

/** No section without children is longer, a fence and a licence apart. */
export const LONGEST_LEAF = 20;
/** Deeper nesting is left flat, which bounds both time and recursion. */
export const DEEPEST = 16;

export function pieces({ start, end }: Span): Span[] {
  if (start < end && end - start <= LONGEST_LEAF) return [{ start, end }];
  const count = Math.ceil((end - start) / LONGEST_LEAF);
  const edge = (index: number): number => start + Math.round((index * (end - start)) / count);
  return Array.from({ length: count }, (_, index) => ({ start: edge(index), end: edge(index + 1) }));
}
