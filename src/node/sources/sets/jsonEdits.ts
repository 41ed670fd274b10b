// Edits of JSON with comments. jsonc-parser's `modify` needs help in two cases: it inserts a child between the last
// one and its comment, and it removes a child together with the comments beside it.
import {
  createScanner,
  type Edit,
  findNodeAtLocation,
  format,
  type JSONPath,
  modify,
  type Node,
  parseTree,
} from 'jsonc-parser';

/** Sets a property of an existing object, or removes it if `value` is undefined. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  if (value === undefined) {
    const property = nodeAt(text, path)?.parent;
    return editChildren(text, property?.parent, (child, source) => (child === property ? undefined : source));
  }
  const edits = modify(text, path, value, {});
  const added = edits.find(({ length }) => length === 0)?.content.replace(/^,/, '');
  if (added === undefined) return applySorted(text, edits);
  const formatted = applySorted(added, format(added, undefined, { insertSpaces: false, eol: '\n' }));
  // An object in a list takes one line.
  const source = formatted.replace(/(?<=\n\t+)\{\n[^]*?\n\t*\}/g, (item) => item.replace(/\n\t*/g, ' '));
  return append(text, path.slice(0, -1), [source]);
}

/** Appends to a list, all at once: `modify` parses the whole text for each item. */
export function withItems(text: string, path: JSONPath, items: readonly unknown[]): string {
  return append(text, path, items.map(oneLine));
}

/** Replaces each child of an object or list with the source text that `edit` gives, or removes it if none. */
export function editChildren(
  text: string,
  parent: Node | undefined,
  edit: (child: Node, source: string) => string | undefined,
): string {
  const children = parent?.children ?? [];
  const sources = children.map((child) => edit(child, text.slice(child.offset, endOf(child))));
  const lastKept = sources.findLastIndex((source) => source !== undefined);
  const endsInComma = commaAfter(text, children.at(-1)).length > 0;
  const edits = children.flatMap((child, index) => {
    const content = sources[index];
    if (content === undefined) return removal(text, child, index < lastKept);
    const comma = index === lastKept && !endsInComma ? commaAfter(text, child) : [];
    return [{ offset: child.offset, length: child.length, content }, ...comma];
  });
  return applySorted(text, edits);
}

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
}

export function oneLine(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/\n */g, ' ');
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

/**
 * Adds children after the last one and its comments: each on its own line, unless the others share one.
 * `sources` are indented with tabs.
 */
function append(text: string, path: JSONPath, sources: readonly string[]): string {
  const parent = nodeAt(text, path);
  if (!parent) throw new Error(`There is nothing at ${JSON.stringify(path)} to add to.`);
  const last = parent.children?.at(-1);
  const body = text.slice(parent.offset, endOf(parent) - 1);
  const isOneLine = !/[\r\n]/.test(body);
  const outer = lineEndOf(text) + indentAt(text, parent);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const inner = last && startsLine(text, last) ? lineEndOf(text) + indentAt(text, last) : outer + unit;
  const lineBreak = (found: string): string =>
    isOneLine && last ? ' ' : inner + unit.repeat(found.length - 1);
  const added = `\n${sources.join(',\n')}`.replace(/\n\t*/g, lineBreak);
  const at = parent.offset + body.trimEnd().length;
  const [before, after] = [text.slice(0, at), text.slice(at)];
  if (!last) return before + added + (isOneLine ? outer : '') + after;
  if (commaAfter(text, last).length > 0) return `${before}${added},${after}`;
  return `${before.slice(0, endOf(last))},${before.slice(endOf(last))}${added}${after}`;
}

/** In one pass: the library's `applyEdits` copies the text for each edit. */
function applySorted(text: string, edits: readonly Edit[]): string {
  let [result, done] = ['', 0];
  for (const { offset, length, content } of edits) {
    result += text.slice(done, offset) + content;
    done = Math.max(done, offset + length);
  }
  return result + text.slice(done);
}

/** Cuts a child and its comma, and its whole line if nothing else stands there. */
function removal(text: string, child: Node, isBeforeKept: boolean): Edit[] {
  const comma = commaAfter(text, child);
  const end = endOf(child) + (comma[0]?.offset === endOf(child) ? 1 : 0);
  const [before, after] = [skipBlanks(text, child.offset - 1, -1) + 1, skipBlanks(text, end, 1)];
  const endsLine = /[\r\n]/.test(text.charAt(after));
  if (!startsLine(text, child) && (endsLine || !isBeforeKept)) return [cut(before, end), ...comma];
  if (!endsLine) return [cut(child.offset, after), ...comma];
  return [cut(before - (text.startsWith('\r\n', before - 2) ? 2 : 1), after), ...comma];
}

/** The edit that cuts the comma after a node, if it has one. */
function commaAfter(text: string, node: Node | undefined): Edit[] {
  if (!node) return [];
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  const offset = scanner.getTokenOffset();
  return text[offset] === ',' ? [cut(offset, offset + 1)] : [];
}

function startsLine(text: string, { offset }: Node): boolean {
  return /[\r\n]/.test(text.charAt(skipBlanks(text, offset - 1, -1)));
}

function indentAt(text: string, { offset }: Node): string {
  const start = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return text.slice(start, skipBlanks(text, start, 1));
}

function skipBlanks(text: string, offset: number, step: 1 | -1): number {
  while (text[offset] === ' ' || text[offset] === '\t') offset += step;
  return offset;
}

function cut(start: number, end: number): Edit {
  return { offset: start, length: end - start, content: '' };
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
