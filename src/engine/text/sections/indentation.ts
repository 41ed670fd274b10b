import type { Span } from '../../model/ranges';
import { MAX_NESTING_DEPTH, type Statement } from './assemble';
import { type CodeLines, indentAt, type Line, lineAt, lineKindAt, textAt, withoutCloser } from './codeLines';
import {
  callableName,
  constantName,
  definedName,
  isDecorator,
  isImport,
  isReturnType,
  isType,
  keyName,
  ownDefinedName,
  typedefName,
} from './patterns';

interface Nesting {
  readonly depth: number;
  /** Directly within a class or the like, where what looks like a call declares a method. */
  readonly inType: boolean;
}

/** At its statement's own indentation, such a line still belongs to it. */
const CONTINUATION =
  /^(?:[)\]>]|\}(?! ?(?:else|catch|finally)\b)|<\/|\/>|(?:end|fi|done|esac|where|then|do|rescue|ensure)(?:$|[ ;.)](?![={(])))/;
const LABEL = /^(?!default)\w+: *(?:$|\/[/*])/;
const SIGNATURE_CONTINUATION = /^(?:\{$|: |->|(?:where|extends|implements|throws)\b)/;
const MAX_SIGNATURE_LINES = 60;
const UNKNOWN: Partial<Statement> = {};
const NONE: readonly Statement[] = [];

/** The statements in `span`, each of which takes in the lines that are indented below it. */
export function statementsByIndent(code: CodeLines, span: Span, nesting: Nesting): readonly Statement[] {
  if (nesting.depth > MAX_NESTING_DEPTH || span.start >= span.end) return NONE;
  const statements: Statement[] = [];
  for (let start = span.start; start < span.end;) {
    if (lineKindAt(code, start) !== 'code') start++;
    else {
      const end = statementEnd(code, start, span.end);
      statements.push(statementOf(code, start, end, nesting));
      start = end;
    }
  }
  return statements;
}

function statementEnd(code: CodeLines, start: number, limit: number): number {
  const first = lineAt(code, start);
  if (code.syntax.labels && LABEL.test(first.text)) return start + 1;
  let isInList = false;
  const isDirective = code.syntax.family === 'typed' && first.text.startsWith('#');
  let end = start + 1;
  for (let at = end; at < limit; at++) {
    const kind = lineKindAt(code, at);
    const isDeeper = indentAt(code, at) > first.indent;
    if (kind === 'comment' && code.syntax.docstrings && isDeeper) end = at + 1;
    if (kind === 'blank' || kind === 'comment') continue;
    if (isDirective && !/[\\(,]$/.test(textAt(code, end - 1))) break;
    if (kind === 'string' || isDeeper) {
      end = at + 1;
      continue;
    }
    const line = lineAt(code, at);
    const last = end === start + 1 ? first : lineAt(code, end - 1);
    if (line.indent === first.indent && continues(code, first, last, line)) end = at + 1;
    else {
      // The items of a list may stand at the margin, as long strings in C do.
      isInList =
        line.indent === 0 &&
        (isInList || last.indent > 0) &&
        code.syntax.family === 'typed' &&
        /[{(,"]$/.test(last.text) &&
        !line.text.startsWith('}');
      if (isInList) end = at + 1;
      else if (!isOutdented(code, line, last, first)) break;
    }
  }
  return end;
}

function continues({ syntax }: CodeLines, first: Line, last: Line, { text }: Line): boolean {
  if (syntax.family === 'data') {
    return /^[\]}]/.test(text) || (text.startsWith('- ') && /^[^-].*:$/.test(first.text));
  }
  const name = syntax.continuesDefinition && ownDefinedName(first.text, syntax);
  if (name && syntax.continuesDefinition(text, last.text, name)) return true;
  if (text.startsWith('{'))
    return !/[;}]$/.test(last.text) && (!last.text.endsWith(',') || last.indent > first.indent);
  if (syntax.family === 'typed' && last === first && isReturnType(first.text)) return /^\w+ ?\(/.test(text);
  return CONTINUATION.test(text);
}

/** Preprocessor lines and labels stand left of the code around them. */
function isOutdented({ syntax }: CodeLines, line: Line, last: Line, first: Line): boolean {
  if (!syntax.labels) return false;
  return (
    (line.text.startsWith('#') || LABEL.test(line.text)) &&
    (last.indent > first.indent || last.text.endsWith('{'))
  );
}

function statementOf(code: CodeLines, start: number, end: number, nesting: Nesting): Statement {
  const firstLine = { start, end: start + 1 };
  const text = textAt(code, start);
  const isLong = end > start + 1;
  const found = classify(code, start, end, nesting);
  const signature = found.signature ?? firstLine;
  const isString = isLong && lineKindAt(code, end - 1) === 'string' && /^\w?["'`]/.test(text);
  const kind = found.kind ?? (isLong && !isString ? 'block' : 'simple');
  const children = (): readonly Statement[] =>
    isLong && (kind === 'definition' || kind === 'block')
      ? statementsByIndent(code, withoutCloser(code, { start: signature.end, end }), {
          depth: nesting.depth + 1,
          inType: kind === 'definition' && isType(text),
        })
      : NONE;
  return { kind, name: found.name, start, end, signature, children };
}

function classify(
  code: CodeLines,
  start: number,
  end: number,
  { depth, inType }: Nesting,
): Partial<Statement> {
  const { syntax } = code;
  const text = textAt(code, start);
  const isLong = end > start + 1;
  const isOutsideBody = depth === 0 || inType;
  // Within a body, a language without a family would take every binding for a definition.
  const ownName = isOutsideBody || syntax.family !== 'plain' ? ownDefinedName(text, syntax) : undefined;
  if (ownName) {
    const isOneLine = !isLong || syntax.family === 'plain';
    return {
      kind: 'definition',
      name: ownName,
      signature: { start, end: isOneLine ? start + 1 : signatureEnd(code, start, end) },
    };
  }
  if (syntax.family === 'plain')
    return syntax.definition && isImport(text, syntax) ? { kind: 'imports' } : UNKNOWN;
  if (syntax.family === 'data') return isLong ? { name: keyName(text) } : UNKNOWN;
  if (isDecorator(text, syntax)) return { kind: 'decorator' };
  // Most lines are simple statements within a body, which need no further look.
  if (!isLong && !isOutsideBody && !/=>|\}$|^def /.test(text)) return UNKNOWN;
  if (isImport(text, syntax)) return { kind: 'imports' };
  const signature = { start, end: isLong ? signatureEnd(code, start, end) : end };
  const head = signature.end > start + 1 && isReturnType(text) ? `${text} ${textAt(code, start + 1)}` : text;
  const tail = textAt(code, signature.end - 1);
  const name =
    typedefName(text, textAt(code, end - 1)) ??
    definedName(head, syntax) ??
    callableName(head, tail, syntax, syntax.family === 'typed' ? isOutsideBody : inType);
  if (name) return { kind: 'definition', name, signature };
  // In a shell script an assignment is one step among others.
  const constant =
    depth === 0 && syntax.family !== 'typed' && syntax.family !== 'shell' ? constantName(text) : undefined;
  return constant ? { kind: 'definition', name: constant } : UNKNOWN;
}

function signatureEnd(code: CodeLines, start: number, end: number): number {
  const indent = indentAt(code, start);
  let open = 0;
  for (let at = start; at < Math.min(end, start + MAX_SIGNATURE_LINES); at++) {
    const line = lineAt(code, at);
    if (line.kind === 'comment') continue;
    const { text } = line;
    open += parenthesisBalance(text);
    if (text.endsWith('{') && (open <= 0 || (at === start && /(?:=> ?\(?|\) ?)\{$/.test(text))))
      return at + 1;
    if (open > 0) continue;
    if (at + 1 === end) return end;
    const next = lineAt(code, at + 1);
    const isContinued =
      /[,<]$|^where$/.test(text) ||
      SIGNATURE_CONTINUATION.test(next.text) ||
      (next.indent === indent && (next.text.startsWith('>') || (at === start && /^\w+ ?\(/.test(next.text))));
    if (!isContinued) return at + 1;
  }
  return start + 1;
}

function parenthesisBalance(text: string): number {
  let open = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text.charCodeAt(at);
    if (character === 40) open++;
    else if (character === 41) open--;
  }
  return open;
}
