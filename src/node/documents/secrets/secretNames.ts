// Whether a name says that its value is a secret, and whether a literal under such a name is one.
import { isDefaultPassword, isPlaceholder } from './placeholders';

/**
 * What a name lets count as a secret. `password`: any literal, even a word. `token`: one that is not words, since
 * parsers have tokens too. `key`: only a long random one, since most keys index a map.
 */
export type NameClass = 'password' | 'token' | 'key';

/** Part of every name that `classOfName` accepts. */
export const NAME_HINT = 'pass|pw|secret|token|key|credential|auth|salt|pepper|cookie|sig';

const PASSWORD =
  /(?:passw(?:or)?d|pass ?phrase|passcode|\S (?:pass|pwd?|secret)|(?:db|ssh|require|store|key)pass|masterauth|(?:api|secret|access|account|master|encryption|signing) ?key|(?:api|auth|access|refresh|bot) ?token)$/;
const TOKEN =
  /(?:secrets?|token|credentials?|authorization|passwords|(?:^| )(?:pass|pwd?|auth|salt|pepper)|(?:api|access|auth) (?:key|token)s|(?:private|app|auth|licen[cs]e|client|consumer|subscription|shared|service|admin|hmac|jwt|aes) ?key)$/;
const KEY = /(?:^| )(?:keys?|tokens|cookie|sig)$/;
/** Words that may follow the name of a secret: `SECRET_KEY_BASE`, `DB_PASSWORD_PROD`, `client-key-data`. */
const VARIANT =
  /(?: (?:base|data|value|string|str|text|plain|raw|hex|b|prod|production|live|staging|dev|test|local|old|new|primary|secondary|confirmation))+$/;
/** The name is about a secret, or about a key that is none. */
const HARMLESS =
  / (?:ids?|url|uri|endpoint|path|file|dir|name|type|header|prefix|chars|characters|charset|alphabet|pattern|regexp?|format|hash|digest|sha|md|checksum|fingerprint|address|arn|ref|version|label|field|error|message)$|(?:^| )(?:public|pub|publishable|site|sort|cache|partition|primary|foreign|row|object|idempotency|websocket|socket|gpg|host|page|next|continuation|cancellation|existing|tls|pull|hashed)(?: key)? ?(?:keys?|token|secrets?|password)$/;

export function classOfName(name: string): NameClass | undefined {
  const words = lettersOf(name).join(' ').replace(VARIANT, '');
  // Vault's AppRole calls its password so.
  if (words.endsWith('secret id')) return 'key';
  if (HARMLESS.test(words)) return undefined;
  if (PASSWORD.test(words)) return 'password';
  if (TOKEN.test(words)) return 'token';
  return KEY.test(words) || /\b(?:password|secret|token|api key)\b/.test(words) ? 'key' : undefined;
}

