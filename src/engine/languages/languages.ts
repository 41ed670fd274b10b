import type { TextItem } from '../text/item';

/** What a line scan must know of a family of languages. */
export interface Dialect {
  /** `typed` languages define a function by its return type, and `script` ones a method by its name alone. */
  readonly family: 'script' | 'typed' | 'keyword' | 'shell' | 'data' | 'plain';
  /** Matches a trimmed line that is a comment. */
  readonly comment: RegExp;
  /** Finds what opens a string or a comment. */
  readonly opener?: RegExp;
  /** A string that opens a body is its documentation. */
  readonly docstrings?: boolean;
  /** Backquoted strings have no escapes. */
  readonly rawBackquotes?: boolean;
  /** Any string in double quotes may span lines. */
  readonly longQuotes?: boolean;
  /** It has labels, and maybe preprocessor lines. */
  readonly labels?: boolean;
}

const SLASHES = /^\/[/*]/;
const HASH = /^#/;
const REGEX_LITERAL = String.raw`(?<=[=(,:!&|] ?|return |  )\/(?![/*>])`;
const HEREDOC = String.raw`<<[-~]?['"]?[A-Z_]+\b['"]?`;

const DIALECTS: Record<string, Dialect> = {
  'js jsx mjs cjs ts tsx mts cts vue svelte astro': {
    family: 'script',
    comment: /^(\/[/*]|<!--)/,
    opener: new RegExp(`["'\`]|/[/*]|${REGEX_LITERAL}`, 'g'),
  },
  'c h cc cpp cxx hh hpp hxx cu ino m mm java cs dart groovy': {
    family: 'typed',
    labels: true,
    comment: SLASHES,
    opener: /"""|@"|R"\w*\(|["']|\/[/*]/g,
  },
  go: { family: 'keyword', comment: SLASHES, opener: /["'`]|\/[/*]/g, rawBackquotes: true, labels: true },
  rs: { family: 'keyword', comment: SLASHES, opener: /\br#*"|"|'(?=\\?.')|\/[/*]/g, longQuotes: true },
  'kt kts swift scala zig proto sol gradle': { family: 'keyword', comment: SLASHES, opener: /"""|"|\/[/*]/g },
  php: { family: 'keyword', comment: /^(\/[/*]|#(?!\[))/, opener: /["']|\/[/*]|<<<['"]?\w+['"]?/g },
  'py pyi pyx ipynb bzl': { family: 'keyword', comment: HASH, opener: /"""|'''|["'#]/g, docstrings: true },
  'rb rake gemspec pl pm ex exs jl r tf graphql': {
    family: 'keyword',
    comment: HASH,
    opener: new RegExp(`"""|["'#]|${HEREDOC}`, 'g'),
  },
  'sh bash zsh ksh ps1': {
    family: 'shell',
    comment: HASH,
    opener: /["']|(?<!\S)#|(?<!<)<<-? ?['"]?[A-Za-z_]+['"]?/g,
  },
  'lua sql hs': { family: 'keyword', comment: /^--/ },
  'css scss less': { family: 'plain', comment: SLASHES, opener: /["']|\/\*/g },
  'json jsonc json5': { family: 'data', comment: SLASHES },
  'yaml yml': { family: 'data', comment: HASH },
  'html htm xml svg': { family: 'plain', comment: /^<!--/, opener: /<!--/g },
};

const PLAIN: Dialect = { family: 'plain', comment: /^(#|\/\/)/ };

const BY_EXTENSION = new Map(
  Object.entries(DIALECTS).flatMap(([names, dialect]) => names.split(' ').map((name) => [name, dialect])),
);

const INTERPRETERS = new Map(
  Object.entries({ python: 'py', node: 'js', ruby: 'rb', php: 'php', perl: 'pl' }),
);

export function dialectOf(extension: string): Dialect {
  return BY_EXTENSION.get(extension) ?? PLAIN;
}

/** In lower case. A script with no known extension gets the usual one of its interpreter. */
export function extensionOf({ path, source }: TextItem): string {
  const extension = /\.(\w+)(?::[\d,-]+)?$/.exec(path)?.[1]?.toLowerCase() ?? '';
  if (BY_EXTENSION.has(extension)) return extension;
  const shebang = /^#!.*?\b(python|node|ruby|php|perl|(?:ba|da|k|z)?sh\b)/.exec(source.text.slice(0, 100));
  return shebang?.[1] ? (INTERPRETERS.get(shebang[1]) ?? 'sh') : extension;
}
