import type { Span } from '../model/ranges';
import { safeName } from '../render/layout';
import { type CacheSlot, Document } from '../text/document';
import type { Item } from '../text/item';
import type { Section } from '../text/sections/section';

export interface SymbolList {
  readonly text: string;
  /** The file has more symbols than it names. */
  readonly goesOn: boolean;
}

interface Named {
  readonly name: string;
  /** The definition that it is a member of. */
  readonly owner?: string;
  readonly section: Section;
  readonly worth: number;
}

const LONGEST_NAME = 60;
/** How much less a member or a subheading counts than a top-level one of its length. */
const NESTED_WORTH = 1 / 4;

/** Up to `most` of a file's symbols or headings, those around `needed` lines and then the main ones, in file order. */
export function symbolList(
  file: Item,
  most: number,
  withLines: boolean,
  needed: readonly Span[] = [],
): SymbolList {
  const key = [most, withLines, ...needed.map(({ start, end }) => `${start}-${end}`)].join();
  return file.document.cached(SYMBOL_LISTS, key, () => listOf(file.document, most, withLines, needed));
}

const SYMBOL_LISTS: CacheSlot<SymbolList> = { size: 8 };

function listOf(document: Document, most: number, withLines: boolean, needed: readonly Span[]): SymbolList {
  const all =
    withLines || needed.length > 0 ? document.derived(allSymbols) : outerSymbols(document.sections, most);
  const forTask = needed.flatMap(({ start, end }) =>
    all.filter(({ section }) => section.start < end && start < section.end),
  );
  const labels = [...new Set([...forTask, ...all.slice(0, most)])]
    .slice(0, most)
    .sort((a, b) => a.section.start - b.section.start)
    .map(({ name, section }) =>
      withLines ? `${label(name)} ${section.start + 1}-${section.end}` : label(name),
    );
  const goesOn = all.length > most;
  return { text: [...new Set(labels), ...(goesOn ? ['…'] : [])].join(', '), goesOn };
}

function allSymbols({ sections }: Document): Named[] {
  return outerSymbols(sections, Infinity);
}

/** Level by level until there are more than `enough`, which spares the scan of most bodies. The best come first. */
function outerSymbols(sections: readonly Section[], enough: number): Named[] {
  let level = namedIn(sections, 1, undefined, []);
  let all = level;
  for (let weight = NESTED_WORTH; level.length > 0 && all.length <= enough; weight *= NESTED_WORTH) {
    const members: Named[] = [];
    for (const { name, section } of level) {
      namedIn(section.children, weight, section.kind === 'definition' ? name : undefined, members);
    }
    all = all.concat((level = members));
  }
  return withOwners(all.sort((a, b) => b.worth - a.worth || a.section.start - b.section.start));
}

/** Adds the outermost named ones to `found`. */
function namedIn(
  sections: readonly Section[],
  weight: number,
  owner: string | undefined,
  found: Named[],
): Named[] {
  for (const section of sections) {
    const { kind, name, start, end } = section;
    if (!name || (kind !== 'definition' && kind !== 'heading')) {
      namedIn(section.children, weight, owner, found);
      continue;
    }
    // Headings go by level and order: the first says more than the longest, as in a changelog.
    const worth = (kind === 'heading' ? 1 : end - start) * weight * (/^[_#]/.test(name) ? NESTED_WORTH : 1);
    found.push({ name, owner, section, worth });
  }
  return found;
}

/** A name that several members share gets its owner's before it. */
function withOwners(all: Named[]): Named[] {
  if (!all.some(({ owner }) => owner)) return all;
  const uses = new Map<string, number>();
  for (const { name } of all) uses.set(name, (uses.get(name) ?? 0) + 1);
  return all.map((one) =>
    one.owner && (uses.get(one.name) ?? 0) > 1 ? { ...one, name: `${one.owner}.${one.name}` } : one,
  );
}

function label(name: string): string {
  const characters = name.length > LONGEST_NAME ? Array.from(name) : [];
  return safeName(characters.length > LONGEST_NAME ? `${characters.slice(0, LONGEST_NAME).join('')}…` : name);
}
