import type { Span } from './section';

interface Point {
  readonly row: number;
  readonly column: number;
}

/** What we use of a tree-sitter node. Nearly every read crosses into WebAssembly. */
export interface SyntaxNode {
  readonly type: string;
  readonly text: string;
  readonly hasError: boolean;
  readonly startPosition: Point;
  readonly endPosition: Point;
  readonly namedChildren: readonly (SyntaxNode | null)[];
  childForFieldName(field: string): SyntaxNode | null;
}

export function spanOf({ startPosition, endPosition }: SyntaxNode): Span {
  const start = startPosition.row;
  return { start, end: Math.max(start + 1, endPosition.row + (endPosition.column > 0 ? 1 : 0)) };
}

/** How many lines the parser could not make sense of. */
export function faultyLines(root: SyntaxNode): number {
  let count = 0;
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const { start, end } = spanOf(node);
    const faulty = node.type === 'ERROR' ? [] : node.namedChildren.filter((child) => child?.hasError);
    if (faulty.length === 0) count += node.type === 'ERROR' ? end - start : 1;
    for (const child of faulty) if (child) pending.push(child);
  }
  return count;
}