/** Values that point to a secret, or to something else. */
const REFERENCE = new RegExp(
  [
    // Substitutions and templates
    /^\$[{(]|\$\{[\w.]+[}:[(]|\$\([a-z]+[ )]|^\{\{|\{\{[ \w.]+\}\}|#\{\w+[}.]|^<%|\{[\w.]*\}|^\$env:|^\$[A-Z_][A-Z_\d]{2,}\b/,
    /^%\w+%$|^!\w+!$|^@[\w.]+@$|^%\(?\w*\)?[sdvq]\b|^__\w+__$|^<.*>$/,
    // Paths and addresses
    /^(?:[.~]{1,2}|[A-Z]:)[/\\]|^(?:\/[a-z_.:{-][\w.}-]*)+\/?$|^[a-z][a-z\d+]*:\/\/|^[\w./-]+\.(?:json|ya?ml|pem|key|txt|[jt]sx?|py|html|p12|jks)$/,
    // A vault's entry, or encrypted text
    /^(?:arn|vault|env|file|ref|secret):|^ENC[([]|^\{cipher\}/,
    // Options, patterns, colours and versions
    /^--[a-z]{2}|^\^.*\$$|\\[dws][+*{]|\[\w*(?:a-z|A-Z|0-9)|^#[\da-f]{3,8}$|^v?[~^<>=]*\d+\.[\d.x]+(?:-[\w.]+)?$/,
    // Hidden already
    /\[REDACTED|\.{3}|…|\*{3}/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
const HASH =
  /^(?:\$(?:2[abxy]?|argon2\w*|[156y]|apr1|pbkdf2[\w-]*|scrypt)\$|(?:sha\d+|md5|pbkdf2\w*|scrypt)[:$-])/;
/** An alphabet, or the counting of an example. */
const SEQUENCE = /abcdefgh|ABCDEFGH|0123456789|^(?:1234\d*|0?9876\d*)$/;
const ALGORITHM = /^(?:sha|base|aes|utf|[her]s|u?int|float|argon|pbkdf|oauth)-?\d+[a-z-]{0,6}$/i;
/** Types, switches and the like, which schemas and forms put under a secret's name. */
const KEYWORD =
  /^(?:true|false|null|none|nil|undefined|yes|off|str|string|text|bytes|int|integer|number|bool|boolean|object|any|unknown|varchar|required|optional|nullable|hidden|default|auto|empty|unset|enabled|disabled|always|never|read|write|include|omit|inherit|invalid|missing|prompt|plain|basic|bearer|bcrypt|hashed|encrypted|masked|filtered|test|testing|development|production)$/i;
const NAMES_A_SECRET = /^(?:pass(?:word|wd|phrase)?s?|pwd|secrets?|tokens?|keys?|credentials?|auth|apikey)$/;

/** `value` is known to be a literal, not an expression. */
export function isSecretLiteral(value: string, nameClass: NameClass, name = ''): boolean {
  if (value.length < 4 || REFERENCE.test(value) || HASH.test(value) || SEQUENCE.test(value)) return false;
  if (/^[$@:]/.test(value) && !/\d\d/.test(value) && isWords(value.slice(1))) return false;
  if (isPlaceholder(value) || /x{6}|X{6}|EXAMPLE/.test(value)) return false;
  if (/\s/.test(value)) return nameClass === 'password' && isPassphrase(value);
  if (nameClass === 'key') return isLongKey(value, name);
  if (nameClass === 'token')
    return value.length >= 8 && (isGenerated(value) || /^[A-Za-z]{5,}\d{2,}$/.test(value));
  // Without a digit, text in another script is a translated label.
  if (!/\d/.test(value) && /[^ -~]/.test(value)) return false;
  if (!isWords(value)) return !/^[A-Za-z]+[:?.]$|^(?:[a-z_]+[|,])+[a-z_]+(?::\d+)?$/.test(value);
  if (/\d/.test(value)) return !/^[A-Z]+(?:_[A-Z\d]+)+$/.test(value) && !ALGORITHM.test(value);
  return (
    /^[a-z]+(?:[_-][a-z]+)*$|^(?:[A-Z][a-z]+){3,}$/.test(value) &&
    !KEYWORD.test(value) &&
    !isDefaultPassword(value) &&
    !lettersOf(value).some((word) => NAMES_A_SECRET.test(word)) &&
    !lettersOf(name).join('').includes(lettersOf(value).join(''))
  );
}

/** Not words, a number or an expression: what a program or a careful person makes up. */
export function isGenerated(value: string): boolean {
  if (isWords(value) || !/[A-Za-z]/.test(value)) return false;
  const parts = value.split(/[_.]/);
  // A long name with one odd part, such as `crypto_pwhash_salsa208sha256_verify`.
  if (
    parts.length > 3 &&
    parts.filter((part) => !isWords(part)).length === 1 &&
    !/[A-Za-z\d]{24}/.test(value)
  )
    return false;
  if (/\d/.test(value)) return true;
  // Random letters change case far more often than words do.
  const words = lettersOf(value);
  return (
    /^(?:[a-z]{24,}|[A-Z]{16,})$/.test(value) ||
    (/[a-z][A-Z]/.test(value) && words.join('').length / words.length < 3.6)
  );
}

/** A UUID under a bare `key` is a row's id. */
function isLongKey(value: string, name: string): boolean {
  if (/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value)) return name.length > 'key'.length;
  return /^[\w+/=.~:-]{20,}$/.test(value) && (value.match(/[A-Za-z\d]{12,}/g) ?? []).some(isGenerated);
}

const WORDS =
  /^(?:(?:[a-z]{1,23}|[A-Z]{1,15})\d{0,4})?(?:[A-Z][a-z]{2,14}\d{0,4}|(?:Id|Of|To|By|In|Is|Or)(?=[A-Z]|$))*(?:ID|URL|JWT|HTML|JSON|V\d)?$|^\d{1,12}$/;

/** Such as `user.accessToken`, `x-api-key` or `sha256Key`. */
export function isWords(value: string): boolean {
  return value.length <= 120 && value.split(/[_.:/ -]/).every((part) => WORDS.test(part));
}

/** Text with spaces under a password's name is mostly a label or a message. */
function isPassphrase(value: string): boolean {
  if (/\b(?:the|is|are|be|to|not|must|your|for|and|or|of|pass\w*|secret|key|token|characters)\b/i.test(value))
    return false;
  return (
    /^[a-z]{3,}(?: [a-z]{3,}){3,}$/.test(value) ||
    value.split(' ').some((part) => /^[\w!@#$%&*]{8,}$/.test(part) && isGenerated(part))
  );
}

function lettersOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}
