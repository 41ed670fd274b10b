// Rewrites requests that come as data into the list that a model would write in prose, so one reader serves both.
import { hasExtension } from './citations';

const PATH_KEY = /^(?:(?:target|relative|source)?(?:file|path|file(?:path|name))|uri)$/;
const FIRST_KEY = /^(?:(?:start|from|first|begin)(?:line)?(?:number)?|line(?:start|from))$/;
const LAST_KEY = /^(?:(?:end|to|last|stop)(?:line)?(?:number)?|line(?:end|to))$/;
const LINES_KEY = /lines$|linenumbers$|(?:range|span|section)s?$/;
const WHOLE_KEY = /^(?:all|(?:whole|entire|full)(?:file)?)$/;
const REMARK_KEY = /^(?:reason|why|purpose|note|comment|description|explanation|rationale|because)s?$/;
const DECLINED_KEY = /^(?:skip|ignore|exclude|not(?:needed|required)|already)/;

const JSON_START = /\{\s{0,200}"|\[\s{0,200}["{[]/g;
const MAX_DEPTH = 20;
/** Each try may scan to the end of the text. */
const MAX_FAILED_PARSES = 20;

/** `start_line: 400, end_line: 420`, as in YAML, a tag's attributes or a call. */
const FIRST_AND_LAST =
  /\b(?:start|from)(?:[_ -]?line)?["']? ?[:=] ?["']?(\d{1,7})["',\s]{1,40}(?:end|to)(?:[_ -]?line)?["']? ?[:=] ?["']?(\d{1,7})/gi;
const PAIR = /\b(?:lines|range)["']? ?[:=] ?\[(\d{1,7}), ?(\d{1,7})\]/gi;
const SED = /\bsed -n ["']?(\d{1,7}),(\d{1,7})p["']?/g;

/** The text with its JSON, and its pairs of fields or columns for a first and a last line, as prose. */
export function withDataAsProse(text: string): string {
  return withJoinedColumns(withJsonAsLists(text))
    .replace(FIRST_AND_LAST, 'lines $1-$2')
    .replace(PAIR, 'lines $1-$2')
    .replace(SED, 'lines $1-$2 of');
}

function withJsonAsLists(text: string): string {
  let result = '';
  let copiedUpTo = 0;
  let failures = 0;
  for (const { index } of text.matchAll(JSON_START)) {
    if (index < copiedUpTo) continue;
    const end = endOfJson(text, index);
    const value = tryParse(text.slice(index, end));
    if (value === undefined) {
      if (++failures === MAX_FAILED_PARSES) break;
      continue;
    }
    result += `${text.slice(copiedUpTo, index)}\n${itemsOf(value, '').join('\n')}\n`;
    copiedUpTo = end;
  }
  return result + text.slice(copiedUpTo);
}

function endOfJson(text: string, start: number): number {
  let depth = 0;
  let isInString = false;
  for (let at = start; at < text.length && depth <= MAX_DEPTH; at++) {
    const character = text[at];
    if (character === '"') isInString = !isInString;
    else if (isInString) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return start;
}

function tryParse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** One list item for each request in `value`. `path` is the file that an enclosing value named, or ''. */
function itemsOf(value: unknown, path: string): string[] {
  if (typeof value === 'number') return [`- ${path} lines ${value}`];
  if (typeof value === 'string') return [`- ${isPath(value) ? '' : path} ${value}`];
  if (Array.isArray(value)) return itemsOfArray(value, path);
  return typeof value === 'object' && value !== null ? itemsOfObject(value, path) : [];
}

function itemsOfArray(values: readonly unknown[], path: string): string[] {
  const [first, second] = values;
  if (isPath(first) && values.length > 1 && !values.slice(1).some(isPath)) {
    return [`- ${first}`, ...itemsOfArray(values.slice(1), first)];
  }
  if (values.length === 2 && typeof first === 'number' && typeof second === 'number') {
    return [`- ${path} lines ${first}-${second}`];
  }
  if (values.length > 2 && values.every(Number.isInteger)) return [`- ${path} lines ${values.join(', ')}`];
  return values.flatMap((value) => itemsOf(value, path));
}

function itemsOfObject(object: object, outerPath: string): string[] {
  const fields = Object.entries(object).map(([name, value]: [string, unknown]) => {
    return { name, key: name.toLowerCase().replace(/[_ -]/g, ''), value };
  });
  const lineIn = (pattern: RegExp): number | undefined => {
    const value = fields.find(({ key }) => pattern.test(key))?.value;
    const line = (value as { line?: unknown } | null | undefined)?.line ?? value;
    return typeof line !== 'object' && Number.isInteger(Number(line)) ? Number(line) : undefined;
  };
  const named =
    fields.find(({ key, value }) => PATH_KEY.test(key) && typeof value === 'string') ??
    fields.find(({ key, value }) => isPath(value) && !REMARK_KEY.test(key) && !DECLINED_KEY.test(key));
  const path = named ? String(named.value) : outerPath;
  const items = named ? [`- ${path}`] : [];

  const [offset, limit] = [lineIn(/^offset$/), lineIn(/^(?:limit|count)$/)];
  const first = lineIn(FIRST_KEY) ?? offset;
  const last = lineIn(LAST_KEY) ?? (first === undefined || !limit ? undefined : first + limit - 1);
  if (first !== undefined) items.push(`- ${path} lines ${first}-${last && last > 0 ? last : 'end'}`);
  // With a column, it is a linter's finding and not a request.
  const line = lineIn(/^col(?:umn)?$/) === undefined ? lineIn(/^line(?:number)?$/) : undefined;
  if (line !== undefined) items.push(`- ${path} line ${line}`);

  const inner = fields.flatMap(({ name, key, value }): string[] => {
    if (name === named?.name || REMARK_KEY.test(key) || DECLINED_KEY.test(key)) return [];
    if (isPath(name)) return [`- ${name}`, ...itemsOf(value, name)];
    if (WHOLE_KEY.test(key) && value === true) return [`- all of ${path}`];
    if (FIRST_KEY.test(key) || LAST_KEY.test(key)) return [];
    if (LINES_KEY.test(key)) return itemsOf(value, path);
    if (typeof value === 'object') return itemsOf(value, path);
    return typeof value === 'string' ? itemsOf(value, '') : [];
  });
  return [...items, ...inner];
}

/** It may have its lines attached. */
function isPath(value: unknown): value is string {
  if (typeof value !== 'string' || value.length > 400) return false;
  return (
    hasExtension(value.split(/[:#]/).findLast((part) => part.includes('.')) ?? '') || /^\S+\/\S+$/.test(value)
  );
}

/** Makes one range of a table's "Start" and "End" columns. */
function withJoinedColumns(text: string): string {
  let column = -1;
  const lines = text.split('\n').map((line) => {
    const cells = line.split('|');
    const keys = cells.map((cell) => cell.toLowerCase().replace(/[^a-z]/g, ''));
    const header = keys.findIndex((key, at) => FIRST_KEY.test(key) && LAST_KEY.test(keys[at + 1] ?? ''));
    if (header >= 0 || cells.length === 1) column = header;
    const [first = '', last = ''] = cells.slice(column, column + 2);
    if (column < 0 || !/\d/.test(first)) return line;
    return cells.toSpliced(column, 2, ` lines ${first.trim()}-${last.trim()} `).join('|');
  });
  return lines.join('\n');
}
