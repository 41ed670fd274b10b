import type { Span } from '../../model/ranges';
import { type Code, indentAt, lineAt, roleAt, textAt, withoutCloser } from './code';
import { commentAbove, docstringIn, guardIn, isDocstring, isLicence } from './comments';
import { Nested, type Section } from './section';

/** What goes before a statement and belongs to it. */
interface Lead extends Pick<Section, 'start' | 'opener'> {
  readonly comment?: Span;
}

const LONGEST_HEADER_LINES = 12;
const LONGEST_HEADER_CHARACTERS = 300;
const BRANCH = /^(?:\} ?)?(?:else|elif|elsif|elseif|catch|except|finally)\b/;
const NONE: readonly Section[] = [];

/** Turns the statements in `span` into sections, with their comments and the lines between them. */
export function assemble(code: Code, statements: readonly Statement[], span: Span): Section[] {
  const sections: Section[] = [];
  let done = span.start;
  let decorated: number | undefined;
  let opener: Span | undefined;
  for (const [index, statement] of statements.entries()) {
    const first = decorated ?? statement.start;
    const next = statement.kind === 'decorator' ? statements[index + 1] : undefined;
    decorated = next && commentAbove(code, next.start, statement.end) === statement.end ? first : undefined;
    if (decorated !== undefined) continue;
    const above = { start: commentAbove(code, first, done), end: first };
    const comment = above.start < first && !isLicence(code, above) ? above : undefined;
    const start = comment?.start ?? first;
    addLooseLines(code, { start: done, end: start }, sections);
    const isBranch = index > 0 && isBranchAfter(code, statement, statements[index - 1]);
    const section = sectionOf(code, statement, { start, comment, opener: isBranch ? opener : undefined });
    add(code, section, sections);
    if (!isBranch) opener = { start: section.guard?.start ?? statement.start, end: statement.start + 1 };
    done = statement.end;
  }
  addLooseLines(code, { start: done, end: span.end }, sections);
  return sections;
}

function isBranchAfter(code: Code, { start }: Statement, previous: Statement | undefined): boolean {
  const { text, indent } = lineAt(code, start);
  return previous !== undefined && BRANCH.test(text) && indentAt(code, previous.start) === indent;
}

function isShort(code: Code, { start, end }: Span): boolean {
  if (end - start <= LONGEST_HEADER_LINES) return true;
  let characters = 0;
  for (let line = start; line < end; line++) characters += textAt(code, line).length;
  return characters <= LONGEST_HEADER_CHARACTERS;
}

function sectionOf(code: Code, statement: Statement, { start, comment, opener }: Lead): Section {
  const { kind, name, end, signature } = statement;
  const guard = comment && guardIn(code, comment);
  if (kind !== 'definition' && kind !== 'block') {
    const leaf = kind === 'imports' ? kind : isDocstring(code, statement.start) ? 'comment' : 'text';
    return { kind: leaf, start, end, guard, opener, children: split(code, { start, end }, leaf) };
  }
  const nameLine = statement.nameLine ?? signature.start;
  const header = isShort(code, signature) ? signature : { start: nameLine, end: nameLine + 1 };
  const doc =
    kind === 'definition' ? (docstringIn(code, { start: signature.end, end }) ?? comment) : undefined;
  return new Nested({ kind, name, start, end, header, doc, guard, opener }, () => {
    const inner = assemble(code, statement.children(), withoutCloser(code, { start: signature.end, end }));
    const lead = header === signature ? signature.start : signature.end;
    const before = header !== signature || lead - start > LONGEST_LEAF ? pieces({ start, end: lead }) : [];
    return before.length > 0 ? [...before.map((piece) => leafOf('text', piece)), ...inner] : inner;
  });
}

/** Joins imports, and statements that touch, unless a comment opens a new thought or one has lines tied to it. */
function add(code: Code, section: Section, sections: Section[]): void {
  const last = sections.at(-1);
  const { kind, start, end } = section;
  const joins =
    last?.kind === kind &&
    !(section.guard ?? section.opener ?? last.guard ?? last.opener) &&
    end - last.start <= LONGEST_LEAF &&
    (kind === 'imports' || (kind === 'text' && last.end === start && roleAt(code, start) !== 'comment'));
  if (joins) sections[sections.length - 1] = leafOf(kind, { start: last.start, end });
  else sections.push(section);
}

/** Comments that stand alone, and whatever else no statement claimed. */
function addLooseLines(code: Code, span: Span, sections: Section[]): void {
  for (let start = span.start, end = start + 1; start < span.end; start = end++) {
    const role = roleAt(code, start);
    if (role === 'blank') continue;
    while (end < span.end && roleAt(code, end) === role) end++;
    const run = { start, end };
    if (role === 'comment' && isLicence(code, run)) sections.push(leafOf('licence', run));
    else for (const piece of pieces(run)) sections.push(leafOf(role === 'comment' ? role : 'text', piece));
  }
}

/** The paragraphs of a long leaf, such as a docstring or a string. */
function split(code: Code, span: Span, kind: Section['kind']): readonly Section[] {
  if (span.end - span.start <= LONGEST_LEAF) return NONE;
  const parts: Section[] = [];
  for (let start = span.start, end = start + 1; start < span.end; start = end++) {
    if (roleAt(code, start) === 'blank') continue;
    while (end < span.end && roleAt(code, end) !== 'blank') end++;
    for (const piece of pieces({ start, end })) parts.push(leafOf(kind, piece));
  }
  return parts;
}

function leafOf(kind: Section['kind'], { start, end }: Span): Section {
  return { kind, start, end, children: NONE };
}

/** What the scan and the parser find, before comments are attached and small statements are joined. */
export interface Statement extends Span {
  readonly kind: 'definition' | 'block' | 'imports' | 'decorator' | 'simple';
  readonly name?: string;
  /** All of the lines that introduce it, however many. */
  readonly signature: Span;
  /** The line that has the name, where that is not the signature's first. */
  readonly nameLine?: number;
  /** Most bodies are never looked into, so the scan finds these on demand. */
  readonly children: () => readonly Statement[];
}

/** No section without children is longer, a fence and a licence apart. */
export const LONGEST_LEAF = 20;
/** Deeper nesting is left flat, which bounds both time and recursion. */
export const DEEPEST = 16;

export function pieces({ start, end }: Span): Span[] {
  if (start < end && end - start <= LONGEST_LEAF) return [{ start, end }];
  const count = Math.ceil((end - start) / LONGEST_LEAF);
  const edge = (index: number): number => start + Math.round((index * (end - start)) / count);
  return Array.from({ length: count }, (_, index) => ({ start: edge(index), end: edge(index + 1) }));
}
