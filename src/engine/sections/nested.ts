import type { Section, Span } from './section';

type Inside = Pick<Section, 'doc' | 'children'>;

/** A section whose inside is worked out when first asked for: of most files a pack keeps only outer signatures. */
export class Nested implements Section {
  readonly kind: Section['kind'];
  readonly name?: string;
  readonly start: number;
  readonly end: number;
  readonly header?: Span;
  readonly guard?: Span;
  readonly opener?: Span;
  #inside: Inside | (() => Inside);

  constructor(outside: Omit<Section, keyof Inside>, inside: () => Inside) {
    this.kind = outside.kind;
    this.name = outside.name;
    this.start = outside.start;
    this.end = outside.end;
    this.header = outside.header;
    this.guard = outside.guard;
    this.opener = outside.opener;
    this.#inside = inside;
  }

  get doc(): Span | undefined {
    return this.opened().doc;
  }

  get children(): readonly Section[] {
    return this.opened().children;
  }

  private opened(): Inside {
    if (typeof this.#inside === 'function') this.#inside = this.#inside();
    return this.#inside;
  }
}
