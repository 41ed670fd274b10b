import { FUNCTION_VALUE_NODES, type Grammar, WRAPPER_NODES } from '../../languages/grammars';
import type { Span } from '../../model/ranges';

export interface Definition {
  readonly form: 'type' | 'function' | 'variable';
  readonly name: SyntaxNode;
  readonly body: SyntaxNode | null;
}

const NAME_FIELDS = ['name', 'declarator', 'key', 'property', 'left'];
const MAX_WRAPPERS = 8;

/** What a statement's node defines, if anything. */
export function definitionOf(
  statement: SyntaxNode,
  grammar: Grammar,
  isTopLevel: boolean,
): Definition | undefined {
  const node = unwrap(statement);
  const { type } = node;
  if (grammar.types.has(type)) {
    const body = node.childForFieldName('body');
    const isForwardDeclaration = !body && type.endsWith('_specifier');
    return isForwardDeclaration ? undefined : namedDefinition('type', node, body);
  }
  if (grammar.functions.has(type) || (grammar.name === 'cpp' && isPrototype(node))) {
    return namedDefinition(
      'function',
      node,
      node.childForFieldName('body') ?? node.childForFieldName('accessors'),
    );
  }
  if (!grammar.variables.has(type)) return undefined;
  const value = node.childForFieldName('value') ?? node.childForFieldName('right');
  if (value && FUNCTION_VALUE_NODES.has(value.type))
    return namedDefinition('function', node, value.childForFieldName('body'));
  return isTopLevel && type !== 'assignment_expression' ? namedDefinition('variable', node, null) : undefined;
}

function unwrap(statement: SyntaxNode): SyntaxNode {
  let node = statement;
  for (let step = 0; step < MAX_WRAPPERS && WRAPPER_NODES.has(node.type); step++) {
    const inner = node.namedChildren.findLast((child) => child?.type !== 'comment');
    // A list such as `const (…)` is a block of its own.
    const isListed =
      /^(?:const|var|type)_declaration$/.test(node.type) && inner && spanOf(inner).start > spanOf(node).start;
    if (!inner || isListed) break;
    node = inner;
  }
  return node;
}

function isPrototype(node: SyntaxNode): boolean {
  if (node.type !== 'declaration' && node.type !== 'field_declaration') return false;
  let declarator = node.childForFieldName('declarator');
  while (declarator?.type === 'pointer_declarator') declarator = declarator.childForFieldName('declarator');
  return declarator?.type === 'function_declarator';
}

function namedDefinition(
  form: Definition['form'],
  node: SyntaxNode,
  body: SyntaxNode | null,
): Definition | undefined {
  let name = node.type === 'impl_item' ? node.childForFieldName('type') : innerName(node);
  for (let inner = name; inner; inner = innerName(inner)) name = inner;
  return name && !name.type.endsWith('_pattern') ? { form, name, body } : undefined;
}

/** One step towards the bare name, as from `*Stack::pop()` to `pop`. */
function innerName(node: SyntaxNode): SyntaxNode | null {
  const { type } = node;
  if (type === 'identifier' || type === 'qualified_name') return null;
  if (type === 'generic_type') return node.childForFieldName('type');
  if (type === 'reference_declarator' || type === 'parenthesized_declarator')
    return node.namedChildren[0] ?? null;
  for (const field of NAME_FIELDS) {
    const child = node.childForFieldName(field);
    if (child) return child;
  }
  return null;
}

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
