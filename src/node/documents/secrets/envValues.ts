import { findCredentials } from './credentials';
import { isCertainPlaceholder, isPlaceholder, wordsOf } from './placeholders';
import { endOfMatch, type SecretMatch } from './secretMatch';
import { isWords } from './secretNames';

const ASSIGNMENT =
  /^\uFEFF?[ \t]{0,80}(#[# \t]{0,80})?(?:(?:export|readonly|(?:declare|typeset)(?: -\w{1,8}){0,4})[ \t]{1,80})?(\w[\w.-]{0,200})(?:[ \t]{0,80}=|:(?= ))[ \t]{0,80}/gm;

const ENV_FILE_NAMES = [
  /\.env$/i,
  /^\.(?:env|envrc|flaskenv|dev\.vars)(?:[._-]|$)/i,
  /(?:^|\.)env\.(?:local|dev|development|prod|production|staging|test|example|sample|template|dist)(?:\.local)?$/i,
];

/** `.env`, `.env.local`, `production.env`, `.envrc` and the like, but not code such as `.env.d.ts`. */
export function isEnvFile(fileName: string): boolean {
  const name = fileName.replace(/^.*[\\/]/, '').replace(/(?:~|\.(?:bak|backup|old|orig|save|\d+))+$/i, '');
  return ENV_FILE_NAMES.some((pattern) => pattern.test(name)) && !/\.[cm]?[jt]s$/.test(name);
}

/** The secret values of a `.env` file, without their quotes. Assignments that are commented out count too. */
export function findEnvValues(text: string, fileName: string): SecretMatch[] {
  const inTemplate = /[._-](?:example|sample|template|dist|defaults)\b[^\\/]*$/i.test(fileName);
  const spans: SecretMatch[] = [];
  const assignments = new RegExp(ASSIGNMENT);
  for (let match = assignments.exec(text); match; match = assignments.exec(text)) {
    const [head, comment, name = ''] = match;
    // "# Token: ask the team" is prose.
    if (comment && !head.includes('=')) continue;
    const from = match.index + head.length;
    const [start, end] = quotedValueRange(text, from) ?? unquotedValueRange(text, from);
    if (!isSecretSetting(name, text.slice(start, end), inTemplate)) continue;
    const value = text.slice(start, end);
    const isPrecaution =
      !isSecretName(name) && (value.length > MAX_VALUE_LENGTH || !hasRandomPart(value) || isWords(value));
    spans.push({ start, end, kind: '.env value', isPrecaution });
    assignments.lastIndex = end;
  }
  return spans;
}

function quotedValueRange(text: string, from: number): [number, number] | undefined {
  const quote = text[from];
  if (quote !== '"' && quote !== "'" && quote !== '`') return undefined;
  const isJson = endOfMatch(/[{[]\n/y, text, from + 1) > from + 1;
  for (let end = text.indexOf(quote, from + 1); end !== -1; end = text.indexOf(quote, end + 1)) {
    // Only a quote that ends its line closes the value: others are escaped or nested, as in JSON.
    const after = endOfMatch(/[ \t;]*(?:#|\n|$)/y, text, end + 1);
    const mayClose = isJson ? /[}\]\n]/.test(text.charAt(end - 1)) : text[end - 1] !== '\\';
    if (end + 1 === text.length || (after > end + 1 && mayClose)) return [from + 1, end];
    // A quote that opens a later value shows that this one was never closed.
    if (/\n[# ]*(?:export )?[\w.-]+ ?= ?$/.test(text.slice(Math.max(from, end - 80), end))) return undefined;
  }
  return undefined;
}

function unquotedValueRange(text: string, from: number): [number, number] {
  let end = endOfMatch(/[^\n]*/y, text, from);
  while (text[end - 1] === '\\' && end < text.length) end = endOfMatch(/[^\n]*/y, text, end + 1);
  const comment = text.slice(from - 1, end).search(/[ \t]#(?:\s|$)/);
  const value = text.slice(from, comment === -1 ? end : from + comment);
  return [from, from + value.trimEnd().length];
}

/** Stricter than in a `.env` file: `SORT_KEY` and `PUBLIC_KEY` are no secrets. */
const STRICT_SECRET_NAME =
  /(?:SECRET|PASS|TOKEN|CREDENTIAL|PW|(?:API|ACCESS|PRIVATE|SIGNING|ENCRYPTION|MASTER|AUTH|APP|LICENSE)_?KEY)[A-Z\d_]{0,80}=/;
const ENV_LINE =
  /^\uFEFF?[+-]?[ \t]{0,80}(?:[#-] ?)?(?:export |declare -x )?(?<name>[A-Z\d_]{2,200}=)(?<quote>["']?)(?<value>[^\s"'`]{8,2000})\k<quote>(?:[ \t]{1,80}(?:#.*)?)?$/dgm;
/** A substitution, a call, an index, a member, or an argument in a list. */
const LOOKS_LIKE_CODE = /\$[{(]|^\$[A-Z\d_]+$|^[\w.]+[([].*[)\]];?$|^[a-z_]+(?:\.\w+)+;?$|,$/;

/** The secrets in `.env`-style lines of any other file, such as a diff or standard input. */
export function findEnvLines(text: string): SecretMatch[] {
  if (!STRICT_SECRET_NAME.test(text)) return [];
  const spans: SecretMatch[] = [];
  for (const match of text.matchAll(ENV_LINE)) {
    const { name = '', value = '' } = match.groups ?? {};
    if (!STRICT_SECRET_NAME.test(name) || !isSecretName(name.slice(0, -1))) continue;
    if (LOOKS_LIKE_CODE.test(value) || isCertainPlaceholder(value) || /x{10}|X{10}|EXAMPLE/.test(value))
      continue;
    const range = match.indices?.groups?.value;
    if (range && hasRandomPart(value)) spans.push({ start: range[0], end: range[1], kind: '.env value' });
  }
  return spans;
}

const SECRET_NAME =
  /secret|passw|passphrase|token(?!iz)|credential|(?:keys?|pass|pwd?)(?: |$)|(?:^| )(?:pin|salt|pepper|auth|seed|mnemonic|signature|cookie|otp)(?: |$)/;
/** `TOKEN_URL` and `PASSWORD_MIN_LENGTH` are about a secret without being one. */
const METADATA_NAME =
  /(?:^| )(?:url|uri|host|domain|endpoint|port|path|file|dir|name|user|username|type|mode|method|provider|driver|algorithm|header|prefix|length|size|ttl|timeout|expiry|expiration|in|seconds|minutes|days|rounds|enabled|issuer|audience|region)$/;
const FLAG_VALUE = /^(?:true|false|yes|no|on|off|null|nil|none|undefined|\d{1,3})$/i;
/** A longer value is redacted without being examined. */
const MAX_VALUE_LENGTH = 2000;

/** A word, a short number with its unit, a version or address, a region, a path, or a URL without a query. */
const ORDINARY_VALUE =
  /^(?:[a-z]{1,12}|\d{1,6}[a-z]{0,2}|v?\d{1,4}(?:\.\d{1,4}){1,3}(?::\d+)?|[a-z]{2}-[a-z]+-\d|[.~]{0,2}\/[\w./-]*|[a-z][a-z\d+]*:\/\/[^\s?#]*(?:#[a-z-]{1,80})?)$/i;

/** Under these names a few words are ordinary too: `gpt-4o`, `Europe/Berlin`, `My Shop`, `en_US.UTF-8`. */
const LABEL_NAME =
  /(?:^| )(?:models?|tz|timezone|zone|name|title|lang|language|locale|host|hostname|domain|image|branch|version|env|region|theme)$|(?:^| )model id$/;
const LABEL_VALUE = /^[\p{L}\d][\p{L}\d ./:_+'&-]{0,79}$/u;
/** A URL's `user:password@`. A port and a path before the `@` do not count. */
const USER_INFO = /:\/\/(?![^\s:/@]*(?::\d+)?\/(?:\S*\/)?@)([^\s:/]*)(?::(\S*))?@/;

/**
 * Whether a `.env` value is a secret. Under a secret's name, any real value is; under another name, any but an
 * ordinary one. A template such as `.env.example` is meant to be shared, so there only a value that looks like a
 * secret is one.
 */
function isSecretSetting(name: string, setting: string, inTemplate: boolean): boolean {
  if (setting.length > MAX_VALUE_LENGTH) return true;
  const value = setting.replace(/\$\{\w+:?[-=]([^}]*)\}/g, '$1');
  if (FLAG_VALUE.test(value) || (inTemplate ? isPlaceholder : isCertainPlaceholder)(value)) return false;
  const words = wordsOf(name).join(' ');
  const isTokenCount = /\btokens\b/.test(words) && /^\d[\d_]{0,8}k?$/i.test(value);
  if (isSecretName(name) && !isTokenCount) return true;
  if (!inTemplate && exposesUserInfo(value)) return true;
  // A URL's password is redacted by `findCredentials`, which leaves the rest of the URL readable.
  const rest = value.replace(USER_INFO, '://$1@');
  const isOrdinary = ORDINARY_VALUE.test(rest) || (LABEL_NAME.test(words) && LABEL_VALUE.test(rest));
  return (!inTemplate && !isOrdinary) || hasNamedSecret(rest) || hasRandomPart(rest);
}

function isSecretName(name: string): boolean {
  const words = wordsOf(name).join(' ');
  return SECRET_NAME.test(words) && !METADATA_NAME.test(words);
}

/** Whether part of a value looks generated: a random run, a UUID or a strong password. */
function hasRandomPart(value: string): boolean {
  return (value.match(/[A-Za-z0-9]+/g) ?? []).some(looksRandom) || hasUuid(value) || looksLikePassword(value);
}

/** Whether a URL has user info that `findCredentials` would not redact. */
function exposesUserInfo(value: string): boolean {
  const [info, , password] = USER_INFO.exec(value) ?? [];
  if (info === undefined) return false;
  if (password === undefined) return true;
  return (
    !isCertainPlaceholder(password) &&
    !findCredentials(value).some(({ start, end }) => value.slice(start, end) === password)
  );
}

/** As in `Server=db;Password=…`, `?token=…` or JSON. */
function hasNamedSecret(value: string): boolean {
  const parts = value.matchAll(/(?:password|pwd|secret|token|key)\\?["']? ?[=:] ?\\?["']?([^\s;&,"'\\]+)/gi);
  return [...parts].some(([, part = '']) => !FLAG_VALUE.test(part) && !isPlaceholder(part));
}

function looksLikePassword(value: string): boolean {
  return (
    /^[^\s/]{8,}$/.test(value) && [/[a-z]/, /[A-Z]/, /\d/, /[!#$%^&*]/].every((kind) => kind.test(value))
  );
}

function hasUuid(value: string): boolean {
  return /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i.test(value);
}

/** Words and versions seldom change between digits, capitals and small letters; keys do all the time. */
function looksRandom(run: string): boolean {
  if (run.length >= 32) return true;
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return run.length >= 8 && pieces.length >= 4 && run.length / pieces.length < 4;
}
