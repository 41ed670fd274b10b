import type { Section, Span } from './section';

/** A section whose children are worked out when first asked for: of most files a pack keeps only outer signatures. */
export class Nested implements Section {
  readonly kind: Section['kind'];
  readonly name?: string;
  readonly start: number;
  readonly end: number;
  readonly header?: Span;
  readonly doc?: Span;
  readonly guard?: Span;
  readonly opener?: Span;
  #children: readonly Section[] | (() => readonly Section[]);

  constructor(outside: Omit<Section, 'children'>, children: () => readonly Section[]) {
    this.kind = outside.kind;
    this.name = outside.name;
    this.start = outside.start;
    this.end = outside.end;
    this.header = outside.header;
    this.doc = outside.doc;
    this.guard = outside.guard;
    this.opener = outside.opener;
    this.#children = children;
  }

  get children(): readonly Section[] {
    if (typeof this.#children === 'function') this.#children = this.#children();
    return this.#children;
  }
}
