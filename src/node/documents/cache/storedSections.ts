// Sections as the cache keeps them. A name may be any text, such as a test's title, so only its place is stored.
import type { Span } from '../../../engine/model/ranges';
import type { Section, SectionInput } from '../../../engine/text/sections/section';

export interface StoredSection extends Omit<Section, 'name' | 'children'> {
  /** In characters. */
  readonly name?: Span;
  readonly children: readonly StoredSection[];
}

/** Undefined if some name does not stand in the text as it is. */
export function toStored(sections: readonly Section[], input: SectionInput): StoredSection[] | undefined {
  const stored: StoredSection[] = [];
  for (const { kind, name, start, end, header, doc, safetyComment, opener, children } of sections) {
    const at = name === undefined ? 0 : input.text.indexOf(name, input.lineStarts[start]);
    const inner = at < 0 ? undefined : toStored(children, input);
    if (!inner) return undefined;
    stored.push({
      kind,
      name: name === undefined ? undefined : { start: at, end: at + name.length },
      start,
      end,
      header: bare(header),
      doc: bare(doc),
      safetyComment: bare(safetyComment),
      opener: bare(opener),
      children: inner,
    });
  }
  return stored;
}

export function fromStored(stored: readonly StoredSection[], text: string): Section[] {
  return stored.map(({ kind, name, start, end, header, doc, safetyComment, opener, children }) => ({
    kind,
    name: name && text.slice(name.start, name.end),
    start,
    end,
    header,
    doc,
    safetyComment,
    opener,
    children: fromStored(children, text),
  }));
}

function bare(span: Span | undefined): Span | undefined {
  return span && { start: span.start, end: span.end };
}
