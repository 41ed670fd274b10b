import { type Grammar, grammar, JAVASCRIPT_NODES } from './grammars';
import {
  HASH_COMMENT,
  HASKELL,
  KOTLIN,
  LIKE_C,
  LIKE_JAVASCRIPT,
  LIKE_KOTLIN,
  LIKE_PYTHON,
  LIKE_RUBY,
  LIKE_SHELL,
  LIKE_XML,
  LUA,
  R,
  SLASH_COMMENT,
  SQL,
  type Syntax,
  TERRAFORM,
} from './syntax';

/** All that is known about one language or file format. */
export interface Language {
  /** In lower case, separated by spaces. */
  readonly extensions: string;
  /** File names that the extensions do not cover. */
  readonly fileNames?: RegExp;
  /** Matches the program in the `#!` line of a script. */
  readonly interpreter?: RegExp;
  /** What its files count as when the budget is shared out. Without one, they count as configuration. */
  readonly role?: 'source' | 'prose';
  /** A picture or a model that is written as text. It gets only the room that other files leave. */
  readonly isAsset?: true;
  /** For the line scan, which finds sections by indentation. */
  readonly syntax?: Syntax;
  /** A reader of sections that takes the line scan's place. */
  readonly structure?: 'markdown' | 'restructuredText' | 'asciidoc' | 'latex' | 'roff' | 'diff' | 'gitLog';
  /** For exact sections. The build ships the grammar's file. */
  readonly grammar?: Grammar;
  /** What a cut keeps first. The default is the order for code. */
  readonly cut?: 'prose' | 'data' | 'table' | 'log' | 'diff' | 'gitLog';
}

const RUBY_GRAMMAR = grammar(
  'ruby',
  { types: 'class module', functions: 'method singleton_method' },
  { braceless: true },
);

