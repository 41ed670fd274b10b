import { BODY_NODES, DECORATOR_NODES, type Grammar } from '../../languages/grammars';
import type { Span } from '../../model/ranges';
import { assembleSections, MAX_NESTING_DEPTH, type Statement } from './assemble';
import { type CodeLines, lineAt, lineKindAt, readCodeLines, textAt, withoutCloser } from './codeLines';
import { statementsByIndent } from './indentation';
import { constantName, isImport, isReturnType, testTitle } from './patterns';
import { MAX_LEAF_LINES, type Section, type SectionInput } from './section';
import { type Definition, definitionOf, spanOf, type SyntaxNode } from './treeDefinitions';

interface ParsedFile {
  readonly code: CodeLines;
  readonly grammar: Grammar;
}

/** A few local errors, as macros cause in C, leave the rest of a tree sound. */
const MAX_ERROR_SHARE = 0.05;
/** How far to look for a statement within an expression. */
const MAX_SEARCH_DEPTH = 40;

/** A file's sections by its syntax tree. Undefined if too much of it failed to parse. */
export function treeSections(input: SectionInput, grammar: Grammar, root: SyntaxNode): Section[] | undefined {
  const code = readCodeLines(input);
  const all = { start: 0, end: code.count };
  if (countErrorLines(root) > all.end * MAX_ERROR_SHARE) return undefined;
  return assembleSections(code, statementsIn({ code, grammar }, root, all, 0), all);
}

/** The outermost nodes below `parent` that each start a new line of `span`. */
function statementsIn(parsed: ParsedFile, parent: SyntaxNode, span: Span, depth: number): Statement[] {
  const statements: Statement[] = [];
  let next = span.start;
  const search = (node: SyntaxNode, level: number): void => {
    for (const child of node.namedChildren) {
      if (!child || child.type.endsWith('comment')) continue;
      const { start, end } = spanOf(child);
      if (end <= next || start >= span.end) continue;
      const { text, kind } = lineAt(parsed.code, start);
      // A body that opens on a line such as `} else {` is a block, with that line as its header.
      if (start < next || (BODY_NODES.has(child.type) && !text.startsWith('}'))) {
        if (level < MAX_SEARCH_DEPTH) search(child, level + 1);
      } else if (kind !== 'blank') {
        next = Math.min(end, span.end);
        statements.push(statementOf(parsed, child, { start, end: next }, depth));
      }
    }
  };
  if (depth <= MAX_NESTING_DEPTH) search(parent, 0);
  return statements;
}

function statementOf(parsed: ParsedFile, node: SyntaxNode, span: Span, depth: number): Statement {
  const { code, grammar } = parsed;
  const { start, end } = span;
  const text = textAt(code, start);
  const plain = { start, end, signature: { start, end: start + 1 }, children: () => [] };
  if (DECORATOR_NODES.has(node.type)) return { kind: 'decorator', ...plain };
  if (grammar.imports.has(node.type) || isImport(text, code.syntax)) return { kind: 'imports', ...plain };
  const definition = definitionOf(node, grammar, depth === 0);
  const name =
    definition?.name.text.replace(/^['"]|['"]$/g, '') ??
    testTitle(text) ??
    (depth === 0 && grammar.braceless ? constantName(text) : undefined);
  if (!name && (end === start + 1 || /^\w?"""|^\w?'''/.test(text))) return { kind: 'simple', ...plain };
  const signature = definition ? signatureOf(parsed, definition, span) : plain.signature;
  const body = { start: signature.end, end };
  // Crossing into WebAssembly is the cost, and indentation tells enough about a short body.
  const children =
    definition?.form === 'type' || end - start > MAX_LEAF_LINES
      ? statementsIn(parsed, node, body, depth + 1)
      : statementsByIndent(code, withoutCloser(code, body), { depth: depth + 1, inType: false });
  const nameLine = definition && Math.min(definition.name.startPosition.row, signature.end - 1);
  return {
    kind: name ? 'definition' : 'block',
    name,
    start,
    end,
    signature,
    nameLine,
    children: () => children,
  };
}

/** From the return type or the name, so below any annotations, to where the body opens. */
function signatureOf({ code, grammar }: ParsedFile, { form, name, body }: Definition, span: Span): Span {
  const nameLine = name.startPosition.row;
  // The name of a typedef comes last.
  if (nameLine >= span.end - 1 && form === 'type' && grammar.name === 'cpp')
    return { start: span.start, end: span.start + 1 };
  const named = Math.min(nameLine, span.end - 1);
  const start = named > span.start && isReturnType(textAt(code, named - 1)) ? named - 1 : named;
  const isPrototype = form === 'function' && !grammar.braceless && !textAt(code, named).endsWith('{');
  if (!body) return { start, end: isPrototype ? span.end : named + 1 };
  const { row } = body.startPosition;
  const [opening] = body.text;
  let end = opening !== '{' && textAt(code, row)[0] === opening ? row : row + 1;
  while (end > named + 1 && lineKindAt(code, end - 1) !== 'code') end--;
  return { start, end: Math.min(Math.max(end, named + 1), span.end) };
}

/** How many lines the parser could not make sense of. */
function countErrorLines(root: SyntaxNode): number {
  let count = 0;
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const { start, end } = spanOf(node);
    const withErrors = node.type === 'ERROR' ? [] : node.namedChildren.filter((child) => child?.hasError);
    if (withErrors.length === 0) count += node.type === 'ERROR' ? end - start : 1;
    for (const child of withErrors) if (child) pending.push(child);
  }
  return count;
}
