import type { Section, Span } from '../sections/section';
import type { Cuttable, Keeper } from './keeper';
import { isProse } from './plans/choose';

const SENTENCE_END = /[.!?:。！？|][)"'*_`]*\s*$|^\s*$/;

/**
 * Reads on from where each cut starts, by ever smaller sections and last by lines, until nothing more fits.
 * A licence waits until all else is kept. A fence stays whole unless `intoFences`.
 */
export function fill(keeper: Keeper, text: Cuttable, limit: number, intoFences: boolean): void {
  const keepLines = ({ start, end }: Span): boolean => {
    for (let from = start, index = start; index < end; index++) {
      // Wrapped prose stops only where a sentence does.
      const mayStop =
        index === end - 1 || !isProse(text) || SENTENCE_END.test(text.lines.text(index, index + 1));
      if (!mayStop) continue;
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
      const mayPassOver = kind === 'licence' || (kind === 'fence' && !intoFences);
      const before = { start: from, end: start };
      from = end;
      if (kind === 'licence') continue;
      if (!keepLines(before)) return false;
      if (!keeper.keep(section, limit) && !mayPassOver && !readOn(section, children)) return false;
    }
    return keepLines({ start: from, end: span.end });
  };

  if (!readOn({ start: 0, end: text.lines.count }, text.sections)) return;
  for (const licence of text.sections.filter(({ kind }) => kind === 'licence')) keepLines(licence);
}
