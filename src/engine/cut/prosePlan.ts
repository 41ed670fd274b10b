import { lineSpansIn, type Span } from '../model/ranges';
import type { Lines } from '../text/lines';
import { withoutMarkup } from '../text/sections/prose';
import { isBoilerplate, type Section } from '../text/sections/section';
import type { CutInput } from './excerptBuilder';

/** Three words in a row, or as much of a script without spaces. */
const WORDS = /\p{L}[\]*_`,]* [[*_`]*\p{L}+[\]*_`,]* [[*_`]*\p{L}|\p{Lo}{6}/u;
const LIST_OR_TABLE = /^\s*(?:[-*+] |\d+[.)] |\||\.\. )/;
const SENTENCE_END = /[.!?。！？][)"'*_`]*\s*$/;

/** The title and first sentence, headings level by level, then each one's first paragraph, second, and so on. */
export function* prosePlan({ sections, lines }: CutInput): Generator<Span[]> {
  const sentence = firstSentence(sections, lines);
  // Keeping the sentence also keeps its heading.
  if (sentence) yield [sentence];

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
    siblings.filter((section) => section.kind !== 'heading' && !isBoilerplate(section)),
  );
  for (let index = 0; bodies.length > 0; index++) {
    yield bodies.flatMap((paragraphs) => paragraphs[index] ?? []);
    bodies = bodies.filter((paragraphs) => paragraphs.length > index + 1);
  }
}

function firstSentence(sections: readonly Section[], lines: Lines): Span | undefined {
  const visibleText = ({ start, end }: Span): string =>
    withoutMarkup(lines.text(start, end).slice(lines.prefixLength(start)));
  for (const section of sections) {
    const inner = firstSentence(section.children, lines);
    if (inner) return inner;
    const paragraph = section.kind === 'text' ? [...lineSpansIn(section)] : [];
    if (paragraph[0] && LIST_OR_TABLE.test(visibleText(paragraph[0]))) continue;
    const first = paragraph.find((line) => WORDS.test(visibleText(line)));
    if (!first) continue;
    const last = paragraph.find((line) => line.start >= first.start && SENTENCE_END.test(visibleText(line)));
    return { start: first.start, end: (last ?? section).end };
  }
  return undefined;
}

function headingsIn(sections: readonly Section[]): Section[] {
  return sections.filter(({ kind }) => kind === 'heading');
}
