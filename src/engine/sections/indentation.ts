import { type Code, type Line, lineAt } from './code';
import { callableName, definedName, isDecorator, isImport, keyName } from './patterns';
import type { Span } from './section';
import { DEEPEST, type Statement } from './statement';

/** At its statement's own indentation, such a line still belongs to it. */
const CONTINUATION =
  /^(?:[)\]>]|\}(?! ?(?:else|catch|finally)\b)|<\/|\/>|(?:end|fi|done|esac|where|then|do)(?:$|[ ;.)](?![={(])))/;
/** Preprocessor lines and labels stand left of the code around them. */
const OUTDENTED = /^(?:#|(?!default)\w+:$)/;
const SIGNATURE_GOES_ON = /^(?:\{$|:|->|(?:where|extends|implements|throws)\b)/;
const LONGEST_SIGNATURE = 60;
const NONE: readonly Statement[] = [];

/** The statements in `span`, each of which takes in the lines that are indented below it. */
export function statementsByIndent(code: Code, span: Span, depth: number): readonly Statement[] {
  if (depth > DEEPEST || span.start >= span.end) return NONE;
  const statements: Statement[] = [];
  for (let start = span.start; start < span.end;) {
    const line = lineAt(code, start);
    if (line.role !== 'code' || (start === span.end - 1 && depth > 0 && CONTINUATION.test(line.text)))
      start++;
    else {
      const end = statementEnd(code, start, span.end);
      statements.push(describe(code, start, end, depth));
      start = end;
    }
  }
  return statements;
}

function statementEnd(code: Code, start: number, limit: number): number {
  const first = lineAt(code, start);
  const isDirective = first.text.startsWith('#');
  let end = start + 1;
  for (let at = end; at < limit; at++) {
    const line = lineAt(code, at);
    if (line.role === 'blank' || line.role === 'comment') continue;
    const last = lineAt(code, end - 1);
    if (isDirective && !/[\\(,]$/.test(last.text)) break;
    if (line.role === 'inside' || line.indent > first.indent) end = at + 1;
    else if (line.indent === first.indent && continues(code, first, last, line)) end = at + 1;
    else if (!isOutdented(code, line, last, first)) break;
  }
  return end;
}

function continues({ dialect }: Code, first: Line, last: Line, { text }: Line): boolean {
  if (dialect.family === 'data') {
    return /^[\]}]/.test(text) || (text.startsWith('- ') && /^[^-].*:$/.test(first.text));
  }
  if (text.startsWith('{')) return !/[,;}]$/.test(last.text);
  if (dialect.family === 'typed' && last === first && /^[\w *]+$/.test(first.text))
    return /^\w+ ?\(/.test(text);
  return CONTINUATION.test(text);
}

function isOutdented({ dialect }: Code, line: Line, last: Line, first: Line): boolean {
  if (dialect.family === 'data' || dialect.family === 'plain' || dialect.docstrings) return false;
  return OUTDENTED.test(line.text) && (last.indent > first.indent || last.text.endsWith('{'));
}

function describe(code: Code, start: number, end: number, depth: number): Statement {
  const { dialect } = code;
  const { text } = lineAt(code, start);
  const firstLine = { start, end: start + 1 };
  const isLong = end > start + 1;
  const make = (kind: Statement['kind'], name?: string, signature = firstLine): Statement => ({
    kind,
    start,
    end,
    name,
    signature,
    children: isLong ? statementsByIndent(code, { start: signature.end, end }, depth + 1) : NONE,
  });
  if (dialect.family === 'data') return isLong ? make('block', keyName(text)) : make('simple');
  if (isImport(text, dialect)) return make('imports');
  if (isDecorator(text, dialect)) return make('decorator');
  // Most lines are statements within a body, which need no further look.
  if (!isLong && depth > 1 && !text.endsWith('}') && !text.includes('=>') && !text.startsWith('def '))
    return make('simple');
  const signature = isLong ? { start, end: signatureEnd(code, start, end) } : firstLine;
  const head =
    isLong && /^[\w *]+$/.test(text) && signature.end > start + 1
      ? `${text} ${lineAt(code, start + 1).text}`
      : text;
  const name =
    definedName(head, dialect, depth === 0) ??
    callableName(head, lineAt(code, signature.end - 1).text, dialect);
  if (name !== undefined) return make('definition', name, signature);
  const isString = lineAt(code, end - 1).role === 'inside' && /^\w?["'`]/.test(text);
  return make(isLong && !isString ? 'block' : 'simple');
}

function signatureEnd(code: Code, start: number, end: number): number {
  const { indent } = lineAt(code, start);
  let open = 0;
  for (let at = start; at < Math.min(end, start + LONGEST_SIGNATURE); at++) {
    const line = lineAt(code, at);
    if (line.role === 'comment') continue;
    const { text } = line;
    open += openBrackets(text);
    if (text.endsWith('{') && (open <= 0 || (at === start && /(?:=>|\)) ?\{$/.test(text)))) return at + 1;
    if (open > 0 || at + 1 === end) continue;
    const next = lineAt(code, at + 1);
    const goesOn =
      /[,<]$|^where$/.test(text) ||
      SIGNATURE_GOES_ON.test(next.text) ||
      (next.indent === indent && (next.text.startsWith('>') || (at === start && /^\w+ ?\(/.test(next.text))));
    if (!goesOn) return at + 1;
  }
  return open === 0 && code.dialect.docstrings && lineAt(code, end - 1).text.endsWith('...')
    ? end
    : start + 1;
}

function openBrackets(text: string): number {
  let open = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text.charCodeAt(at);
    if (character === 40) open++;
    else if (character === 41) open--;
  }
  return open;
}
