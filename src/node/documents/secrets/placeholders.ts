/** A longer value counts as real, which also keeps the patterns below off giant lines. */
const MAX_PLACEHOLDER_LENGTH = 300;

/** `${NAME}`, `$(command)`, `{{ name }}`, `#{name}`, `<token>`, `[token]`, `%NAME%`, `%(name)s`, `%s`, `$NAME`. */
const REFERENCE =
  /[$#]?\{+[\w .:?()[\]'|-]*\}+|\$\([^()]*\)|<[\w ./-]+>|\[[\w :-]+\]|%[A-Z_]{3,}%|%(?:\(\w+\))?[sv]|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)\b/g;
const FILLER = /^(?:x+|0+|[\W_]*)$/i;
const PLACEHOLDER_WORDS =
  /^(?:your\w*|change(?:me|it|this)?|replace(?:me)?|insert|enter|here|example|sample|placeholder|dummy|fake|todo|tbd|redacted|x{3,})$/;
const GENERIC_WORDS =
  /^(?:my|the|some|a|db|api|user|app|test|access|client)?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|name)?$/;

/** Whether a value only stands for a secret: a reference, filler, or words such as `your-api-key-here`. */
export function isPlaceholder(value: string): boolean {
  if (value.length > MAX_PLACEHOLDER_LENGTH) return false;
  if (FILLER.test(value.replace(REFERENCE, ''))) return true;
  if (/^[\w-]{0,12}(?:\.{3}|…|\*{3,}|x{5,}|X{5,})$/.test(value)) return true;
  const words = wordsOf(value);
  // A value with a number or a random part may be a real password.
  if (!words.every((word) => /^[a-z]{1,20}$/.test(word))) return false;
  return (
    words.some((word) => PLACEHOLDER_WORDS.test(word)) || words.every((word) => GENERIC_WORDS.test(word))
  );
}

/** What a shell or a template engine fills in: `${NAME}`, `$(command)`, `{{ name }}`, `$NAME`. */
const SUBSTITUTION = /\$\{\w+(?::?\?[^}]*)?\}|\$\([^()]*\)|\$?\{\{[\w .|-]+\}\}|\$[A-Z_][A-Z0-9_]*\b/g;
const LINKING_WORDS = /^(?:goes|put|to|be|in|me|it|this|please|value|set|sk|openai|github|aws|database)$/;

/** A stricter `isPlaceholder` for real `.env` files, where a password may contain brackets or "example". */
export function isCertainPlaceholder(value: string): boolean {
  if (value.length > MAX_PLACEHOLDER_LENGTH) return false;
  const rest = value.replace(SUBSTITUTION, '');
  if (/^(?:x+|0+|\*+|[\s.…:/_-]*|[a-z]{2,6}[_-](?:\.{3}|…|\*{3,}|x{5,}))$/i.test(rest)) return true;
  return wordsOf(rest.replace(/^[<[{](.+)[>\]}]$/, '$1')).every((word) =>
    [PLACEHOLDER_WORDS, GENERIC_WORDS, LINKING_WORDS].some((known) =>
      known.test(word.replace(/^your(?=.)/, '')),
    ),
  );
}

/** Whether a token is only filler (`ghp_xxxx…`), a documented example or words (`xoxb-your-token`). */
export function isPlaceholderToken(token: string): boolean {
  if (token.length > MAX_PLACEHOLDER_LENGTH || token.includes('PRIVATE KEY')) return false;
  return (
    /x{10}|X{10}|0{16}|EXAMPLE/.test(token) ||
    token.split(/[_.-]/).every((part) => /^(?:[a-z]{0,14}(?:[A-Z][a-z]{2,14})*|[A-Z]{1,14})$/.test(part))
  );
}

/** The passwords of tutorials, and servers' defaults. */
export function isDefaultPassword(password: string): boolean {
  return /^(?:foo|bar|tiger|postgres|mysql|root|admin|guest|x-oauth-basic)$/i.test(password);
}

/** The lower-case words of `API_KEY`, `api-key` or `apiKey`. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])(?=[A-Z][a-z]{2})/g, '$1 ')
    .toLowerCase()
    .split(/[\s_.-]+/)
    .filter(Boolean);
}
