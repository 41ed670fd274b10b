import type { Section, Span } from '../../sections/section';
import type { Cuttable } from '../keeper';

/** Headings level by level, then each one's first paragraph, then each one's second, and so on. */
export function* prosePlan({ sections }: Cuttable): Generator<Span[]> {
  const headings: Section[] = [];
  for (
    let level = headingsIn(sections);
    level.length > 0;
    level = level.flatMap(({ children }) => headingsIn(children))
  ) {
    yield level.map((heading) => heading.header ?? heading);
    for (const heading of level) headings.push(heading);
  }

  let bodies = [sections, ...headings.map(({ children }) => children)].map((siblings) =>
    siblings.filter(({ kind }) => kind !== 'heading' && kind !== 'licence'),
  );
  for (let index = 0; bodies.length > 0; index++) {
    yield bodies.flatMap((paragraphs) => paragraphs[index] ?? []);
    bodies = bodies.filter((paragraphs) => paragraphs.length > index + 1);
  }
}

function headingsIn(sections: readonly Section[]): Section[] {
  return sections.filter(({ kind }) => kind === 'heading');
}
