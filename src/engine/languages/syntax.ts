/** What the line scan must know of a language: its comments, its strings, and how its definitions look. */
export interface Syntax {
  /**
   * How a function is defined: `keyword` by a word such as `def`, `typed` also by its return type, and `script`
   * also by a method's name alone. `data` has keys in place of definitions, and `plain` has neither.
   */
  readonly family: 'script' | 'typed' | 'keyword' | 'shell' | 'data' | 'plain';
  /** Matches a trimmed line that is a comment. */
  readonly comment: RegExp;
  /** Finds what opens a string or a comment. */
  readonly literalStart?: RegExp;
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
export const LIKE_SQL: Syntax = { family: 'keyword', comment: /^--/ };
export const LIKE_XML: Syntax = { family: 'plain', comment: /^<!--/, literalStart: /<!--/g };

/** For a language that states no syntax. */
export const PLAIN_SYNTAX: Syntax = { family: 'plain', comment: /^(#|\/\/)/ };