export const LANGUAGES = {
  typescript: {
    extensions: 'ts mts cts',
    role: 'source',
    syntax: LIKE_JAVASCRIPT,
    grammar: grammar('typescript', JAVASCRIPT_NODES),
  },
  tsx: {
    extensions: 'tsx',
    role: 'source',
    syntax: LIKE_JAVASCRIPT,
    grammar: grammar('tsx', JAVASCRIPT_NODES),
  },
  javascript: {
    extensions: 'js jsx mjs cjs',
    interpreter: /\bnode/,
    role: 'source',
    syntax: LIKE_JAVASCRIPT,
    grammar: grammar('javascript', JAVASCRIPT_NODES),
  },
  webComponent: { extensions: 'vue svelte astro', role: 'source', syntax: LIKE_JAVASCRIPT },
  python: {
    extensions: 'py pyi',
    interpreter: /\bpython/,
    role: 'source',
    syntax: LIKE_PYTHON,
    grammar: grammar(
      'python',
      {
        types: 'class_definition',
        functions: 'function_definition',
        imports: 'import_statement import_from_statement future_import_statement',
      },
      { braceless: true, isIndented: true },
    ),
  },
  cython: { extensions: 'pyx', role: 'source', syntax: LIKE_PYTHON },
  notebook: { extensions: 'ipynb', role: 'source', syntax: LIKE_PYTHON },
  go: {
    extensions: 'go',
    role: 'source',
    syntax: {
      family: 'keyword',
      comment: SLASH_COMMENT,
      literalStart: /["'`]|\/[/*]/g,
      rawBackquotes: true,
      labels: true,
    },
    grammar: grammar('go', {
      types: 'type_spec type_alias',
      functions: 'function_declaration method_declaration',
      variables: 'const_spec var_spec',
      imports: 'package_clause import_declaration',
    }),
  },
  rust: {
    extensions: 'rs',
    role: 'source',
    syntax: {
      family: 'keyword',
      comment: SLASH_COMMENT,
      literalStart: /\br#*"|"|'(?=\\?.')|\/[/*]/g,
      multilineQuotes: true,
    },
    grammar: grammar('rust', {
      types: 'struct_item enum_item union_item trait_item impl_item mod_item type_item',
      functions: 'function_item function_signature_item macro_definition',
      variables: 'const_item static_item',
      imports: 'use_declaration extern_crate_declaration',
    }),
  },
  java: {
    extensions: 'java',
    role: 'source',
    syntax: LIKE_C,
    grammar: grammar('java', {
      types:
        'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration',
      functions: 'method_declaration constructor_declaration compact_constructor_declaration',
      imports: 'package_declaration import_declaration',
    }),
  },
  csharp: {
    extensions: 'cs',
    role: 'source',
    syntax: LIKE_C,
    grammar: grammar('c-sharp', {
      types:
        'namespace_declaration class_declaration interface_declaration struct_declaration enum_declaration ' +
        'record_declaration',
      functions:
        'method_declaration constructor_declaration destructor_declaration property_declaration ' +
        'delegate_declaration local_function_statement',
      imports: 'using_directive',
    }),
  },
  cpp: {
    extensions: 'c h cc cpp cxx hh hpp hxx',
    role: 'source',
    syntax: LIKE_C,
    grammar: grammar('cpp', {
      types:
        'namespace_definition class_specifier struct_specifier union_specifier enum_specifier type_definition',
      functions: 'function_definition',
      imports: 'preproc_include',
    }),
  },
  ruby: { extensions: 'rb', interpreter: /\bruby/, role: 'source', syntax: LIKE_RUBY, grammar: RUBY_GRAMMAR },
  php: {
    extensions: 'php',
    interpreter: /\bphp/,
    role: 'source',
    syntax: {
      family: 'keyword',
      comment: /^(\/[/*]|#(?!\[))/,
      literalStart: /["']|\/[/*]|<<<['"]?\w+['"]?/g,
    },
    grammar: grammar('php', {
      types:
        'namespace_definition class_declaration interface_declaration trait_declaration enum_declaration',
      functions: 'function_definition method_declaration',
      imports: 'namespace_use_declaration',
    }),
  },
  bash: {
    extensions: 'sh bash',
    interpreter: /\b(?:ba|da|k|z)?sh\b/,
    role: 'source',
    syntax: LIKE_SHELL,
    grammar: grammar('bash', { functions: 'function_definition' }),
  },
  cuda: { extensions: 'cu', role: 'source', syntax: LIKE_C },
  objectiveC: { extensions: 'm mm', role: 'source', syntax: LIKE_C },
  dart: { extensions: 'dart', role: 'source', syntax: LIKE_C },
  groovy: { extensions: 'groovy', role: 'source', syntax: LIKE_C },
  kotlin: { extensions: 'kt kts', role: 'source', syntax: KOTLIN },
  swift: { extensions: 'swift', role: 'source', syntax: LIKE_KOTLIN },
  scala: { extensions: 'scala', role: 'source', syntax: LIKE_KOTLIN },
  zig: { extensions: 'zig', role: 'source', syntax: LIKE_KOTLIN },
  protobuf: { extensions: 'proto', role: 'source', syntax: LIKE_KOTLIN },
  solidity: { extensions: 'sol', role: 'source', syntax: LIKE_KOTLIN },
  perl: { extensions: 'pl pm', interpreter: /\bperl/, role: 'source', syntax: LIKE_RUBY },
  elixir: { extensions: 'ex exs', role: 'source', syntax: LIKE_RUBY },
  julia: { extensions: 'jl', role: 'source', syntax: LIKE_RUBY },
  r: { extensions: 'r', role: 'source', syntax: R },
  terraform: { extensions: 'tf hcl', role: 'source', syntax: TERRAFORM },
  graphql: { extensions: 'graphql', role: 'source', syntax: LIKE_RUBY },
  zsh: { extensions: 'zsh', role: 'source', syntax: LIKE_SHELL },
  powershell: { extensions: 'ps1', role: 'source', syntax: LIKE_SHELL },
  lua: { extensions: 'lua', role: 'source', syntax: LUA },
  sql: { extensions: 'sql', role: 'source', syntax: SQL },
  haskell: { extensions: 'hs', role: 'source', syntax: HASKELL },
  css: {
    extensions: 'css scss less',
    role: 'source',
    syntax: { family: 'plain', comment: SLASH_COMMENT, literalStart: /["']|\/\*/g },
  },
  html: { extensions: 'html htm', role: 'source', syntax: LIKE_XML },
  otherSource: { extensions: 'c++ h++ fs vb erl hrl ml mli clj cljs cljc elm nim', role: 'source' },

  arduino: { extensions: 'ino', syntax: LIKE_C },
  gradle: { extensions: 'gradle', syntax: LIKE_KOTLIN },
  starlark: { extensions: 'bzl', syntax: LIKE_PYTHON },
  rake: { extensions: 'rake gemspec', syntax: LIKE_RUBY, grammar: RUBY_GRAMMAR },
  ksh: { extensions: 'ksh', syntax: LIKE_SHELL },
  xml: { extensions: 'xml', syntax: LIKE_XML },
  drawing: { extensions: 'svg drawio dae', syntax: LIKE_XML, isAsset: true },
  otherAsset: { extensions: 'eps ps xpm xbm pbm pgm ppm obj stl ply gltf excalidraw', isAsset: true },

  markdown: { extensions: 'md mdx markdown', role: 'prose', structure: 'markdown', cut: 'prose' },
  // What is packed of these is their text, as Markdown.
  document: { extensions: 'pdf docx docm xlsx xlsm', role: 'prose', structure: 'markdown', cut: 'prose' },
  markdownWithCode: { extensions: 'mdc rmd qmd', structure: 'markdown' },
  restructuredText: { extensions: 'rst', role: 'prose', structure: 'restructuredText', cut: 'prose' },
  asciidoc: { extensions: 'adoc asciidoc', role: 'prose', structure: 'asciidoc', cut: 'prose' },
  latex: { extensions: 'tex ltx', role: 'prose', structure: 'latex', cut: 'prose' },
  manPage: {
    extensions: '',
    fileNames: /(?<!\.log|\.so|\d)\.[1-8](?:\.in)?$/,
    role: 'prose',
    structure: 'roff',
    cut: 'prose',
  },
  otherProse: { extensions: 'txt org', role: 'prose' },

  json: { extensions: 'json jsonc json5', syntax: { family: 'data', comment: SLASH_COMMENT }, cut: 'data' },
  jsonRecords: { extensions: 'geojson har', cut: 'data' },
  yaml: { extensions: 'yaml yml', syntax: { family: 'data', comment: HASH_COMMENT }, cut: 'data' },
  table: { extensions: 'csv tsv jsonl ndjson', cut: 'table' },
  log: { extensions: 'log', fileNames: /\.log\.\d+$/i, cut: 'log' },
  diff: { extensions: 'diff patch', structure: 'diff', cut: 'diff' },
  gitLog: { extensions: '', structure: 'gitLog', cut: 'gitLog' },
  plainText: { extensions: '' },
} as const satisfies Record<string, Language>;

const ALL: readonly Language[] = Object.values(LANGUAGES);
const BY_EXTENSION = new Map(
  ALL.flatMap((language) =>
    (language.extensions.match(/\S+/g) ?? []).map((extension) => [extension, language]),
  ),
);
const WITH_FILE_NAMES = ALL.filter(({ fileNames }) => fileNames);

export const GRAMMARS: readonly Grammar[] = [...new Set(ALL.flatMap((language) => language.grammar ?? []))];

const DIFF_START = /^(diff -|Index: |--- .*\n\+\+\+ |(From|commit) [0-9a-f]{40}\b[^]*\ndiff --git )/;
const EXAMINED_LENGTH = 4_000;

/** By the file's name, or by the start of the text where the name says too little. */
export function detectLanguage(name: string, text: string, isPasted = false): Language {
  if ((isPasted || isUntyped(name)) && DIFF_START.test(text.slice(0, EXAMINED_LENGTH))) return LANGUAGES.diff;
  const named = languageOfName(name);
  if (named.syntax ?? named.structure ?? named.cut) return named;
  const shebang = /^#!.*/.exec(text.slice(0, 100))?.[0];
  return (
    (shebang === undefined ? undefined : ALL.find(({ interpreter }) => interpreter?.test(shebang))) ?? named
  );
}

export function languageOfName(name: string): Language {
  const dot = name.lastIndexOf('.');
  const known = dot < 0 ? undefined : BY_EXTENSION.get(name.slice(dot + 1).toLowerCase());
  return known ?? WITH_FILE_NAMES.find(({ fileNames }) => fileNames?.test(name)) ?? LANGUAGES.plainText;
}

/** Plain text, command output and pasted text could be in any language. */
export function isUntyped(name: string): boolean {
  return /(\.(txt|out)|(^|\/)[^./]*)$/i.test(name);
}
