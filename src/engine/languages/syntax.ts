/** What the line scan must know of a language: its comments, its strings, and how its definitions look. */
export interface Syntax {
  /**
   * How a function is defined: `keyword` by a word such as `def`, `typed` also by its return type, and `script`
   * also by a method's name alone. `data` has keys in place of definitions, and `plain` has only those of `definition`.
   */
  readonly family: 'script' | 'typed' | 'keyword' | 'shell' | 'data' | 'plain';
  /** Matches a trimmed line that is a comment. */
  readonly comment: RegExp;
  /** Finds what opens a string or a comment. */
  readonly literalStart?: RegExp;
  /** Matches the first line of a definition that the family's patterns miss. Its groups, joined by dots, are the name. */
  readonly definition?: RegExp;
  /** Whether a line that is not indented still belongs to the definition of `name`, given the line above it. */
  readonly continuesDefinition?: (line: string, above: string, name: string) => boolean;
  /** A string that opens a body is its documentation. */
  readonly docstrings?: boolean;
  /** Backquoted strings have no escapes. */
  readonly rawBackquotes?: boolean;
  /** Any string in double quotes may span lines. */
  readonly multilineQuotes?: boolean;
  /** The language has labels, and maybe preprocessor lines. */
  readonly labels?: boolean;
}

export const SLASH_COMMENT = /^\/[/*]/;
export const HASH_COMMENT = /^#/;

const REGEX_LITERAL = String.raw`(?<=[=(,:!&|] ?|return |  )\/(?![/*>])`;
const HEREDOC = String.raw`<<[-~]?['"]?[A-Z_]+\b['"]?`;

// Syntaxes that several languages share.

export const LIKE_JAVASCRIPT: Syntax = {
  family: 'script',
  comment: /^(\/[/*]|<!--)/,
  literalStart: new RegExp(`["'\`]|/[/*]|${REGEX_LITERAL}`, 'g'),
};
export const LIKE_C: Syntax = {
  family: 'typed',
  labels: true,
  comment: SLASH_COMMENT,
  literalStart: /"""|@"|R"\w*\(|["']|\/[/*]/g,
};
export const LIKE_KOTLIN: Syntax = {
  family: 'keyword',
  comment: SLASH_COMMENT,
  literalStart: /"""|"|\/[/*]/g,
};
export const LIKE_PYTHON: Syntax = {
  family: 'keyword',
  comment: HASH_COMMENT,
  literalStart: /"""|'''|["'#]/g,
  docstrings: true,
};
export const LIKE_RUBY: Syntax = {
  family: 'keyword',
  comment: HASH_COMMENT,
  literalStart: new RegExp(`"""|["'#]|${HEREDOC}`, 'g'),
};
export const LIKE_SHELL: Syntax = {
  family: 'shell',
  comment: HASH_COMMENT,
  literalStart: /["']|(?<!\S)#|(?<!<)<<-? ?['"]?[A-Za-z_]+['"]?/g,
};

export const LIKE_XML: Syntax = { family: 'plain', comment: /^<!--/, literalStart: /<!--/g };

// Syntaxes of one language each.

export const KOTLIN: Syntax = {
  ...LIKE_KOTLIN,
  // Type parameters and a receiver may stand before the name.
  definition: /^(?:@?\w+ )*fun (?:[^(`=]*[ .])?(?:(\w+)|`([^`]+)`) ?\(/,
};
export const LUA: Syntax = {
  family: 'keyword',
  comment: /^--/,
  definition: /^(?:local )?(?:function ([\w.:]+)|([\w.]+) ?= ?function\b)/,
};
export const R: Syntax = {
  ...LIKE_RUBY,
  definition:
    /^(?:[`"']?([\w.%<[$+*/-]+?)[`"']? *(?:<<?-|=) *(?:function *\(|\\\(|(?:\w+::)?(?:R6Class|setRefClass|new_class)\()|(?:[\w.]+ *<- *)?set(?:Class|Generic|Method)\(["']([^"']+))/,
};
export const TERRAFORM: Syntax = {
  ...LIKE_RUBY,
  comment: /^(#|\/[/*])/,
  definition: /^(?:(locals|terraform)|\w+ +"([^"]+)"(?: +"([^"]+)")?) *\{/,
};
export const HASKELL: Syntax = {
  family: 'plain',
  comment: /^(--|\{-)/,
  definition:
    /^(?:(?:data|newtype|type|class)(?: family)? (?:.*=> )?([A-Z][\w']*)|instance (?:.*=> )?([A-Z][\w']*) \(?([A-Z][\w']*)?|(?!(?:import|module|infix[lr]?|deriving|where|let|in)\b)([a-z_][\w']*|\([^\w\s()]+\))(?:$|(?:, *[\w']+)* *::| (?:.* )?[=|](?: |$)))/,
  // A function's equations follow its type.
  continuesDefinition: (line, _, name) => line.startsWith(name) && !/[\w']/.test(line.charAt(name.length)),
};

const SQL_DEFINITION =
  /^create (?:\w+(?:=\S+)? ){0,4}?(?:table|view|function|proc(?:edure)?|trigger|index|type|domain|sequence|schema|policy|package(?: body)?) (?:concurrently )?(?:if not exists )?(?:[`"[]?([\p{L}\w$]+)[`"\]]?\.)?[`"[]?([\p{L}\w$]+)/iu;

export const SQL: Syntax = {
  family: 'plain',
  comment: /^(--|\/\*)/,
  literalStart: /\$\w*\$|'|--|\/\*/g,
  definition: SQL_DEFINITION,
  continuesDefinition: (line, above) =>
    /^(?:end|exception)\b/i.test(line) ||
    !(/;(?:\s*--.*)?$|^(?:go|\/)$/i.test(above) || SQL_DEFINITION.test(line)),
};

/** For a language that states no syntax. */
export const PLAIN_SYNTAX: Syntax = { family: 'plain', comment: /^(#|\/\/)/ };
