import type { Span } from '../../model/ranges';
import { type Section, splitIntoLeaves } from './section';

/** A heading before the text below it is known, or a section without children. */
interface FlatSection extends Omit<Section, 'children'> {
  readonly level?: number;
}

type Matcher = (index: number) => FlatSection | undefined;

const FENCE = /^\s*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})/;
const ADORNMENT = /^([=\-~^"'`#*+_:.])\1{2,}\s*$/;
const MAX_TITLE_LENGTH = 300;

export function markdownSections(text: string): Section[] {
  const lines = splitLines(text);
  const match: Matcher = (at) => frontMatter(lines, at) ?? fence(lines, at) ?? markdownHeading(lines, at);
  return nest(flatSections(lines, match));
}

/** A title's level is the order in which its style of adornment first appears. */
export function restructuredTextSections(text: string): Section[] {
  const lines = splitLines(text);
  const styles: string[] = [];
  const title: Matcher = (start) => {
    const hasOverline = ADORNMENT.test(lines[start] ?? '');
    const at = hasOverline ? start + 1 : start;
    const line = lines[at] ?? '';
    const underline = lines[at + 1] ?? '';
    if (!ADORNMENT.test(underline) || !(hasOverline ? /\S/ : /^\S/).test(line)) return undefined;
    const style = underline.slice(0, hasOverline ? 2 : 1);
    if (!styles.includes(style)) styles.push(style);
    return heading(line, styles.indexOf(style) + 1, start, at + 2);
  };
  return nest(flatSections(lines, title));
}

export function asciidocSections(text: string): Section[] {
  const lines = splitLines(text);
  const match: Matcher = (start) => {
    const line = lines[start] ?? '';
    const [, marks, title = ''] = /^(={1,6}) +(\S.*)/.exec(line) ?? [];
    if (marks) return heading(title, marks.length, start, start + 1);
    if (!/^(?:-{4,}|\.{4,}|\/{4,}|\|={3,})\s*$/.test(line)) return fence(lines, start);
    return fenceUntil(lines, start, (other) => other.trimEnd() === line.trimEnd());
  };
  return nest(flatSections(lines, match));
}

const LATEX_LEVELS = ['part', 'chapter', 'section', 'subsection', 'subsubsection', 'paragraph'];
const LATEX_HEADING = new RegExp(
  String.raw`^\s*\\(${LATEX_LEVELS.join('|')})\*?(?:\[[^\]]*\])? *\{((?:[^{}]|\{[^{}]*\})*)`,
);
const LATEX_BLOCK =
  /^\s*\\begin(\{(?:verbatim|lstlisting|minted|comment|equation|align|figure|table|tabular|tikzpicture)\*?\})/;

export function latexSections(text: string): Section[] {
  const lines = splitLines(text);
  const match: Matcher = (start) => {
    const line = lines[start]?.slice(0, MAX_TITLE_LENGTH) ?? '';
    const [, level, title = ''] = LATEX_HEADING.exec(line) ?? [];
    if (level) return heading(title, LATEX_LEVELS.indexOf(level) + 1, start, start + 1);
    const name = LATEX_BLOCK.exec(line)?.[1];
    if (!name || line.includes(`\\end${name}`)) return undefined;
    return fenceUntil(lines, start, (other) => other.includes(`\\end${name}`));
  };
  return nest(flatSections(lines, match));
}

/** A man page. Each tagged paragraph, such as an option, is a heading of the lowest level. */
export function roffSections(text: string): Section[] {
  const lines = splitLines(text);
  const match: Matcher = (start) => {
    const [, macro, title = ''] = /^\.(S[HhSs]|TP)\b(.*)/.exec(lines[start] ?? '') ?? [];
    if (!macro) return undefined;
    const plain = (line: string): string => line.replace(/^\.\w+|\\f\w|["\\]/g, '');
    if (macro === 'TP')
      return heading(plain(lines[start + 1] ?? ''), 3, start, Math.min(lines.length, start + 2));
    return heading(plain(title), macro.toUpperCase() === 'SH' ? 1 : 2, start, start + 1);
  };
  return nest(flatSections(lines, match));
}

function splitLines(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The parts that `match` finds, and the paragraphs between them. */
function flatSections(lines: readonly string[], match: Matcher): FlatSection[] {
  const flat: FlatSection[] = [];
  let start = 0;
  for (let at = 0; at <= lines.length;) {
    const isBlank = !/\S/.test(lines[at] ?? '');
    const section = isBlank ? undefined : match(at);
    if (!isBlank && !section) {
      at++;
      continue;
    }
    for (const piece of at > start ? splitIntoLeaves({ start, end: at }) : []) {
      flat.push({ kind: hasWords(lines, piece) ? 'text' : 'markup', start: piece.start, end: piece.end });
    }
    if (section) flat.push(section);
    start = at = section?.end ?? at + 1;
  }
  return flat;
}

function hasWords(lines: readonly string[], { start, end }: Span): boolean {
  // No markup starts like this, and nearly every paragraph does.
  if (/^[^<&![.]*?[A-Za-z\d]/.test(lines[start] ?? '')) return true;
  return /[\p{L}\p{N}]/u.test(withoutMarkup(lines.slice(start, end).join('\n')));
}

function frontMatter(lines: readonly string[], start: number): FlatSection | undefined {
  const close =
    start === 0 && lines[0] === '---' && /^\w+:/.test(lines[1] ?? '') ? lines.indexOf('---', 1) : -1;
  return close === -1 ? undefined : { kind: 'fence', start, end: close + 1 };
}

function fence(lines: readonly string[], start: number): FlatSection | undefined {
  const first = lines[start] ?? '';
  const marks = FENCE.exec(first)?.[1];
  if (!marks) return undefined;
  const maxIndent = first.indexOf(marks) + 3;
  return fenceUntil(lines, start, (line) => {
    const at = line.indexOf(marks);
    return at !== -1 && at <= maxIndent && /^\s*(?:`+|~+)\s*$/.test(line);
  });
}

function fenceUntil(lines: readonly string[], start: number, closes: (line: string) => boolean): FlatSection {
  let last = start + 1;
  while (last < lines.length && !closes(lines[last] ?? '')) last++;
  return { kind: 'fence', start, end: Math.min(last + 1, lines.length) };
}

function markdownHeading(lines: readonly string[], start: number): FlatSection | undefined {
  const [line = '', next = ''] = [lines[start], lines[start + 1]];
  const marks = /^ {0,3}(#{1,6})[ \t]/.exec(line);
  if (marks?.[1]) {
    const title = line.slice(marks[0].length, MAX_TITLE_LENGTH).replace(/ #+ *$/, '');
    return heading(title, marks[1].length, start, start + 1);
  }
  if (!/^(?:={2,}|-{2,})\s*$/.test(next) || /^(?:[\s>|<]|[-*+] |---)/.test(line)) return undefined;
  return heading(line, next.startsWith('=') ? 1 : 2, start, start + 2);
}

function heading(title: string, level: number, start: number, end: number): FlatSection {
  return {
    kind: 'heading',
    name: title.slice(0, MAX_TITLE_LENGTH).trim(),
    level,
    start,
    end,
    header: { start, end },
  };
}

function nest(flat: readonly FlatSection[]): Section[] {
  let next = 0;
  const below = (parentLevel: number): Section[] => {
    const sections: Section[] = [];
    for (
      let section = flat[next];
      section && (section.level ?? Infinity) > parentLevel;
      section = flat[next]
    ) {
      next++;
      const { kind, name, start, end, header, level } = section;
      const children = level === undefined ? [] : below(level);
      sections.push({ kind, name, start, end: children.at(-1)?.end ?? end, header, children });
    }
    return sections;
  };
  return below(0);
}

const MARKUP = new RegExp(
  [
    /<summary>[^<]*<\/summary>/,
    /<!--[^<]*?-->|<\/?[a-z][^<>]*>|&\w+;/,
    // An image, then the target of a link, then the definition of one.
    /!\[[^[\]]*\]/,
    /(?<=\])(?:\([^()]*\)|\[[^[\]]*\])/,
    /^\[[^[\]]+\]: .*/,
    /^\.\. (?:\|[^|\n]+\| )?image::.*(?:\n +:.*)*/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gim',
);
const EXAMINED_LENGTH = 10_000;

/** What a reader sees of the start of a paragraph: no tags, images or link targets. */
export function withoutMarkup(paragraph: string): string {
  return paragraph.slice(0, EXAMINED_LENGTH).replace(MARKUP, '');
}
