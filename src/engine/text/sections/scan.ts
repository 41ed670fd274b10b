import { dialectOf, extensionOf } from '../../languages/languages';
import type { Source, TextItem } from '../item';
import { assemble } from './assemble';
import { readCode } from './code';
import { commitSections, diffSections, isDiff } from './diff';
import { statementsByIndent } from './indentation';
import { markdownSections, restructuredSections } from './prose';
import type { Section } from './section';

const scanned = new WeakMap<Source, readonly Section[]>();

/** A file's sections by a cheap look at its lines. */
export function scanSections(file: TextItem): readonly Section[] {
  const sections = scanned.get(file.source) ?? scan(file);
  scanned.set(file.source, sections);
  return sections;
}

function scan(file: TextItem): Section[] {
  const { text } = file.source;
  if (file.kind === 'history') return commitSections(text);
  if (isDiff(file)) return diffSections(text);
  const extension = extensionOf(file);
  if (/^(md|mdx|mdc|markdown|rmd|qmd)$/.test(extension)) return markdownSections(text);
  if (extension === 'rst') return restructuredSections(text);
  const code = readCode(file.source, dialectOf(extension));
  const all = { start: 0, end: code.count };
  return assemble(code, statementsByIndent(code, all, { depth: 0, inType: false }), all);
}
