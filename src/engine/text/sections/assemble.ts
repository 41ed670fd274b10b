import type { Span } from '../../model/ranges';
import { type CodeLines, indentAt, lineAt, lineKindAt, textAt, withoutCloser } from './codeLines';
import { commentAbove, docstringIn, isDocstring, isLicence, safetyCommentIn } from './comments';
import { LazySection, MAX_LEAF_LINES, type Section, splitIntoLeaves } from './section';

/** What goes before a statement and belongs to it. */
interface StatementPrefix extends Pick<Section, 'start' | 'opener'> {
  readonly comment?: Span;
}

const MAX_HEADER_LINES = 12;
const MAX_HEADER_LENGTH = 300;
const BRANCH = /^(?:\} ?)?(?:else|elif|elsif|elseif|catch|except|finally)\b/;
const NONE: readonly Section[] = [];

/** Turns the statements in `span` into sections, with their comments and the lines between them. */
export function assembleSections(code: CodeLines, statements: readonly Statement[], span: Span): Section[] {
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
    addOrJoin(code, section, sections);
    if (!isBranch)
      opener = { start: section.safetyComment?.start ?? statement.start, end: statement.start + 1 };
    done = statement.end;
  }
  addLooseLines(code, { start: done, end: span.end }, sections);
  return sections;
}

function isBranchAfter(code: CodeLines, { start }: Statement, previous: Statement | undefined): boolean {
  const { text, indent } = lineAt(code, start);
  return previous !== undefined && BRANCH.test(text) && indentAt(code, previous.start) === indent;
}

function fitsAHeader(code: CodeLines, { start, end }: Span): boolean {
  if (end - start <= MAX_HEADER_LINES) return true;
  let characters = 0;
  for (let line = start; line < end; line++) characters += textAt(code, line).length;
  return characters <= MAX_HEADER_LENGTH;
}

function sectionOf(
  code: CodeLines,
  statement: Statement,
  { start, comment, opener }: StatementPrefix,
): Section {
  const { kind, name, end, signature } = statement;
  const safetyComment = comment && safetyCommentIn(code, comment);
  if (kind !== 'definition' && kind !== 'block') {
    const leaf = kind === 'imports' ? kind : isDocstring(code, statement.start) ? 'comment' : 'text';
    return {
      kind: leaf,
      start,
      end,
      safetyComment,
      opener,
      children: paragraphsOf(code, { start, end }, leaf),
    };
  }
  const nameLine = statement.nameLine ?? signature.start;
  const header = fitsAHeader(code, signature) ? signature : { start: nameLine, end: nameLine + 1 };
  const doc =
    kind === 'definition' ? (docstringIn(code, { start: signature.end, end }) ?? comment) : undefined;
  return new LazySection({ kind, name, start, end, header, doc, safetyComment, opener }, () => {
    const inner = assembleSections(
      code,
      statement.children(),
      withoutCloser(code, { start: signature.end, end }),
    );
    const lead = header === signature ? signature.start : signature.end;
    const before =
      header !== signature || lead - start > MAX_LEAF_LINES ? splitIntoLeaves({ start, end: lead }) : [];
    return before.length > 0 ? [...before.map((piece) => leafOf('text', piece)), ...inner] : inner;
  });
}

/** Joins imports, and statements that touch, unless a comment opens a new thought or one has lines tied to it. */
function addOrJoin(code: CodeLines, section: Section, sections: Section[]): void {
  const last = sections.at(-1);
  const { kind, start, end } = section;
  const joins =
    last?.kind === kind &&
    !(section.safetyComment ?? section.opener ?? last.safetyComment ?? last.opener) &&
    end - last.start <= MAX_LEAF_LINES &&
    (kind === 'imports' || (kind === 'text' && last.end === start && lineKindAt(code, start) !== 'comment'));
  if (joins) sections[sections.length - 1] = leafOf(kind, { start: last.start, end });
  else sections.push(section);
}

/** Comments that stand alone, and whatever else no statement claimed. */
function addLooseLines(code: CodeLines, span: Span, sections: Section[]): void {
  for (let start = span.start, end = start + 1; start < span.end; start = end++) {
    const lineKind = lineKindAt(code, start);
    if (lineKind === 'blank') continue;
    while (end < span.end && lineKindAt(code, end) === lineKind) end++;
    const run = { start, end };
    if (lineKind === 'comment' && isLicence(code, run)) sections.push(leafOf('licence', run));
    else
      for (const piece of splitIntoLeaves(run))
        sections.push(leafOf(lineKind === 'comment' ? lineKind : 'text', piece));
  }
}

/** The paragraphs of a long leaf, such as a docstring or a string. */
function paragraphsOf(code: CodeLines, span: Span, kind: Section['kind']): readonly Section[] {
  if (span.end - span.start <= MAX_LEAF_LINES) return NONE;
  const parts: Section[] = [];
  for (let start = span.start, end = start + 1; start < span.end; start = end++) {
    if (lineKindAt(code, start) === 'blank') continue;
    while (end < span.end && lineKindAt(code, end) !== 'blank') end++;
    for (const piece of splitIntoLeaves({ start, end })) parts.push(leafOf(kind, piece));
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
/** Deeper nesting is left flat, which bounds both time and recursion. */
export const MAX_NESTING_DEPTH = 16;
