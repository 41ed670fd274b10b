import type { Span } from '../model/ranges';
import { isBoilerplate, type Section } from '../text/sections/section';
import { splitsAChange } from './diffPlan';
import type { CutInput, ExcerptBuilder } from './excerptBuilder';

const SENTENCE_END = /[.!?:。！？|][)"'*_`]*\s*$|^\s*$/;

const MAX_SENTENCE_LINES = 5;

/**
 * Reads on from where each cut starts, by ever smaller sections and last by lines, until nothing more fits.
 * A licence or mere markup waits until all else is kept. Fences and sentences stay whole unless `mayCutAnywhere`.
 */
export function fillRemainder(
  builder: ExcerptBuilder,
  text: CutInput,
  limit: number,
  mayCutAnywhere: boolean,
): void {
  const inDiff = text.document.language.cut === 'diff';
  const keepLines = ({ start, end }: Span): boolean => {
    for (let from = start, index = start; index < end; index++) {
      // Wrapped prose stops only where a sentence does.
      const mayStop =
        mayCutAnywhere ||
        index === end - 1 ||
        index - from >= MAX_SENTENCE_LINES ||
        text.document.language.cut !== 'prose' ||
        SENTENCE_END.test(text.lines.text(index, index + 1));
      if (!mayStop || (inDiff && !mayCutAnywhere && index < end - 1 && splitsAChange(text, index))) continue;
      if (!builder.keep({ start: from, end: index + 1 }, limit)) return false;
      from = index + 1;
    }
    return true;
  };

  /** Says whether all of `span` is kept, but for what may be passed over. */
  const keepInOrder = (span: Span, sections: readonly Section[]): boolean => {
    let from = span.start;
    for (const section of sections) {
      const { kind, start, end, children } = section;
      const maySkip = kind === 'fence' && !mayCutAnywhere;
      const before = { start: from, end: start };
      from = end;
      if (isBoilerplate(section)) continue;
      if (!keepLines(before)) return false;
      if (!builder.keep(section, limit) && !maySkip && !keepInOrder(section, children)) return false;
    }
    return keepLines({ start: from, end: span.end });
  };

  // A definition that is begun says more than the imports above it.
  const { sections, lines } = text;
  const firstKept = sections.findIndex(
    ({ kind, header }) => kind === 'definition' && header && !builder.omitsAny(header),
  );
  const start = sections[firstKept]?.start;
  if (start !== undefined && !keepInOrder({ start, end: lines.count }, sections.slice(firstKept))) return;
  if (!keepInOrder({ start: 0, end: lines.count }, sections)) return;
  for (const section of boilerplateIn(sections)) keepLines(section);
}

function boilerplateIn(sections: readonly Section[]): Section[] {
  return sections.flatMap((section) => (isBoilerplate(section) ? section : boilerplateIn(section.children)));
}
