import type { Span } from '../../../../src/engine/model/ranges';
import type { Section } from '../../../../src/engine/text/sections/section';

export function flatten(sections: readonly Section[]): Section[] {
  return sections.flatMap((section) => [section, ...flatten(section.children)]);
}

/** Such as `definition add 1-4 header 2 doc 1`, with 1-based inclusive lines. */
function describeSection(section: Section): string {
  const lines = ({ start, end }: Span) => (end === start + 1 ? `${end}` : `${start + 1}-${end}`);
  const spans = (['header', 'doc', 'safetyComment'] as const).map(
    (key) => section[key] && `${key} ${lines(section[key])}`,
  );
  return [section.kind, section.name, lines(section), ...spans].filter(Boolean).join(' ');
}

/** The ways in which sections break their contract. */
export function faultsOf(sections: readonly Section[], text: string): string[] {
  const end = text === '' ? 0 : text.replace(/\n$/, '').split('\n').length;
  return faultsWithin(sections, { start: 0, end });
}

function faultsWithin(sections: readonly Section[], parent: Span): string[] {
  const isWithin = (inner: Span, outer: Span) =>
    outer.start <= inner.start && inner.start < inner.end && inner.end <= outer.end;
  return sections.flatMap((section, index) => {
    const room = { start: sections[index - 1]?.end ?? parent.start, end: parent.end };
    const { kind, start, end, header, doc, safetyComment, children } = section;
    const isSound =
      isWithin(section, room) &&
      [header, doc, safetyComment].every((span) => !span || isWithin(span, section)) &&
      (children.length > 0 || end - start <= 30 || kind === 'fence' || kind === 'licence');
    return [...(isSound ? [] : [describeSection(section)]), ...faultsWithin(children, section)];
  });
}

/** Every section but plain text. */
export function outlineOf(sections: readonly Section[] = []): string[] {
  return flatten(sections)
    .filter(({ kind, safetyComment }) => kind !== 'text' || safetyComment)
    .map(describeSection);
}
