/** The node types that matter in one tree-sitter grammar. */
export interface Grammar {
  /** As in `tree-sitter-NAME.wasm`. */
  readonly name: string;

  /** Definitions that hold other definitions. */
  readonly types: ReadonlySet<string>;
  readonly functions: ReadonlySet<string>;
  /** Definitions at the top level, or where they are given a function. */
  readonly variables: ReadonlySet<string>;
  readonly imports: ReadonlySet<string>;
  /** Its bodies start at their first statement, not at a brace. */
  readonly braceless: boolean;
  /** Indentation is its syntax, so the line scan finds the same headers and a cut needs no parse. */
  readonly isIndented: boolean;
}

/** Node types, separated by spaces. */
type NodeTypes = Partial<Record<'types' | 'functions' | 'variables' | 'imports', string>>;

/** Shared by the grammars of JavaScript, TypeScript and TSX. */
export const JAVASCRIPT_NODES: NodeTypes = {
  types:
    'class_declaration abstract_class_declaration class interface_declaration enum_declaration ' +
    'type_alias_declaration internal_module module',
  functions:
    'function_declaration generator_function_declaration function_signature method_definition ' +
    'method_signature abstract_method_signature',
  variables: 'variable_declarator public_field_definition field_definition pair assignment_expression',
  imports: 'import_statement',
};

export function grammar(
  name: string,
  nodes: NodeTypes,
  { braceless = false, isIndented = false } = {},
): Grammar {
  const { types, functions, variables, imports } = nodes;
  return {
    name,
    types: words(types),
    functions: words(functions),
    variables: words(variables),
    imports: words(imports),
    braceless,
    isIndented,
  };
}

/** Nodes that only hold statements. */
export const BODY_NODES = words(
  'block statement_block compound_statement statement_list declaration_list field_declaration_list class_body ' +
    'interface_body enum_body enum_body_declarations constructor_body switch_body switch_block body_statement ' +
    'then do do_group var_spec_list linkage_specification preproc_if preproc_ifdef preproc_else preproc_elif',
);
/** Nodes that stand for their last child. */
export const WRAPPER_NODES = words(
  'export_statement ambient_declaration decorated_definition template_declaration expression_statement ' +
    'lexical_declaration variable_declaration type_declaration const_declaration var_declaration',
);
export const FUNCTION_VALUE_NODES = words('arrow_function function_expression generator_function');
export const DECORATOR_NODES = words('decorator attribute_item');

function words(list = ''): ReadonlySet<string> {
  return new Set(list.match(/\S+/g));
}
