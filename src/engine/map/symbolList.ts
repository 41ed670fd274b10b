import type { Span } from '../model/ranges';
import { safeName } from '../render/layout';
import { type CacheSlot, Document } from '../text/document';
import type { Item } from '../text/item';
import type { Section } from '../text/sections/section';

export interface SymbolList {
  readonly text: string;
  /** The file has more symbols than it names. */
  readonly hasMore: boolean;
}

interface RankedSymbol {
  readonly name: string;
  /** The definition that it is a member of. */
  readonly owner?: string;
  readonly section: Section;
  readonly weight: number;
}

const MAX_NAME_LENGTH = 60;
/** How much less a member or a subheading counts than a top-level one of its length. */
const NESTED_FACTOR = 1 / 4;

/** Up to `maxSymbols` of a file's symbols or headings, those around `relevantSpans` lines and then the main ones, in file order. */
export function symbolList(
  file: Item,
  maxSymbols: number,
  withLines: boolean,
  relevantSpans: readonly Span[] = [],
): SymbolList {
  const key = [maxSymbols, withLines, ...relevantSpans.map(({ start, end }) => `${start}-${end}`)].join();
  return file.document.cached(SYMBOL_LISTS, key, () =>
    listOf(file.document, maxSymbols, withLines, relevantSpans),
  );
}

const SYMBOL_LISTS: CacheSlot<SymbolList> = { size: 8 };

function listOf(
  document: Document,
  maxSymbols: number,
  withLines: boolean,
  relevantSpans: readonly Span[],
): SymbolList {
  const all =
    withLines || relevantSpans.length > 0
      ? document.derived(allSymbols)
      : outerSymbols(document.sections, maxSymbols);
  const forTask = relevantSpans.flatMap(({ start, end }) =>
    all.filter(({ section }) => section.start < end && start < section.end),
  );
  const labels = [...new Set([...forTask, ...all.slice(0, maxSymbols)])]
    .slice(0, maxSymbols)
    .sort((a, b) => a.section.start - b.section.start)
    .map(({ name, section }) =>
      withLines ? `${label(name)} ${section.start + 1}-${section.end}` : label(name),
    );
  const hasMore = all.length > maxSymbols;
  return { text: [...new Set(labels), ...(hasMore ? ['…'] : [])].join(', '), hasMore };
}

function allSymbols({ sections }: Document): RankedSymbol[] {
  return outerSymbols(sections, Infinity);
}

/** Level by level until there are more than `enough`, which spares the scan of most bodies. The best come first. */
function outerSymbols(sections: readonly Section[], enough: number): RankedSymbol[] {
  let level = collectSymbols(sections, 1, undefined, []);
  let all = level;
  for (let factor = NESTED_FACTOR; level.length > 0 && all.length <= enough; factor *= NESTED_FACTOR) {
    const members: RankedSymbol[] = [];
    for (const { name, section } of level) {
      collectSymbols(section.children, factor, section.kind === 'definition' ? name : undefined, members);
    }
    all = all.concat((level = members));
  }
  return qualifyDuplicates(all.sort((a, b) => b.weight - a.weight || a.section.start - b.section.start));
}

/** Adds the outermost named ones to `found`. */
function collectSymbols(
  sections: readonly Section[],
  factor: number,
  owner: string | undefined,
  found: RankedSymbol[],
): RankedSymbol[] {
  for (const section of sections) {
    const { kind, name, start, end } = section;
    if (!name || (kind !== 'definition' && kind !== 'heading')) {
      collectSymbols(section.children, factor, owner, found);
      continue;
    }
    // Headings go by level and order: the first says more than the longest, as in a changelog.
    const weight = (kind === 'heading' ? 1 : end - start) * factor * (/^[_#]/.test(name) ? NESTED_FACTOR : 1);
    found.push({ name, owner, section, weight });
  }
  return found;
}

/** A name that several members share gets its owner's before it. */
function qualifyDuplicates(all: RankedSymbol[]): RankedSymbol[] {
  if (!all.some(({ owner }) => owner)) return all;
  const uses = new Map<string, number>();
  for (const { name } of all) uses.set(name, (uses.get(name) ?? 0) + 1);
  return all.map((symbol) =>
    symbol.owner && (uses.get(symbol.name) ?? 0) > 1
      ? { ...symbol, name: `${symbol.owner}.${symbol.name}` }
      : symbol,
  );
}

export function label(name: string): string {
  const characters = name.length > MAX_NAME_LENGTH ? Array.from(name) : [];
  return safeName(
    characters.length > MAX_NAME_LENGTH ? `${characters.slice(0, MAX_NAME_LENGTH).join('')}…` : name,
  );
}
