import type { Item } from './item';
import type { Section } from './sections/section';

/** A definition or a heading. */
export interface FileSymbol {
  /** Its owners' names, then its own. */
  readonly names: readonly string[];
  readonly section: Section;
}

const GO_RECEIVER = /^func \((?:\w+ )?\*?(\w+)/;

/** In file order, each before its members. */
export function symbolsOf(sections: readonly Section[], owners: readonly string[] = []): FileSymbol[] {
  return sections.flatMap((section) => {
    const { kind, name, children } = section;
    if (!name || (kind !== 'definition' && kind !== 'heading')) return symbolsOf(children, owners);
    const names = [...owners, name];
    return [{ names, section }, ...symbolsOf(children, names)];
  });
}

/** The symbols that go by `name` or `Owner.name`: the outermost first, and a body before its overloads. */
export function symbolsNamed(file: Item, sections: readonly Section[], name: string): Section[] {
  const symbols = symbolsOf(sections);
  const wanted = name.trim();
  const [own, owner] = wanted.split(/\.|::|#/).reverse();
  const loosely = (text: string): string => `.${text}`.toLowerCase().replace(/::|#/g, '.');
  const tests: ((symbol: FileSymbol) => boolean)[] = [
    ({ names }) => `.${names.join('.')}`.endsWith(`.${wanted}`),
    ({ names }) => loosely(names.join('.')).endsWith(loosely(wanted)),
    // A Go method stands outside its type, which only its signature names.
    ({ section }) => section.name === own && GO_RECEIVER.exec(signatureOf(file, section))?.[1] === owner,
    // So does a function that is assigned to an object or its prototype.
    ({ section }) =>
      owner !== undefined && assignedTo(signatureOf(file, section)) === withoutPrototype(wanted),
  ];
  const found = tests.map((test) => symbols.filter(test)).find((some) => some.length > 0) ?? [];
  const size = ({ section }: FileSymbol): number => section.end - section.start;
  return found
    .sort((a, b) => a.names.length - b.names.length || size(b) - size(a))
    .map(({ section }) => section);
}

/** "res.json" for `res.json = function (body)`. */
function assignedTo(signature: string): string {
  return withoutPrototype(/^([\w$.]+) ?=/.exec(signature)?.[1] ?? '');
}

function withoutPrototype(name: string): string {
  return name.replace(/\.prototype\.|#/, '.');
}

/** A definition's header on one line; '' for anything else. */
export function signatureOf({ document }: Item, { kind, header }: Section): string {
  if (kind !== 'definition' || !header) return '';
  return document
    .slice(header.start, header.end)
    .replace(/\s+/g, ' ')
    .replace(/ ?[{:] ?$/, '')
    .trim();
}
