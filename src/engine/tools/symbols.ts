import type { Section } from '../sections/section';

/** A definition or a heading. */
export interface FileSymbol {
  /** Its owners' names, then its own. */
  readonly names: readonly string[];
  readonly section: Section;
}

/** In file order, each before its members. */
export function symbolsOf(sections: readonly Section[], owners: readonly string[] = []): FileSymbol[] {
  return sections.flatMap((section) => {
    const { kind, name, children } = section;
    if (!name || (kind !== 'definition' && kind !== 'heading')) return symbolsOf(children, owners);
    const names = [...owners, name];
    return [{ names, section }, ...symbolsOf(children, names)];
  });
}

/** The symbols that go by `name` or `Owner.name`, outermost first; in another case only if there is none. */
export function symbolsNamed(symbols: readonly FileSymbol[], name: string): FileSymbol[] {
  const matching = (fold: (text: string) => string): FileSymbol[] =>
    symbols.filter(({ names }) => fold(`.${names.join('.')}`).endsWith(fold(`.${name.trim()}`)));
  const asGiven = matching((text) => text);
  const found = asGiven.length > 0 ? asGiven : matching((text) => text.toLowerCase().replace(/::|#/g, '.'));
  return found.sort((a, b) => a.names.length - b.names.length);
}
