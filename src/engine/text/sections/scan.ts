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

/** A text's sections by a cheap look at its lines. */
export function scanSections(input: SectionInput): Section[] {
  const { structure } = input.language;
  if (structure) return READERS[structure](input.text);
  const code = readCodeLines(input);
  const all = { start: 0, end: code.count };
  return assembleSections(code, statementsByIndent(code, all, { depth: 0, inType: false }), all);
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
