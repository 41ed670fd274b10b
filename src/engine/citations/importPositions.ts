import type { Position } from '../model/ranges';

const IMPORT_STATEMENT =
  /^\s*(?:import\b|from\s+\S+\s+import\b|(?:pub(?:\(\w+\))?\s+)?(?:use\s|mod\s+\w+;)|(?:global\s+)?using\s+[^(]*;|#\s*(?:include|import)\b|@(?:import|use|forward)\b|(?:require|include)\w*[\s(]+['"])/;
const INLINE_IMPORT = /\b(?:require|import)\s*\(\s*['"]|\bfrom\s+['"]/;
const NAME_OR_PATH = /['"<][^'"<>\s]{1,300}['">]|[\p{L}_$][\p{L}\d_$]*/gu;
const KEYWORD =
  /^(?:import|export|from|as|type|static|const|let|var|require|use|using|pub|mod|include|await)$/;
const MAX_LINE_LENGTH = 1_000;
const MAX_IMPORT_LINES = 200;

/** The position of each name and path in a text's imports, in any language, for Go to Definition. */
export function importPositions(text: string): Position[] {
  const positions: Position[] = [];
  let continuesUntil = -1;
  for (const [line, fullLine] of text.split('\n').entries()) {
    const code = fullLine.slice(0, MAX_LINE_LENGTH);
    const isStatement = IMPORT_STATEMENT.test(code);
    if (!isStatement && line > continuesUntil && !INLINE_IMPORT.test(code)) continue;
    if (isStatement && /[({][^)}]*$/.test(code)) continuesUntil = line + MAX_IMPORT_LINES;
    else if (/^[^({]*[)}]/.test(code)) continuesUntil = -1;
    for (const { 0: target, index } of code.matchAll(NAME_OR_PATH)) {
      if (!KEYWORD.test(target)) positions.push({ line, character: index + (/^['"<]/.test(target) ? 1 : 0) });
    }
  }
  return positions;
}

/** The positions of exports without a name, which a document's symbols do not list. */
export function unnamedExportPositions(text: string): Position[] {
  return text.split('\n').flatMap((code, line) => {
    const lead = /^(?:export (?=default\b)|module\.(?=exports\b)|(?=export [*{]))/.exec(code)?.[0];
    return lead === undefined ? [] : { line, character: lead.length };
  });
}
