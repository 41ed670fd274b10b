import type { TextItem } from '../input/item';
import { memoize } from '../memoize';
import { safeName } from '../pack/layout';
import { scanSections } from '../sections/scan';
import type { Section } from '../sections/section';

interface Named {
  readonly name: string;
  readonly section: Section;
  readonly worth: number;
}

const LONGEST_NAME = 60;
/** How much less a member or a subheading counts than a top-level one of its length. */
const NESTED_WORTH = 1 / 4;

/** Up to `most` of a file's main symbols or headings, in the order of the file, maybe with their lines. */
export function symbolList(file: TextItem, most: number, withLines: boolean): string {
  const all = byWorth(scanSections(file));
  const labels = all
    .slice(0, most)
    .sort((a, b) => a.section.start - b.section.start)
    .map(({ name, section }) => (withLines ? `${name} ${section.start + 1}-${section.end}` : name));
  return [...new Set(labels), ...(all.length > most ? ['…'] : [])].join(', ');
}

export function symbolCount(file: TextItem): number {
  return byWorth(scanSections(file)).length;
}

const byWorth = memoize((sections: readonly Section[]) =>
  named(sections, 1).sort((a, b) => b.worth - a.worth),
);

function named(sections: readonly Section[], weight: number): Named[] {
  return sections.flatMap((section) => {
    const { kind, name, start, end, children } = section;
    if (!name || (kind !== 'definition' && kind !== 'heading')) return named(children, weight);
    const characters = Array.from(name);
    const short = characters.length > LONGEST_NAME ? `${characters.slice(0, LONGEST_NAME).join('')}…` : name;
    const worth = (end - start) * weight * (/^[_#]/.test(name) ? NESTED_WORTH : 1);
    return [{ name: safeName(short), section, worth }, ...named(children, weight * NESTED_WORTH)];
  });
}
