import type { TextItem } from '../text/item';
import { extensionOf } from './languages';

/** The node types that matter in one tree-sitter grammar. */
export interface Grammar {
  /** As in `tree-sitter-NAME.wasm`. */
  readonly name: string;
  readonly extensions: ReadonlySet<string>;
  /** Definitions that hold other definitions. */
  readonly types: ReadonlySet<string>;
  readonly functions: ReadonlySet<string>;
  /** Definitions at the top level, or where they are given a function. */
  readonly variables: ReadonlySet<string>;
  readonly imports: ReadonlySet<string>;
  /** Its bodies start at their first statement, not at a brace. */
  readonly braceless: boolean;
}

type Table = Record<'extensions' | 'types' | 'functions' | 'variables' | 'imports', string>;

const SCRIPT = {
  types:
    'class_declaration abstract_class_declaration class interface_declaration enum_declaration ' +
    'type_alias_declaration internal_module module',
  functions:
    'function_declaration generator_function_declaration function_signature method_definition ' +
    'method_signature abstract_method_signature',
  variables: 'variable_declarator public_field_definition field_definition pair assignment_expression',
  imports: 'import_statement',
};

const TABLES: Record<string, Partial<Table>> = {
  typescript: { ...SCRIPT, extensions: 'ts mts cts' },
  tsx: { ...SCRIPT, extensions: 'tsx' },
  javascript: { ...SCRIPT, extensions: 'js jsx mjs cjs' },
  python: {
    extensions: 'py pyi',
    types: 'class_definition',
    functions: 'function_definition',
    imports: 'import_statement import_from_statement future_import_statement',
  },
  go: {
    extensions: 'go',
    types: 'type_spec type_alias',
    functions: 'function_declaration method_declaration',
    variables: 'const_spec var_spec',
    imports: 'package_clause import_declaration',
  },
  rust: {
    extensions: 'rs',
    types: 'struct_item enum_item union_item trait_item impl_item mod_item type_item',
    functions: 'function_item function_signature_item macro_definition',
    variables: 'const_item static_item',
    imports: 'use_declaration extern_crate_declaration',
  },
  java: {
    extensions: 'java',
    types:
      'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration',
    functions: 'method_declaration constructor_declaration compact_constructor_declaration',
    imports: 'package_declaration import_declaration',
  },
  'c-sharp': {
    extensions: 'cs',
    types:
      'namespace_declaration class_declaration interface_declaration struct_declaration enum_declaration ' +
      'record_declaration',
    functions:
      'method_declaration constructor_declaration destructor_declaration property_declaration ' +
      'delegate_declaration local_function_statement',
    imports: 'using_directive',
  },
  cpp: {
    extensions: 'c h cc cpp cxx hh hpp hxx',
    types:
      'namespace_definition class_specifier struct_specifier union_specifier enum_specifier type_definition',
    functions: 'function_definition',
    imports: 'preproc_include',
  },
  ruby: { extensions: 'rb rake gemspec', types: 'class module', functions: 'method singleton_method' },
  php: {
    extensions: 'php',
    types: 'namespace_definition class_declaration interface_declaration trait_declaration enum_declaration',
    functions: 'function_definition method_declaration',
    imports: 'namespace_use_declaration',
  },
  bash: { extensions: 'sh bash', functions: 'function_definition' },
};

export const GRAMMARS: readonly Grammar[] = Object.entries(TABLES).map(([name, table]) => ({
  name,
  extensions: words(table.extensions),
  types: words(table.types),
  functions: words(table.functions),
  variables: words(table.variables),
  imports: words(table.imports),
  braceless: name === 'python' || name === 'ruby',
}));

/** Nodes that only hold statements. */
export const BODIES = words(
  'block statement_block compound_statement statement_list declaration_list field_declaration_list class_body ' +
    'interface_body enum_body enum_body_declarations constructor_body switch_body switch_block body_statement ' +
    'then do do_group var_spec_list linkage_specification preproc_if preproc_ifdef preproc_else preproc_elif',
);
/** Nodes that stand for their last child. */
export const WRAPPERS = words(
  'export_statement ambient_declaration decorated_definition template_declaration expression_statement ' +
    'lexical_declaration variable_declaration type_declaration const_declaration var_declaration',
);
export const FUNCTION_VALUES = words('arrow_function function_expression generator_function');
export const DECORATORS = words('decorator attribute_item');

export function grammarOf(file: TextItem): Grammar | undefined {
  const extension = extensionOf(file);
  return GRAMMARS.find(({ extensions }) => extensions.has(extension));
}

function words(list = ''): ReadonlySet<string> {
  return new Set(list.match(/\S+/g));
}
