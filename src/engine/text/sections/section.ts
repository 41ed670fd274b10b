import type { Language } from '../../languages/languages';
import type { Span } from '../../model/ranges';

/**
 * A run of lines that belongs together, from its leading comments and decorators on. Siblings are in order
 * and do not overlap; lines between them are blank or belong to the parent alone.
 */
export interface Section extends Span {
  /**
   * A `block` is any other nested thing, such as an `if` or a key; `text` a paragraph or a few statements;
   * `markup` a paragraph without words of its own, such as a logo or badges.
   */
  readonly kind:
    'definition' | 'heading' | 'block' | 'imports' | 'comment' | 'licence' | 'markup' | 'fence' | 'text';
  readonly name?: string;
  /** The few lines that introduce it, such as a signature. They stay with any part of it that is kept. */
  readonly header?: Span;
  /** Its doc comment, above or below the header. */
  readonly doc?: Span;
  /** A leading comment about safety or security. It too stays with any part that is kept. */
  readonly safetyComment?: Span;
  /** Of an `else` or a `catch`, the earlier line that opened its statement, which stays with it as well. */
  readonly opener?: Span;
  readonly children: readonly Section[];
}

/** What the readers of sections need of a document. */
export interface SectionInput {
  readonly text: string;
  readonly lineStarts: Uint32Array;
  readonly language: Language;
}

export function isBoilerplate({ kind }: Section): boolean {
  return kind === 'licence' || kind === 'markup';
}

/** A section whose children are worked out when first asked for: of most files a pack keeps only outer signatures. */
export class LazySection implements Section {
  readonly kind: Section['kind'];
  readonly name?: string;
  readonly start: number;
  readonly end: number;
  readonly header?: Span;
  readonly doc?: Span;
  readonly safetyComment?: Span;
  readonly opener?: Span;
  #children: readonly Section[] | (() => readonly Section[]);

  constructor(fields: Omit<Section, 'children'>, children: () => readonly Section[]) {
    this.kind = fields.kind;
    this.name = fields.name;
    this.start = fields.start;
    this.end = fields.end;
    this.header = fields.header;
    this.doc = fields.doc;
    this.safetyComment = fields.safetyComment;
    this.opener = fields.opener;
    this.#children = children;
  }

  get children(): readonly Section[] {
    if (typeof this.#children === 'function') this.#children = this.#children();
    return this.#children;
  }
}

/** No section without children is longer, a fence and a licence apart. */
export const MAX_LEAF_LINES = 20;

export function splitIntoLeaves({ start, end }: Span): Span[] {
  if (start < end && end - start <= MAX_LEAF_LINES) return [{ start, end }];
  const count = Math.ceil((end - start) / MAX_LEAF_LINES);
  const edge = (index: number): number => start + Math.round((index * (end - start)) / count);
  return Array.from({ length: count }, (_, index) => ({ start: edge(index), end: edge(index + 1) }));
}
