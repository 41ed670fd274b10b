// jsonc-parser's own `modify` drops the comments beside what it removes, and reformats the lines that it touches.
import { createScanner, type Edit, type Node } from 'jsonc-parser';

export interface ChildChanges {
  readonly remove?: ReadonlySet<Node>;
  /** For an object, `[key, value]` pairs. */
  readonly append?: readonly unknown[];
}

/** Gathers edits of a JSONC text that leave all else as it is, and follow its indentation and line ends. */
export class JsonEdits {
  readonly eol: string;
  private readonly unit: string;
  private readonly edits: Edit[] = [];

  constructor(private readonly text: string) {
    this.eol = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    this.unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  }

  /** In one pass: `applyEdits` copies the text once for each edit. */
  result(): string {
    let [text, done] = ['', 0];
    for (const { offset, length, content } of this.edits.toSorted((a, b) => a.offset - b.offset)) {
      text += this.text.slice(done, offset) + content;
      done = Math.max(done, offset + length);
    }
    return text + this.text.slice(done);
  }

  replace(node: Node, value: unknown): void {
    this.edits.push({ offset: node.offset, length: node.length, content: inline(value) });
  }

  /** At most once for each object or list. */
  changeChildren(parent: Node, { remove = new Set(), append = [] }: ChildChanges): void {
    if (remove.size === 0 && append.length === 0) return;
    const children = parent.children ?? [];
    const last = children.at(-1);
    const endsInComma = last !== undefined && this.commaAfter(last) !== undefined;
    const lastKept = children.findLast((child) => !remove.has(child));
    for (const child of children) {
      const comma = this.commaAfter(child);
      if (remove.has(child)) this.cutChild(child, comma, child.offset < (lastKept?.offset ?? 0));
      else if (child !== lastKept || endsInComma) continue;
      else if (append.length > 0 && comma === undefined) this.insert(endOf(child), ',');
      else if (append.length === 0 && comma !== undefined) this.cut(comma, comma + 1);
    }
    if (append.length > 0) this.append(parent, append, endsInComma ? ',' : '');
  }

  /** One entry to a line, and an object in a list on a single line. */
  format(value: unknown, indent = ''): string {
    if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) return inline(value);
    const inner = indent + this.unit;
    const isList = Array.isArray(value);
    const lines = isList ? value.map(inline) : Object.entries(value).map((pair) => this.pair(pair, inner));
    const body = lines.map((line) => this.eol + inner + line).join(',');
    return `${isList ? '[' : '{'}${body}${this.eol}${indent}${isList ? ']' : '}'}`;
  }

  hasComments({ offset, length }: Node): boolean {
    const source = this.text.slice(offset, offset + length);
    const scanner = createScanner(source);
    for (scanner.scan(); scanner.getTokenOffset() < length; scanner.scan()) {
      if (source[scanner.getTokenOffset()] === '/') return true;
    }
    return false;
  }

  private append(parent: Node, added: readonly unknown[], ending: string): void {
    const source = this.text.slice(parent.offset, endOf(parent) - 1);
    const at = parent.offset + source.trimEnd().length;
    const [first] = parent.children ?? [];
    const isList = parent.type === 'array';
    const isOneLine = !/[\r\n]/.test(source);
    if (isOneLine && first) {
      const texts = added.map((child) => (isList ? inline(child) : inlinePair(child as Pair)));
      return this.insert(at, ` ${texts.join(', ')}${ending}`);
    }
    const outer = this.indentAt(parent.offset);
    const indent = first && this.startsLine(first) ? this.indentAt(first.offset) : outer + this.unit;
    const texts = added.map((child) => (isList ? inline(child) : this.pair(child as Pair, indent)));
    const lines = texts.map((line) => this.eol + indent + line).join(',') + ending;
    this.insert(at, isOneLine ? lines + this.eol + outer : lines);
  }

  private pair([key, value]: Pair, indent: string): string {
    return `${JSON.stringify(key)}: ${this.format(value, indent)}`;
  }

  /** With its line, if nothing else stands there. */
  private cutChild(child: Node, comma: number | undefined, isBeforeKept: boolean): void {
    const end = comma === endOf(child) ? comma + 1 : endOf(child);
    if (comma !== undefined && comma >= end) this.cut(comma, comma + 1);
    const [before, after] = [this.blankBefore(child.offset), this.blankAfter(end)];
    const endsLine = /[\r\n]/.test(this.text.charAt(after));
    if (!this.startsLine(child) && (endsLine || !isBeforeKept)) return this.cut(before, end);
    if (!endsLine) return this.cut(child.offset, after);
    this.cut(before - (this.text.startsWith('\r\n', before - 2) ? 2 : 1), after);
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  private startsLine(node: Node): boolean {
    return /[\r\n]/.test(this.text.charAt(this.blankBefore(node.offset) - 1));
  }

  private indentAt(offset: number): string {
    let start = offset;
    while (start > 0 && !/[\r\n]/.test(this.text.charAt(start - 1))) start--;
    return this.text.slice(start, this.blankAfter(start));
  }

  private blankBefore(offset: number): number {
    while (/[ \t]/.test(this.text.charAt(offset - 1))) offset--;
    return offset;
  }

  private blankAfter(offset: number): number {
    while (/[ \t]/.test(this.text.charAt(offset))) offset++;
    return offset;
  }

  private insert(offset: number, content: string): void {
    this.edits.push({ offset, length: 0, content });
  }

  private cut(start: number, end: number): void {
    this.edits.push({ offset: start, length: end - start, content: '' });
  }
}

type Pair = readonly [key: string, value: unknown];

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  const pairs = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return pairs.length > 0 ? `{ ${pairs.map(inlinePair).join(', ')} }` : JSON.stringify(value);
}

function inlinePair([key, value]: Pair): string {
  return `${JSON.stringify(key)}: ${inline(value)}`;
}
