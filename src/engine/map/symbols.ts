import type { TextItem } from '../input/item';
import { memoize } from '../memoize';
import { safeName } from '../pack/layout';
import { scanSections } from '../sections/scan';
import type { Section, Span } from '../sections/section';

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
  file: TextItem,
  most: number,
  withLines: boolean,
  needed: readonly Span[] = [],
): string {
  const all = byWorth(scanSections(file));
  const forTask = needed.flatMap(({ start, end }) =>
    all.filter(({ section }) => section.start < end && start < section.end),
  );
  const labels = [...new Set([...forTask, ...all])]
    .slice(0, most)
    .sort((a, b) => a.section.start - b.section.start)
    .map(({ name, section }) => (withLines ? `${name} ${section.start + 1}-${section.end}` : name));
  return [...new Set(labels), ...(all.length > most ? ['…'] : [])].join(', ');
}

export function symbolCount(file: TextItem): number {
  return byWorth(scanSections(file)).length;
}

/** A name that several members share gets its owner's before it. */
const byWorth = memoize((sections: readonly Section[]) => {
  const all = named(sections, 1).sort((a, b) => b.worth - a.worth);
  const uses = new Map<string, number>();
  for (const { name } of all) uses.set(name, (uses.get(name) ?? 0) + 1);
  const isShared = (name: string): boolean => (uses.get(name) ?? 0) > 1;
  return all.map((one) =>
    one.owner && isShared(one.name) ? { ...one, name: `${safeName(one.owner)}.${one.name}` } : one,
  );
});

function named(sections: readonly Section[], weight: number, owner?: string): Named[] {
  return sections.flatMap((section) => {
    const { kind, name, start, end, children } = section;
    if (!name || (kind !== 'definition' && kind !== 'heading')) return named(children, weight, owner);
    const characters = Array.from(name);
    const short = characters.length > LONGEST_NAME ? `${characters.slice(0, LONGEST_NAME).join('')}…` : name;
    // Headings go by level and order: the first says more than the longest, as in a changelog.
    const worth = (kind === 'heading' ? 1 : end - start) * weight * (/^[_#]/.test(name) ? NESTED_WORTH : 1);
    const members = named(children, weight * NESTED_WORTH, kind === 'definition' ? name : undefined);
    return [{ name: safeName(short), owner, section, worth }, ...members];
  });
}
