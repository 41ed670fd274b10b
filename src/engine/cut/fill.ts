import type { Span } from '../model/ranges';
import { comesLast, type Section } from '../text/sections/section';
import { splitsAChange } from './diffPlan';
import type { Cuttable, Keeper } from './excerptBuilder';

const SENTENCE_END = /[.!?:。！？|][)"'*_`]*\s*$|^\s*$/;

const LONGEST_SENTENCE_LINES = 5;

/**
 * Reads on from where each cut starts, by ever smaller sections and last by lines, until nothing more fits.
 * A licence or mere markup waits until all else is kept. Fences and sentences stay whole unless `anywhere`.
 */
export function fill(keeper: Keeper, text: Cuttable, limit: number, anywhere: boolean): void {
  const inDiff = text.document.language.cut === 'diff';
  const keepLines = ({ start, end }: Span): boolean => {
    for (let from = start, index = start; index < end; index++) {
      // Wrapped prose stops only where a sentence does.
      const mayStop =
        anywhere ||
        index === end - 1 ||
        index - from >= LONGEST_SENTENCE_LINES ||
        text.document.language.cut !== 'prose' ||
        SENTENCE_END.test(text.lines.text(index, index + 1));
      if (!mayStop || (inDiff && !anywhere && index < end - 1 && splitsAChange(text, index))) continue;
      if (!keeper.keep({ start: from, end: index + 1 }, limit)) return false;
      from = index + 1;
    }
    return true;
  };

  /** Says whether all of `span` is kept, but for what may be passed over. */
  const readOn = (span: Span, sections: readonly Section[]): boolean => {
    let from = span.start;
    for (const section of sections) {
      const { kind, start, end, children } = section;
      const mayPassOver = kind === 'fence' && !anywhere;
      const before = { start: from, end: start };
      from = end;
      if (comesLast(section)) continue;
      if (!keepLines(before)) return false;
      if (!keeper.keep(section, limit) && !mayPassOver && !readOn(section, children)) return false;
    }
    return keepLines({ start: from, end: span.end });
  };

  // A definition that is begun says more than the imports above it.
  const { sections, lines } = text;
  const begun = sections.findIndex(
    ({ kind, header }) => kind === 'definition' && header && !keeper.lacks(header),
  );
  const start = sections[begun]?.start;
  if (start !== undefined && !readOn({ start, end: lines.count }, sections.slice(begun))) return;
  if (!readOn({ start: 0, end: lines.count }, sections)) return;
  for (const section of lastIn(sections)) keepLines(section);
}

function lastIn(sections: readonly Section[]): Section[] {
  return sections.flatMap((section) => (comesLast(section) ? section : lastIn(section.children)));
}
