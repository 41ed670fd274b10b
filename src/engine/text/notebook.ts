import { plural } from '../model/numbers';

type JsonObject = Readonly<Record<string, unknown>>;

/** An output beyond either limit becomes a placeholder. */
const MAX_OUTPUT_LINES = 30;
const MAX_OUTPUT_CHARACTERS = 2000;

/* eslint-disable-next-line no-control-regex */
const TERMINAL_CODES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\0\x07\x08\x1b]/g;
const INLINE_DATA = /data:([\w.+-]+\/[\w.+-]+);base64,[A-Za-z\d+/]{64}[A-Za-z\d+/]*=*/g;

/** nbformat 3 keeps an output's data in the output itself, under these short names. */
const V3_MIME_TYPES = {
  text: 'text/plain',
  html: 'text/html',
  latex: 'text/latex',
  markdown: 'text/markdown',
  png: 'image/png',
  jpeg: 'image/jpeg',
  svg: 'image/svg+xml',
  pdf: 'application/pdf',
  json: 'application/json',
  javascript: 'application/javascript',
};

/** A Jupyter notebook as text with `# %%` cell markers. Undefined unless every cell can be read. */
export function notebookText(json: string): string | undefined {
  const cells = cellsOf(parse(json))?.map(cellText);
  if (!cells?.length || cells.includes(undefined)) return undefined;
  // JSON escapes can produce NULs and lone surrogates, which a decoded text never contains.
  return cells.join('\n').replace(/\0|\p{Surrogate}/gu, '\uFFFD');
}

function parse(json: string): unknown {
  try {
    return JSON.parse(/NaN|Infinity/.test(json) ? withoutNonFinite(json) : json);
  } catch {
    return undefined;
  }
}

/** Python writes NaN and Infinity into outputs, and Jupyter reads them, though JSON has neither. */
function withoutNonFinite(json: string): string {
  return json.replace(
    /("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/g,
    (_, quoted?: string) => quoted ?? 'null',
  );
}

function cellsOf(notebook: unknown): unknown[] | undefined {
  const { cells, worksheets } = asObject(notebook);
  if (Array.isArray(cells)) return asArray(cells);
  const sheets = asArray(worksheets).map((sheet) => asObject(sheet).cells);
  return sheets.every(Array.isArray) ? sheets.flatMap(asArray) : undefined;
}

function cellText(value: unknown, index: number): string | undefined {
  const cell = asObject(value);
  const source = asText(cell.source ?? cell.input);
  const type = cell.cell_type;
  if (source === undefined || typeof type !== 'string' || !/^\w+$/.test(type)) return undefined;

  const title = `# %% ${type === 'code' ? '' : `[${type === 'heading' ? 'markdown' : type}] `}cell ${index + 1}`;
  const level = [1, 2, 3, 4, 5, 6].find((known) => known === cell.level) ?? 1;
  const body = type === 'heading' ? `${'#'.repeat(level)} ${source}` : source;
  const attachments = Object.keys(asObject(cell.attachments)).map((name) => `[attachment ${name} omitted]`);
  const outputs = mergedStreams(asArray(cell.outputs).map(asObject)).map(outputText).filter(Boolean);
  return [
    title,
    type === 'code' ? body : withoutInlineData(body),
    asComments(attachments),
    asComments(outputs.length > 0 ? ['Output:', ...outputs] : []),
  ]
    .filter(Boolean)
    .map((part) => (part.endsWith('\n') ? part : `${part}\n`))
    .join('');
}

/** Joins adjacent outputs of one stream: a loop that prints can leave one output for each line. */
function mergedStreams(outputs: readonly JsonObject[]): JsonObject[] {
  const merged: JsonObject[] = [];
  for (const output of outputs) {
    const last = merged.at(-1);
    if (output.output_type === 'stream' && last?.output_type === 'stream' && last.name === output.name) {
      merged[merged.length - 1] = { ...last, text: (asText(last.text) ?? '') + (asText(output.text) ?? '') };
    } else merged.push(output);
  }
  return merged;
}

function outputText(output: JsonObject): string {
  if (output.output_type === 'error' || output.output_type === 'pyerr') return errorText(output);
  const v3Types = Object.entries(V3_MIME_TYPES).filter(([name]) => name in output);
  const data = output.data
    ? asObject(output.data)
    : Object.fromEntries(v3Types.map(([name, type]) => [type, output[name]]));
  const shown = ['text/markdown', 'text/plain', 'text/latex'].find(
    (type) => asText(data[type]) !== undefined,
  );
  const text = shown === undefined ? '' : omittedIfLong(asDisplayed(asText(data[shown]) ?? ''), 'output');
  const others = Object.keys(data).filter((type) => type !== shown && type !== 'text/plain');
  return [text, others.length > 0 ? `[${others.join(', ')} output omitted]` : ''].filter(Boolean).join('\n');
}

function errorText({ ename, evalue, traceback }: JsonObject): string {
  const summary = asDisplayed([asText(ename), asText(evalue)].filter(Boolean).join(': '));
  const trace = asDisplayed(asArray(traceback).map(asText).join('\n'));
  const shown = omittedIfLong(trace, 'traceback');
  return [shown, shown.includes(summary) ? '' : omittedIfLong(summary, 'error message')]
    .filter(Boolean)
    .join('\n');
}

/** The text as a terminal shows it: no colour codes, and only the last state of a progress bar. */
function asDisplayed(text: string): string {
  return withoutInlineData(text.replace(TERMINAL_CODES, ''))
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .trimEnd();
}

function omittedIfLong(text: string, label: string): string {
  const lines = text.split('\n').length;
  if (lines <= MAX_OUTPUT_LINES && text.length <= MAX_OUTPUT_CHARACTERS) return text;
  return `[${label} of ${plural(lines, 'line')}, ${plural(text.length, 'character')} omitted]`;
}

function withoutInlineData(text: string): string {
  return text.replace(INLINE_DATA, '[$1 data omitted]');
}

function asComments(texts: readonly string[]): string {
  return texts
    .flatMap((text) => text.split(/\r\n?|\n/))
    .map((line) => (line ? `# ${line}\n` : '#\n'))
    .join('');
}

/** Notebooks store text as one string or as a list of lines. */
function asText(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  return Array.isArray(value) && value.every((line) => typeof line === 'string') ? value.join('') : undefined;
}

function asObject(value: unknown): JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};
}

function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
