import type { Language } from '../../languages/languages';
import { assembleSections } from './assemble';
import { readCodeLines } from './codeLines';
import { commitSections, diffSections } from './diff';
import { statementsByIndent } from './indentation';
import {
  asciidocSections,
  latexSections,
  markdownSections,
  restructuredTextSections,
  roffSections,
} from './prose';
import type { Section, SectionInput } from './section';

/** Sections take hundreds of bytes a line. Of a longer text only the start is scanned, and the rest has none. */
const MAX_LINES = 300_000;
const START_LINES = 50_000;

/** A text's sections by a cheap look at its lines. */
export function scanSections(whole: SectionInput): Section[] {
  const input = scannedPart(whole);
  const { structure } = input.language;
  if (structure) return READERS[structure](input.text);
  const code = readCodeLines(input);
  const all = { start: 0, end: code.count };
  return assembleSections(code, statementsByIndent(code, all, { depth: 0, inType: false }), all);
}

function scannedPart(whole: SectionInput): SectionInput {
  if (whole.lineStarts.length - 1 <= MAX_LINES) return whole;
  const lineStarts = whole.lineStarts.subarray(0, START_LINES + 1);
  return { text: whole.text.slice(0, lineStarts.at(-1)), lineStarts, language: whole.language };
}

const READERS: Record<NonNullable<Language['structure']>, (text: string) => Section[]> = {
  markdown: markdownSections,
  restructuredText: restructuredTextSections,
  asciidoc: asciidocSections,
  latex: latexSections,
  roff: roffSections,
  diff: diffSections,
  gitLog: commitSections,
};
