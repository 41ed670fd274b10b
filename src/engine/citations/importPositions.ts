/** 0-based. */
export interface TextPosition {
  readonly line: number;
  readonly character: number;
}

const STATEMENT =
  /^\s*(?:import\b|from\s+\S+\s+import\b|(?:pub(?:\(\w+\))?\s+)?(?:use\s|mod\s+\w+;)|(?:global\s+)?using\s+[^(]*;|#\s*(?:include|import)\b|@(?:import|use|forward)\b|(?:require|include)\w*[\s(]+['"])/;
const CALL = /\b(?:require|import)\s*\(\s*['"]|\bfrom\s+['"]/;
const TARGET = /['"<][^'"<>\s]{1,300}['">]|[\p{L}_$][\p{L}\d_$]*/gu;
const KEYWORD =
  /^(?:import|export|from|as|type|static|const|let|var|require|use|using|pub|mod|include|await)$/;
const LONGEST_LINE = 1_000;
const MOST_CONTINUED_LINES = 200;

/** The names and paths in a text's imports, in any language. Only a language service knows where they lead. */
export function importPositions(text: string): TextPosition[] {
  const places: TextPosition[] = [];
  let continuesUntil = -1;
  for (const [line, whole] of text.split('\n').entries()) {
    const code = whole.slice(0, LONGEST_LINE);
    const isStatement = STATEMENT.test(code);
    if (!isStatement && line > continuesUntil && !CALL.test(code)) continue;
    if (isStatement && /[({][^)}]*$/.test(code)) continuesUntil = line + MOST_CONTINUED_LINES;
    else if (/^[^({]*[)}]/.test(code)) continuesUntil = -1;
    for (const { 0: target, index } of code.matchAll(TARGET)) {
      if (!KEYWORD.test(target)) places.push({ line, character: index + (/^['"<]/.test(target) ? 1 : 0) });
    }
  }
  return places;
}

/** Exports that have no name, and so no symbol. */
export function unnamedExportPositions(text: string): TextPosition[] {
  return text.split('\n').flatMap((code, line) => {
    const lead = /^(?:export (?=default\b)|module\.(?=exports\b)|(?=export [*{]))/.exec(code)?.[0];
    return lead === undefined ? [] : { line, character: lead.length };
  });
}
