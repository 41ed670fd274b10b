import type { Span } from '../model/ranges';
import type { Lines } from '../text/lines';
import type { Section } from '../text/sections/section';
import type { CutInput, ExcerptBuilder } from './excerptBuilder';

/** Such as a namespace, a class in it and the methods of that. */
const OUTLINE_DEPTH = 3;
const PUBLIC = /\b(export|pub|public) /;
const MAX_WHOLE_DOC_TOKENS = 120;
const DOC_SUMMARY_LINES = 6;

/** Signatures, then doc comments and imports, then whole bodies, then top-level statements. A licence is left for last. */
export function* codePlan({ sections, lines }: CutInput, builder: ExcerptBuilder): Generator<Iterable<Span>> {
  const top = sections.filter(({ kind }) => kind !== 'licence');
  const outermost = definitionsIn(top);
  const levels: Section[][] = [];
  for (let level = outermost; level.length > 0;) {
    const ranked = level.map((definition) => ({ definition, weight: weightOf(definition, lines) }));
    level = ranked.sort((a, b) => b.weight - a.weight).map(({ definition }) => definition);
    yield level.map(headerOf);
    const kept = level.filter((definition) => !builder.omitsAny(headerOf(definition)));
    levels.push(kept);
    // Where not even these fit, the bodies need not be scanned.
    if (kept.length < level.length || levels.length === OUTLINE_DEPTH) break;
    level = kept.toSorted((a, b) => a.start - b.start).flatMap(({ children }) => definitionsIn(children));
  }
  // Without definitions nothing stands out, and the text is best read from its start.
  if (levels.length === 0) return;

  const opening = top[0]?.kind === 'comment' ? [top[0]] : [];
  const docs = [...opening, ...levels.flat().flatMap(({ doc }) => doc ?? [])];
  yield docs.map((doc) =>
    lines.tokens(doc.start, doc.end) <= MAX_WHOLE_DOC_TOKENS ? doc : docSummary(doc, lines),
  );
  // With signatures left out for want of room, imports would only take it from the bodies of those kept.
  if (levels[0]?.length !== outermost.length) return;
  yield top.filter(({ kind }) => kind === 'imports');

  const size = ({ start, end }: Span): number => lines.tokens(start, end);
  yield levels.flat().sort((a, b) => size(a) - size(b));
  yield statementsInOrder(top, builder);
}

function headerOf(definition: Section): Span {
  return definition.header ?? definition;
}

/** Each step of a script builds on the last, so they end at the first that does not fit. */
function* statementsInOrder(top: readonly Section[], builder: ExcerptBuilder): Generator<Span> {
  for (const section of top.filter(({ kind }) => kind === 'text' || kind === 'block')) {
    yield section;
    if (builder.omitsAny(section)) return;
  }
}

/** When not all signatures fit, those of large and public things say most about the file. */
function weightOf({ start, end, header, name = '' }: Section, lines: Lines): number {
  const isPublic = header && PUBLIC.test(lines.text(header.start, header.start + 1).slice(0, 80));
  return (end - start) * (isPublic ? 4 : name.startsWith('_') ? 1 / 4 : 1);
}

/** The outermost ones, also inside a block such as `if TYPE_CHECKING:` or a wrapping call. */
function definitionsIn(sections: readonly Section[], found: Section[] = []): Section[] {
  for (const section of sections) {
    if (section.kind === 'definition') found.push(section);
    else definitionsIn(section.children, found);
  }
  return found;
}

/** A doc comment up to the first line that ends a sentence or a paragraph, or all of it if only its closer is left. */
export function docSummary(doc: Span, lines: Lines): Span {
  const textAt = (index: number): string => lines.text(index, index + 1);
  const hasWords = (index: number): boolean => /\p{L}{2}/u.test(textAt(index));
  const isLast = (index: number): boolean =>
    hasWords(index) && (/[.!?。]\s*$/.test(textAt(index)) || !hasWords(index + 1));
  let end = doc.start + 1;
  while (end < Math.min(doc.end, doc.start + DOC_SUMMARY_LINES) && !isLast(end - 1)) end++;
  return end === doc.end - 1 && !hasWords(end) ? doc : { start: doc.start, end };
}
